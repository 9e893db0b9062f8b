//! The few posts that account for the words that a model took from posts.
//!
//! While they are stored, the model holds no word that only deleted posts had. So deleting any other post refits nothing.

use rustc_hash::FxHashSet;

use crate::corpus::Doc;
use crate::text::Term;

/// For each term, the earliest of `docs` that has it. An old post is seldom deleted.
pub fn witnesses(terms: impl IntoIterator<Item = Term>, mut docs: Vec<Doc<'_>>) -> Vec<Doc<'_>> {
    let mut unseen = FxHashSet::from_iter(terms);
    docs.sort_by_cached_key(|doc| (doc.micros(), doc.key()));
    docs.retain(|doc| {
        !unseen.is_empty() && doc.terms().iter().filter(|term| unseen.remove(term)).count() > 0
    });
    docs
}
