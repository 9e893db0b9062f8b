//! What is rising among the tweets, and what kind of thing it is. `docs/trends.md` explains.

mod bursts;
mod by_network;
mod by_text;
mod categories;
mod evaluation;
mod evidence;
mod hashtags;
mod labelled;
mod variants;
mod window;
mod wording;

pub use bursts::Burst;
pub use categories::{Categories, Category, SimilarTrend};
pub use evaluation::{Accuracy, Evaluation};
pub use evidence::Evidence;
pub use hashtags::Hashtags;
pub use labelled::{Example, LabelledTrend, Lesson};
pub use window::Window;
pub use wording::Wording;

use crate::audience::voice;
use crate::corpus::{Corpus, Doc};

#[derive(Debug)]
pub struct Trend<'a> {
    /// The term that rose most surely.
    pub lead: Burst,
    /// The others that rose with it, the most used first.
    pub variants: Vec<Burst>,
    /// Those with the lead, or with two of the variants.
    pub tweets: Vec<Doc<'a>>,
}

/// The surest first. `hashtags` are those of the window's tweets.
pub fn find<'a>(corpus: &'a Corpus, window: Window, hashtags: &Hashtags) -> Vec<Trend<'a>> {
    let mut tweets: Vec<Doc> = corpus.dated(window.period()).docs().collect();
    tweets.sort_by_cached_key(|&doc| (voice(doc), doc.key()));
    let bursts = bursts::find(&tweets, corpus, window, hashtags);
    variants::merge(&bursts, &tweets, hashtags)
}

#[cfg(test)]
mod tests;
