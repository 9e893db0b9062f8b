//! How well scores and verdicts agree with labels.

use serde::Serialize;
use utoipa::ToSchema;

/// A labelled text, as a matcher judged it.
#[derive(Debug, Clone, Copy)]
pub struct Outcome {
    pub relevant: bool,
    pub score: f32,
    pub accepted: bool,
}

/// Every figure lies in 0..1. A share of nothing is given as zero.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Metrics {
    pub accuracy: f64,
    /// The mean of the accuracy on relevant texts and that on the others: the paper's test is half of each.
    pub balanced_accuracy: f64,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub auc: f64,
    /// The threshold that these very labels make best, so `ideal_accuracy` is an upper bound.
    pub ideal_threshold: f32,
    /// The balanced accuracy at `ideal_threshold`.
    pub ideal_accuracy: f64,
    /// One point for each distinct score, from the highest.
    pub roc: Vec<RocPoint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
pub struct RocPoint {
    pub threshold: f32,
    pub true_positive_rate: f64,
    pub false_positive_rate: f64,
}

impl Metrics {
    pub(crate) fn of(outcomes: &[Outcome]) -> Self {
        let count = |relevant, accepted| {
            outcomes
                .iter()
                .filter(|outcome| (outcome.relevant, outcome.accepted) == (relevant, accepted))
                .count()
        };
        let (found, missed) = (count(true, true), count(true, false));
        let (mistaken, refused) = (count(false, true), count(false, false));
        let (recall, specificity) = (share(found, found + missed), share(refused, refused + mistaken));
        let roc = roc(outcomes, found + missed, mistaken + refused);
        let balanced = |point: &RocPoint| (point.true_positive_rate + 1.0 - point.false_positive_rate) / 2.0;
        let reachable = roc.iter().rev().filter(|point| point.threshold > 0.0);
        let ideal = reachable.max_by(|a, b| balanced(a).total_cmp(&balanced(b)));
        Self {
            accuracy: share(found + refused, outcomes.len()),
            balanced_accuracy: (recall + specificity) / 2.0,
            precision: share(found, found + mistaken),
            recall,
            f1: share(2 * found, 2 * found + missed + mistaken),
            auc: area_under(&roc),
            ideal_threshold: ideal.map_or(1.0, |point| point.threshold),
            ideal_accuracy: ideal.map_or(0.5, balanced),
            roc,
        }
    }
}

fn roc(outcomes: &[Outcome], relevant: usize, irrelevant: usize) -> Vec<RocPoint> {
    let mut ranked = outcomes.to_vec();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    let (mut passed, mut found) = (0, 0);
    let point = |tied: &[Outcome]| {
        passed += tied.len();
        found += tied.iter().filter(|outcome| outcome.relevant).count();
        RocPoint {
            threshold: tied[0].score,
            true_positive_rate: share(found, relevant),
            false_positive_rate: share(passed - found, irrelevant),
        }
    };
    ranked.chunk_by(|a, b| a.score == b.score).map(point).collect()
}

fn area_under(roc: &[RocPoint]) -> f64 {
    let corners = roc.iter().map(|point| (point.false_positive_rate, point.true_positive_rate));
    let before = std::iter::once((0.0, 0.0)).chain(corners.clone());
    before.zip(corners).map(|((x0, y0), (x1, y1))| (x1 - x0) * (y0 + y1) / 2.0).sum()
}

pub(crate) fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_agree_with_a_count_by_hand() {
        let labelled =
            [(true, 0.9), (true, 0.6), (false, 0.6), (true, 0.3), (false, 0.1), (false, 0.0), (false, 0.0)];
        let outcomes = labelled.map(|(relevant, score)| Outcome { relevant, score, accepted: score >= 0.5 });
        let metrics = Metrics::of(&outcomes);
        assert_eq!((metrics.accuracy, metrics.precision, metrics.recall), (5.0 / 7.0, 2.0 / 3.0, 2.0 / 3.0));
        assert_eq!(metrics.f1, 2.0 / 3.0);
        // Of the 12 pairs of a relevant and an irrelevant text, 10 are in order and one is tied.
        assert!((metrics.auc - 10.5 / 12.0).abs() < 1e-12);
        assert_eq!((metrics.ideal_threshold, metrics.ideal_accuracy), (0.3, 0.875));
        assert_eq!(metrics.roc.len(), 5);
    }
}
