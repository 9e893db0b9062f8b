//! Which tweets are worth a user's label, and what a labelled sample says about a count.

use rustc_hash::FxHashSet;
use serde::Serialize;
use utoipa::ToSchema;

use super::distinct::DistinctTweets;
use super::model::logit;
use super::search::search;
use super::{Evidence, Matcher};
use crate::corpus::Doc;

/// Doubtful tweets are sought down to these shares of the count threshold, until there are enough.
const DEPTHS: [f32; 3] = [0.2, 0.01, 1e-6];

/// The normal deviate of a two-sided 95% interval.
const Z: f64 = 1.959_964;

/// Up to `wanted` unlabelled, unlinked tweets that lie nearest the count threshold, nearest first.
/// None repeats the wording or the author of another, or of a labelled one.
pub fn most_instructive<'a>(
    matcher: &Matcher,
    evidence: &Evidence<'a>,
    wanted: usize,
) -> Vec<(Doc<'a>, f32)> {
    nearest_threshold(
        matcher.count_threshold,
        |bar| search(&matcher.model, &evidence.pool, bar),
        evidence,
        wanted,
    )
}

/// The same by any scores. `reaching` gives the tweets that have at least some score.
pub fn nearest_threshold<'a>(
    threshold: f32,
    reaching: impl Fn(f32) -> Vec<(Doc<'a>, f32)>,
    evidence: &Evidence<'a>,
    wanted: usize,
) -> Vec<(Doc<'a>, f32)> {
    let mut labelled: Vec<Doc> = evidence.labels.iter().map(|label| label.0).collect();
    labelled.sort_by_key(|doc| doc.key());
    let decided: FxHashSet<_> = labelled.iter().chain(&evidence.linking).map(|doc| doc.key()).collect();
    let log_odds = |score: f32| logit(score.clamp(1e-6, 1.0 - 1e-6));
    let distance = |score| (log_odds(score) - log_odds(threshold)).abs();
    let mut chosen = Vec::new();
    for depth in DEPTHS {
        let bar = (threshold * depth).max(f32::MIN_POSITIVE);
        let mut found = reaching(bar);
        found.retain(|(doc, _)| !decided.contains(&doc.key()));
        // A retweet follows its original, so a label on the original settles more.
        found.sort_by_cached_key(|&(doc, score)| {
            (distance(score).to_bits(), doc.retweet_of().is_some(), doc.key())
        });
        let mut distinct = DistinctTweets::default();
        labelled.iter().for_each(|&doc| _ = distinct.admit(doc));
        chosen = found.into_iter().filter(|&(doc, _)| distinct.admit(doc)).take(wanted).collect();
        if chosen.len() == wanted && chosen.iter().all(|&(_, score)| distance(score) <= distance(bar)) {
            break;
        }
    }
    chosen
}

/// The share of an article's related tweets that truly are about it, from a labelled random sample of them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
pub struct PrecisionInterval {
    pub estimate: f64,
    /// The ends of the 95% Wilson score interval.
    pub low: f64,
    pub high: f64,
    /// How many of the sample are labelled.
    pub labelled: usize,
}

/// `relevant` of the `labelled` tweets were labelled relevant. `None` when none was labelled.
pub fn precision_interval(relevant: usize, labelled: usize) -> Option<PrecisionInterval> {
    (labelled > 0).then(|| {
        let (n, estimate) = (labelled as f64, relevant as f64 / labelled as f64);
        let centre = (n * estimate + Z * Z / 2.0) / (n + Z * Z);
        let radius = Z / (n + Z * Z) * (n * estimate * (1.0 - estimate) + Z * Z / 4.0).sqrt();
        PrecisionInterval {
            labelled,
            estimate,
            low: (centre - radius).clamp(0.0, estimate),
            high: (centre + radius).clamp(estimate, 1.0),
        }
    })
}
