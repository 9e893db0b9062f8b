//! SociRank's three factors, and the order that they give.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Article, Expired, Group};
use crate::audience::{Spellings, count_authors, docs, interactions_among, is_interaction};
use crate::corpus::{Corpus, Pool, TweetKey};
use crate::records::Time;
use crate::stories::StoryId;
use crate::text::Term;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TopicSort)]
pub enum Factor {
    #[default]
    Score,
    MediaFocus,
    UserAttention,
    UserInteraction,
    Gap,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
#[schema(as = TopicFactors)]
pub struct Factors {
    /// The geometric mean of the three shares, each with one added above and below the line.
    pub score: f64,
    /// The topic's share of the period's articles.
    pub media_focus: f64,
    /// Its share of the period's authors.
    pub user_attention: f64,
    /// Its share of the period's retweets, replies, quotes and mentions, counting those among its authors.
    pub user_interaction: f64,
    /// Its `user_attention`, less what it would be if all topics had attention in proportion to their articles.
    pub gap: f64,
}

impl Factors {
    /// From the articles, authors and interactions of a topic, and those of its period.
    fn new(parts: [usize; 3], wholes: [usize; 3]) -> Self {
        let shares = |added: usize| {
            [0, 1, 2].map(|at| (parts[at] + added) as f64 / (wholes[at] + added).max(1) as f64)
        };
        let [media_focus, user_attention, user_interaction] = shares(0);
        Self {
            score: shares(1).iter().product::<f64>().cbrt(),
            media_focus,
            user_attention,
            user_interaction,
            gap: 0.0,
        }
    }

    fn get(self, factor: Factor) -> f64 {
        match factor {
            Factor::Score => self.score,
            Factor::MediaFocus => self.media_focus,
            Factor::UserAttention => self.user_attention,
            Factor::UserInteraction => self.user_interaction,
            Factor::Gap => self.gap,
        }
    }
}

#[derive(Debug)]
pub struct Topic {
    /// `None` unless it is a story.
    pub story: Option<StoryId>,
    /// By their positions, the most typical first.
    pub articles: Vec<usize>,
    /// Each once.
    pub tweets: Vec<TweetKey>,
    /// The times of those that have expired.
    pub expired: Vec<Time>,
    pub authors: usize,
    pub interactions: usize,
    pub factors: Factors,
    terms: Vec<(Term, usize)>,
}

impl Topic {
    /// Its terms as the articles write them, the most telling first.
    pub fn words(&self, articles: &[Article]) -> Vec<String> {
        let mut read = FxHashMap::default();
        let word = |&(term, holder): &(Term, usize)| {
            let spellings = read.entry(holder).or_insert_with(|| {
                let mut spellings = Spellings::default();
                let (text, language) = articles[holder].text();
                spellings.read(&text, language);
                spellings
            });
            spellings.of(term).map(str::to_owned)
        };
        self.terms.iter().filter_map(word).collect()
    }
}

pub(super) fn measure(
    groups: Vec<Group>,
    articles: &[Article],
    period: &Pool,
    corpus: &Corpus,
) -> Vec<Topic> {
    let all_expired = expired_among(articles.iter());
    let wholes = [
        articles.len(),
        count_authors(period.docs()) + all_expired.iter().filter(|tweet| !tweet.repeats_author).count(),
        period.docs().filter(|&doc| is_interaction(doc)).count()
            + all_expired.iter().filter(|tweet| tweet.interacts).count(),
    ];
    let topic = |group: Group| {
        let mut tweets = group.tweets;
        tweets.extend(group.articles.iter().flat_map(|&at| &articles[at].tweets));
        tweets.sort_unstable();
        tweets.dedup();
        let docs = docs(&tweets, corpus);
        let expired = expired_among(group.articles.iter().map(|&at| &articles[at]));
        let authors = count_authors(docs.iter().copied())
            + expired.iter().filter(|tweet| !tweet.repeats_author).count();
        let interactions =
            interactions_among(&docs, corpus).len() + expired.iter().filter(|tweet| tweet.interacts).count();
        let expired = expired.iter().map(|tweet| tweet.time).collect();
        let factors = Factors::new([group.articles.len(), authors, interactions], wholes);
        Topic {
            story: group.story,
            articles: group.articles,
            terms: group.terms,
            tweets,
            expired,
            authors,
            interactions,
            factors,
        }
    };
    let mut topics: Vec<_> = groups.into_par_iter().map(topic).collect();
    let sum = |factor| topics.iter().map(|topic| topic.factors.get(factor)).sum::<f64>();
    let usual = sum(Factor::UserAttention) / sum(Factor::MediaFocus).max(f64::MIN_POSITIVE);
    for Topic { factors, .. } in &mut topics {
        factors.gap = factors.user_attention - usual * factors.media_focus;
    }
    topics
}

/// Each once. One that repeats an author in any of the articles does so in them all.
fn expired_among<'a>(articles: impl Iterator<Item = &'a Article>) -> Vec<Expired> {
    let mut expired = Vec::from_iter(articles.flat_map(|article| &article.expired).copied());
    expired.sort_by_key(|tweet| (tweet.key, !tweet.repeats_author));
    expired.dedup_by_key(|tweet| tweet.key);
    expired
}

/// The highest in `order` first, and of equals the highest score.
pub fn ranked(topics: &[Topic], order: Factor) -> Vec<&Topic> {
    let by = |factor, a: &Topic, b: &Topic| b.factors.get(factor).total_cmp(&a.factors.get(factor));
    let mut ranked: Vec<_> = topics.iter().collect();
    ranked.sort_by(|a, b| by(order, a, b).then_with(|| by(Factor::Score, a, b)));
    ranked
}
