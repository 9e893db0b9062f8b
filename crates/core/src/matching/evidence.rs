//! What is known of an article when its matcher is fitted.

use rustc_hash::FxHashSet;

use super::Training;
use crate::corpus::{Doc, Pool};
use crate::text::Language;

#[derive(Clone)]
pub struct Evidence<'a> {
    pub title: &'a str,
    pub body: &'a str,
    pub language: Language,
    /// The tweets in the article's window.
    pub pool: Pool<'a>,
    /// The tweets that link the article, in any order.
    pub linking: Vec<Doc<'a>>,
    /// The tweets that a user labelled relevant or not, in any order.
    pub labels: Vec<(Doc<'a>, bool)>,
}

impl<'a> Evidence<'a> {
    /// The title and the body, if `training` uses them.
    pub(super) fn text_for(&self, training: Training) -> (&'a str, &'a str) {
        if training == Training::Tweets { ("", "") } else { (self.title, self.body) }
    }

    /// The linking tweets, if `training` uses them, less those that a user rejected.
    pub(super) fn linking_for(&self, training: Training) -> Vec<Doc<'a>> {
        if training == Training::Article {
            return Vec::new();
        }
        let rejected: FxHashSet<_> = self.labelled(false).map(Doc::key).collect();
        self.linking.iter().copied().filter(|doc| !rejected.contains(&doc.key())).collect()
    }

    pub(super) fn labelled(&self, relevant: bool) -> impl Iterator<Item = Doc<'a>> {
        self.labels.iter().filter(move |label| label.1 == relevant).map(|label| label.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum TooLittle {
    #[error("there are no words to learn from: {}", remedy(*.0))]
    NoWords(Training),
    #[error("this method needs {needed} different sentences or linking tweets, and has {found}: {}", remedy(*.training))]
    FewExamples { training: Training, found: usize, needed: usize },
    #[error("this method uses the words that two sentences or linking tweets share, and there are none: {}", remedy(*.0))]
    NoSharedWords(Training),
}

fn remedy(training: Training) -> &'static str {
    match training {
        Training::Tweets => "upload more tweets that link the article, or set `training` to `both`",
        Training::Article => "add to the article's `title` and `body`, or set `training` to `both`",
        Training::Both => "add to the article's `title` and `body`, or upload tweets that link it",
    }
}
