//! Hashtags as wholes. The index has only their words, and those of #MeToo are too common to be in it.

use rustc_hash::FxHashMap;

use crate::audience::is_in_tag;
use crate::corpus::{Doc, TweetKey};
use crate::text::{self, Term};

#[derive(Default)]
pub struct Hashtags(FxHashMap<TweetKey, Box<[Term]>>);

impl Hashtags {
    pub fn read(&mut self, id: &str, text: &str) {
        let mut tags: Vec<_> = in_text(text).map(|(term, _)| term).collect();
        tags.sort_unstable();
        tags.dedup();
        self.0.insert(TweetKey::of(id), tags.into());
    }

    /// A tweet's terms and its hashtags, each once.
    pub(super) fn with_terms<'a>(&'a self, doc: Doc<'a>) -> impl Iterator<Item = Term> {
        doc.terms().iter().chain(self.0.get(&doc.key()).into_iter().flatten()).copied()
    }
}

/// Each as a term, whatever its case and accents, and as written.
pub(super) fn in_text(text: &str) -> impl Iterator<Item = (Term, &str)> {
    // Not the fragment of a link, nor an entity such as &#x27;.
    let opens_tag =
        move |&at: &usize| !text[..at].ends_with(|before| is_in_tag(before) || matches!(before, '/' | '&'));
    let tags = text.match_indices('#').map(|(at, _)| at).filter(opens_tag).map(move |at| {
        &text[at..text[at + 1..].find(|found| !is_in_tag(found)).map_or(text.len(), |length| at + 1 + length)]
    });
    tags.filter(|tag| tag.contains(char::is_alphabetic))
        .map(|tag| (Term::of(&format!("#{}", text::fold(&tag[1..]))), tag))
}
