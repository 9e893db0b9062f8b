//! Retweets, replies, quotes and mentions, as ties from one account to another.

use rustc_hash::FxHashSet;

use super::author_of;
use crate::corpus::{Corpus, Doc};
use crate::records::PostType;

/// The other authors that `doc` answers, repeats or names, each once.
pub(super) fn addressees(doc: Doc, corpus: &Corpus) -> impl Iterator<Item = u64> {
    let parent = doc.retweet_of().or(doc.quote_of()).or(doc.reply_to());
    let parent = parent.and_then(|key| corpus.find(key)).map(author_of);
    let named = doc.mentions().iter().map(|account| account.0).filter(move |&named| Some(named) != parent);
    parent.into_iter().chain(named).filter(move |&addressee| addressee != author_of(doc))
}

pub fn is_interaction(doc: Doc) -> bool {
    doc.post_type() != PostType::Original || !doc.mentions().is_empty()
}

/// Those of `docs` that address the author of another of them.
pub fn interactions_among<'a>(docs: &[Doc<'a>], corpus: &Corpus) -> Vec<Doc<'a>> {
    let authors: FxHashSet<u64> = docs.iter().copied().map(author_of).collect();
    // The author of a retweeted post said the same words, and so belongs even if that post is not stored.
    let repeats_an_absent_post = |doc: Doc| doc.retweet_of().is_some_and(|key| corpus.find(key).is_none());
    let addresses_one = |doc: Doc| addressees(doc, corpus).any(|addressee| authors.contains(&addressee));
    docs.iter().copied().filter(|&doc| addresses_one(doc) || repeats_an_absent_post(doc)).collect()
}
