//! An article as a short vector: its telling words by tf-idf, and a sample of its tweets.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Article;
use crate::audience::{docs, heaviest};
use crate::corpus::Corpus;
use crate::text::{self, Language, Term};

const TERMS_KEPT: usize = 60;

/// A word of the title counts as this many in the body.
const TITLE_USES: f32 = 2.0;

/// Two shootings share their common nouns. Places and people tell them apart.
const NAME_WEIGHT: f32 = 2.0;

/// Built-in frequencies count as this many articles. Else a day's main story would make its own words common.
const PRIOR_ARTICLES: f32 = 3000.0;

/// The words in a typical lead.
const LEAD_WORDS: f32 = 300.0;

/// A text with fewer terms is taken for a part of one with this many, the rest of which match nothing. So one
/// shared word does not make two headlines alike.
const LEAST_TERMS: f32 = 20.0;

const TWEETS_KEPT: usize = 128;

/// Likewise, one tweet that links two articles does not make them one story.
const LEAST_TWEETS: usize = 20;

/// Tweets are matched by their words, so two shootings share many. Only nearly the same tweets should join
/// articles whose own words do not.
const TWEETS_WEIGHT: f32 = 0.1;

/// A dot product is the cosine of the terms, plus `TWEETS_WEIGHT` times that of the tweets.
pub struct Profile {
    pub terms: Vec<(Term, f32)>,
    tweets: Vec<u64>,
}

impl Profile {
    pub fn of_each(articles: &[Article], corpus: &Corpus) -> Vec<Self> {
        let counts: Vec<_> = articles.par_iter().map(term_weights).collect();
        let mut holders = FxHashMap::<Term, f32>::default();
        counts
            .iter()
            .flat_map(|(counts, _)| counts)
            .for_each(|&(term, _)| *holders.entry(term).or_default() += 1.0);
        let rarity = |term: Term, language: Language| {
            let expected = -PRIOR_ARTICLES * (-LEAD_WORDS * text::frequency(term, language)).exp_m1();
            ((articles.len() as f32 + PRIOR_ARTICLES + 1.0) / (holders[&term] + expected)).ln()
        };
        let profile = |(article, (counts, language)): (&Article, (Vec<_>, _))| {
            let weighed =
                counts.into_iter().map(|(term, weight): (_, f32)| (term, weight * rarity(term, language)));
            let mut terms = heaviest(weighed, TERMS_KEPT);
            let padding = (LEAST_TERMS / terms.len() as f32).max(1.0);
            let length = (padding * terms.iter().map(|(_, weight)| weight * weight).sum::<f32>()).sqrt();
            terms.iter_mut().for_each(|(_, weight)| *weight /= length);
            Self { terms, tweets: sample_tweets(article, corpus) }
        };
        articles.par_iter().zip(counts).map(profile).collect()
    }

    /// Terms and tweets are both hashes, so they share one space.
    pub fn features(&self) -> impl Iterator<Item = (u64, f32)> {
        let each = (TWEETS_WEIGHT / self.tweets.len().max(LEAST_TWEETS) as f32).sqrt();
        self.terms
            .iter()
            .map(|&(term, weight)| (term.0, weight))
            .chain(self.tweets.iter().map(move |&key| (key, each)))
    }
}

fn term_weights(article: &Article) -> (Vec<(Term, f32)>, Language) {
    let (_, language) = article.text();
    let count = |text: &str| {
        let mut uses = FxHashMap::<Term, f32>::default();
        text::terms(text, language).into_iter().for_each(|term| *uses.entry(term).or_default() += 1.0);
        uses
    };
    let (mut uses, capitalised) = (count(&article.lead), count(&capitalised_words(&article.lead)));
    let names: Vec<Term> = capitalised
        .into_iter()
        .filter(|(term, times)| uses.get(term) <= Some(&(2.0 * times)))
        .map(|(term, _)| term)
        .collect();
    count(article.title())
        .into_iter()
        .for_each(|(term, times)| *uses.entry(term).or_default() += TITLE_USES * times);
    let weight =
        |term, times: f32| (1.0 + times.ln()) * if names.contains(&term) { NAME_WEIGHT } else { 1.0 };
    (uses.into_iter().map(|(term, times)| (term, weight(term, times))).collect(), language)
}

/// Those in the middle of a sentence.
fn capitalised_words(text: &str) -> String {
    let pairs = text.lines().flat_map(|line| line.split_whitespace().zip(line.split_whitespace().skip(1)));
    let runs_on = |word: &str| word.ends_with(|last: char| last.is_alphanumeric() || last == ',');
    pairs
        .filter(|(before, word)| runs_on(before) && word.starts_with(char::is_uppercase))
        .flat_map(|(_, word)| [word, " "])
        .collect()
}

/// The lowest keys, so that articles with the same tweets draw the same sample. A retweet is its original.
fn sample_tweets(article: &Article, corpus: &Corpus) -> Vec<u64> {
    let mut keys: Vec<_> = docs(&article.tweets, corpus)
        .into_iter()
        .map(|doc| doc.retweet_of().unwrap_or(doc.key()).0)
        .collect();
    keys.sort_unstable();
    keys.dedup();
    keys.into_iter().take(TWEETS_KEPT).collect()
}
