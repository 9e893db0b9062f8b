//! What is known of an article when its matcher is fitted.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Training;
use super::common_words::CommonWords;
use super::uses::{self, Uses};
use crate::corpus::{Doc, Pool};
use crate::text::{Language, Term};

#[derive(Clone)]
pub struct Evidence<'a> {
    pub title: &'a str,
    pub body: &'a str,
    pub language: Language,
    /// The tweets in the article's window.
    pub pool: Pool<'a>,
    /// The openings of other articles in its language, on other stories.
    pub neighbours: Vec<String>,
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

    /// Whether a tweet's words may join the article's. Those of another language would all seem rare.
    pub(super) fn teaches(&self, doc: Doc) -> bool {
        doc.language() == self.language || self.title.is_empty() && self.body.is_empty()
    }

    /// Of the terms of the title and of as much of the body as is given.
    pub(super) fn uses(&self, title: &str, body: &str) -> FxHashMap<Term, Uses> {
        let mut all = uses::of_article(title, body, self.language);
        if self.language == Language::Other {
            let common = CommonWords::of(self, &all);
            all.retain(|&term, &mut uses| !common.has(term, uses));
        }
        all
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
