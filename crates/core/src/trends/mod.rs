//! What is rising among the tweets, and what kind of thing it is. `docs/trends.md` explains.

mod bursts;
mod by_network;
mod by_text;
mod categories;
mod evaluation;
mod evidence;

mod labelled;
mod variants;
mod window;
mod wording;

pub use bursts::{Burst, Rise};
pub use categories::{Categories, Category, SimilarTrend};
pub use evaluation::{Accuracy, Evaluation};
pub use evidence::Evidence;

pub use labelled::{Example, LabelledTrend};
pub use window::Window;
pub use wording::Wording;

use crate::audience::author_of;
use crate::corpus::{Corpus, Doc, TweetKey};
use crate::text::Term;

/// These bound the time and memory of fitting.
pub const MAX_LABELLED_TRENDS: usize = 10_000;
pub const MAX_CLASSES: usize = 100;

/// The tweets of a trend that are read: the paper's best setting.
const TWEETS_READ: usize = 100;

#[derive(Debug)]
pub struct Trend {
    /// The term that rose most surely.
    pub lead: Burst,
    /// The others that rose with it, the most used first.
    pub variants: Vec<Burst>,
    /// Those with the lead, or with two of the variants. In the order of their keys.
    pub tweets: Vec<TweetKey>,
}

impl Trend {
    /// The lead first.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        [&self.lead].into_iter().chain(&self.variants).map(|burst| burst.term)
    }

    /// Keys are hashes, so the first are a fair sample.
    pub fn sample(&self) -> &[TweetKey] {
        &self.tweets[..self.tweets.len().min(TWEETS_READ)]
    }
}

/// The surest first.
pub fn find(corpus: &Corpus, window: Window) -> Vec<Trend> {
    let mut tweets: Vec<Doc> = corpus.dated(window.period()).docs().collect();
    tweets.sort_by_cached_key(|&doc| (author_of(doc), doc.key()));
    let bursts = bursts::find(&tweets, corpus, window);
    variants::merge(&bursts, &tweets)
}

#[cfg(test)]
mod tests;
