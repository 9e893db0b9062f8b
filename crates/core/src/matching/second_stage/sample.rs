//! The candidates that an article's second stage is fitted on.

use rustc_hash::FxHashMap;

use super::Chances;
use super::candidates::{Candidates, LIKELY};
use crate::corpus::Doc;
use crate::matching::{Evidence, Training, distinct};

/// The likely candidates are sampled apart, since a much-discussed subject has thousands of others.
const MOST_LIKELY: usize = 300;
const MOST_UNLIKELY: usize = 200;
const MOST_KNOWN: usize = 50;

pub struct Sampled<'a> {
    pub doc: Doc<'a>,

    /// What its link or its label says, which no round overrules.
    pub known: Option<Chances>,
    /// How many candidates it stands for.
    pub weight: f32,
}

/// Distinct posts: those that link the article or have a label, and candidates.
pub fn sample<'a>(evidence: &Evidence<'a>, candidates: &Candidates<'a>) -> Vec<Sampled<'a>> {
    let mut known = FxHashMap::from_iter(
        evidence.linking_for(Training::Both).into_iter().map(|doc| (doc.key(), (doc, 1.0))),
    );
    known.extend(evidence.labels.iter().map(|&(doc, is_own)| (doc.key(), (doc, f32::from(is_own)))));
    let unknown = candidates.0.iter().filter(|(doc, _)| !known.contains_key(&doc.key()));
    let (mut likely, mut unlikely) = (Vec::new(), Vec::new());
    for &(doc, chance) in unknown {
        if chance >= LIKELY { &mut likely } else { &mut unlikely }.push(doc);
    }
    if likely.is_empty() && known.is_empty() {
        return Vec::new();
    }
    let strata = [
        (known.values().map(|&(doc, _)| doc).collect(), MOST_KNOWN),
        (likely, MOST_LIKELY),
        (unlikely, MOST_UNLIKELY),
    ];
    let mut all = Vec::new();
    for (docs, most) in strata {
        let (size, drawn) = (docs.len(), distinct::sample(docs, most));
        all.extend(drawn.iter().map(|&doc| {
            let known = known.get(&doc.key()).map(|&(_, chance)| Chances::both(chance));
            let weight = if drawn.len() == most && known.is_none() { size as f32 / most as f32 } else { 1.0 };
            Sampled { doc, known, weight }
        }));
    }
    all
}
