//! Retweets, replies, quotes and mentions, as ties from one account to another.

use rustc_hash::FxHashSet;

use super::voice;
use crate::corpus::{Corpus, Doc};
use crate::records::PostType;

/// The other voices that `doc` answers, repeats or names, each once.
pub(super) fn addressees(doc: Doc, corpus: &Corpus) -> impl Iterator<Item = u64> {
    let parent = doc.retweet_of().or(doc.quote_of()).or(doc.reply_to());
    let parent = parent.and_then(|key| corpus.find(key)).map(voice);
    let named = doc.mentions().iter().map(|account| account.0).filter(move |&named| Some(named) != parent);
    parent.into_iter().chain(named).filter(move |&addressee| addressee != voice(doc))
}

pub fn is_interaction(doc: Doc) -> bool {
    doc.post_type() != PostType::Original || !doc.mentions().is_empty()
}

/// How many of `docs` address the author of another of them.
pub fn interactions_among(docs: &[Doc], corpus: &Corpus) -> usize {
    let voices: FxHashSet<u64> = docs.iter().copied().map(voice).collect();
    // The author of a retweeted post said the same words, and so belongs even if that post is not stored.
    let repeats_an_absent_post = |doc: Doc| doc.retweet_of().is_some_and(|key| corpus.find(key).is_none());
    let addresses_one = |doc: Doc| addressees(doc, corpus).any(|addressee| voices.contains(&addressee));
    docs.iter().filter(|&&doc| addresses_one(doc) || repeats_an_absent_post(doc)).count()
}
