//! The few tweets that best stand for many.

use rustc_hash::FxHashMap;

use super::{author_of, heaviest};
use crate::corpus::Doc;
use crate::records::PostType;
use crate::text::Term;

const EXAMPLES: usize = 5;

/// Enough tweets to show what is typical of any number.
const SAMPLE: usize = 1000;

/// The Jaccard overlap of terms from which two tweets say the same.
const NEAR_COPY: f32 = 0.5;

/// Keys are hashes, so the lowest are a fair sample, and the same one every time.
pub fn sample<'a>(docs: &[Doc<'a>], count: usize) -> Vec<Doc<'a>> {
    let mut sample = docs.to_vec();
    sample.sort_by_cached_key(|doc| doc.key());
    sample.truncate(count);
    sample
}

/// The tweets whose words most others use, with no near-copies and no author twice. Retweets come last.
pub fn examples<'a>(docs: &[Doc<'a>]) -> Vec<Doc<'a>> {
    let sample = sample(docs, SAMPLE);
    let mut uses = FxHashMap::<Term, f32>::default();
    sample.iter().flat_map(|doc| doc.terms()).for_each(|&term| *uses.entry(term).or_default() += 1.0);
    let typical = |doc: &Doc| {
        doc.terms().iter().map(|term| uses[term]).sum::<f32>() / (doc.terms().len().max(1) as f32).sqrt()
    };
    let ranked = heaviest(sample.iter().map(typical).enumerate(), SAMPLE);
    let mut ranked: Vec<Doc> = ranked.into_iter().map(|(at, _)| sample[at]).collect();
    ranked.sort_by_key(|doc| doc.post_type() == PostType::Repost);

    let mut chosen: Vec<Doc> = Vec::new();
    for doc in ranked {
        if chosen.len() < EXAMPLES
            && !chosen.iter().any(|&other| author_of(other) == author_of(doc) || are_alike(other, doc))
        {
            chosen.push(doc);
        }
    }
    chosen
}

fn are_alike(a: Doc, b: Doc) -> bool {
    let shared = a.terms().iter().filter(|term| b.terms().contains(term)).count();
    shared as f32 >= NEAR_COPY * (a.terms().len() + b.terms().len() - shared) as f32
}
