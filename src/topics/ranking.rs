//! SociRank's three factors, and the order that they give.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Article, Group};
use crate::audience::{Spellings, count_voices, interactions_among, is_interaction};
use crate::corpus::{Corpus, Doc, Pool};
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
        }
    }

    fn get(self, factor: Factor) -> f64 {
        match factor {
            Factor::Score => self.score,
            Factor::MediaFocus => self.media_focus,
            Factor::UserAttention => self.user_attention,
            Factor::UserInteraction => self.user_interaction,
        }
    }
}

#[derive(Debug)]
pub struct Topic<'a> {
    /// By their positions, the most typical first.
    pub articles: Vec<usize>,
    /// Each once.
    pub tweets: Vec<Doc<'a>>,
    pub authors: usize,
    pub interactions: usize,
    pub factors: Factors,
    terms: Vec<(Term, usize)>,
}

impl Topic<'_> {
    /// Its terms as the articles write them, the most telling first.
    pub fn words(&self, articles: &[Article]) -> Vec<String> {
        let mut read = FxHashMap::default();
        let word = |&(term, holder): &(Term, usize)| {
            let spellings = read.entry(holder).or_insert_with(|| {
                let mut spellings = Spellings::default();
                spellings.read(&articles[holder].text(), articles[holder].language);
                spellings
            });
            spellings.of(term).map(str::to_owned)
        };
        self.terms.iter().filter_map(word).collect()
    }
}

pub(super) fn rank<'a>(
    groups: Vec<Group<'a>>,
    articles: &[Article<'a>],
    period: &Pool,
    corpus: &Corpus,
    order: Factor,
) -> Vec<Topic<'a>> {
    let wholes = [
        articles.len(),
        count_voices(period.docs()),
        period.docs().filter(|&doc| is_interaction(doc)).count(),
    ];
    let measure = |group: Group<'a>| {
        let mut tweets = group.tweets;
        tweets.extend(group.articles.iter().flat_map(|&at| &articles[at].tweets));
        tweets.sort_by_cached_key(|doc| doc.key());
        tweets.dedup_by_key(|doc| doc.key());
        let (authors, interactions) =
            (count_voices(tweets.iter().copied()), interactions_among(&tweets, corpus));
        let factors = Factors::new([group.articles.len(), authors, interactions], wholes);
        Topic { articles: group.articles, terms: group.terms, tweets, authors, interactions, factors }
    };
    let mut topics: Vec<Topic> = groups.into_par_iter().map(measure).collect();
    let by = |factor, a: &Topic, b: &Topic| b.factors.get(factor).total_cmp(&a.factors.get(factor));
    topics.sort_by(|a, b| by(order, a, b).then_with(|| by(Factor::Score, a, b)));
    topics
}
