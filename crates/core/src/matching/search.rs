//! Finds exactly the docs that reach a score, while reading few of the others.
//!
//! As in MaxScore (Turtle and Flood, 1995), the commonest terms are not read when, even together, they leave a
//! doc far from the bar: every doc is assumed to have them. The rest add their weights to a dense array, and
//! only the docs that may then reach the bar are scored.

use std::cell::RefCell;

use super::model::Model;
use crate::corpus::{Doc, Pool, Slice};
use crate::text::Term;

/// Longer docs share the bound of this length.
const LONGEST_BOUNDED: usize = 15;

/// Scoring a doc costs about as much as looking this many terms up in a segment.
const LOOKUPS_PER_DOC: usize = 6;

thread_local! {
    /// The steps that each doc of a slice has collected. All zero between searches.
    static SUMS: RefCell<Vec<u16>> = const { RefCell::new(Vec::new()) };
}

/// The docs that score at least `bar`, which is above zero, in no fixed order.
pub fn search<'a>(model: &Model, pool: &Pool<'a>, bar: f32) -> Vec<(Doc<'a>, f32)> {
    let mut hits = Vec::new();
    let mut consider = |doc: Doc<'a>, score: f32| {
        if score >= bar {
            hits.push((doc, score));
        }
    };
    let is_tiny = |slice: &&Slice| {
        slice.range.len() * LOOKUPS_PER_DOC <= model.profile.entries().len().max(LOOKUPS_PER_DOC)
    };
    pool.slices
        .iter()
        .filter(is_tiny)
        .flat_map(Slice::docs)
        .for_each(|doc| consider(doc, model.score(doc.terms())));

    let mut indexed = pool.slices.iter().filter(|slice| !is_tiny(slice)).peekable();
    if indexed.peek().is_some() {
        let floors = floors(model, bar);
        let all_positive = model.profile.entries().iter().all(|&(_, steps)| steps > 0);
        // Taken out of its cell, so that a panic cannot leave sums behind for the next search.
        let (mut sums, mut lists) = (SUMS.take(), Vec::new());
        for slice in indexed {
            let assumed = choose_lists(model.profile.entries(), slice, floors[1] / 2, &mut lists);
            sums.resize(sums.len().max(slice.range.end as usize), 0);
            collect(&lists, &mut sums, |at, sum| {
                let most = sum.saturating_add(assumed);
                if most >= floors[1]
                    && let Some(doc) = slice.segment.doc(at)
                {
                    let terms = doc.terms();
                    if most >= floors[terms.len().min(LONGEST_BOUNDED)] {
                        // When the lists hold every weight, the doc's terms need not be read.
                        let is_whole = all_positive && assumed == 0 && sum < u16::MAX;
                        let sum = if is_whole {
                            f32::from(sum) * model.profile.step()
                        } else {
                            model.profile.sum(terms)
                        };
                        consider(doc, model.score_of_sum(sum, terms));
                    }
                }
            });
        }
        SUMS.set(sums);
    }
    hits
}

/// By a doc's length, the steps below which it cannot reach `bar`.
fn floors(model: &Model, bar: f32) -> [u16; LONGEST_BOUNDED + 1] {
    std::array::from_fn(|length| (model.least_sum(bar, length) / model.profile.step()) as u16)
}

/// Fills `lists` with the postings to read, and returns the steps, at most `allowance`, of those left unread.
fn choose_lists<'a>(
    entries: &[(Term, i16)],
    slice: &Slice<'a>,
    allowance: u16,
    lists: &mut Vec<(&'a [u32], u16)>,
) -> u16 {
    lists.clear();
    let positive = entries.iter().filter(|(_, steps)| *steps > 0);
    lists.extend(positive.map(|&(term, steps)| (slice.postings(term), steps.unsigned_abs())));
    lists.retain(|(docs, _)| !docs.is_empty());
    lists.sort_unstable_by_key(|(docs, _)| std::cmp::Reverse(docs.len()));
    let (mut assumed, mut unread) = (0, lists.iter().map(|(docs, _)| docs.len()).sum::<usize>());
    lists.retain(|&(docs, steps)| {
        // An assumed weight has more docs scored in full, so a list must be a large part of the work to be worth it.
        let skip = steps <= allowance - assumed
            && docs.len() * usize::from(allowance) >= unread * usize::from(steps);
        if skip {
            assumed += steps;
            unread -= docs.len();
        }
        !skip
    });
    assumed
}

/// Visits each doc in `lists` once, with its steps, and leaves `sums` as it was.
fn collect(lists: &[(&[u32], u16)], sums: &mut [u16], mut visit: impl FnMut(u32, u16)) {
    for &(docs, steps) in lists {
        for &at in docs {
            sums[at as usize] = sums[at as usize].saturating_add(steps);
        }
    }
    for &at in lists.iter().flat_map(|(docs, _)| *docs) {
        let sum = std::mem::take(&mut sums[at as usize]);
        if sum > 0 {
            visit(at, sum);
        }
    }
}
