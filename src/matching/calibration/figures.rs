//! What a matcher achieves on a case.

use super::Case;
use crate::matching::metrics::{Outcome, share};
use crate::matching::search::search;
use crate::matching::{Matcher, Metrics};

/// Every figure is a share, from 0 to 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Figures {
    /// On the judged tweets, at the matcher's threshold.
    pub judged: Metrics,
    /// Of the unrelated tweets, those that reach the threshold.
    pub falsely_accepted: f64,
    /// Of the relevant tweets, those that reach the count threshold.
    pub counted: f64,
    /// Of the unrelated tweets, those that do.
    pub falsely_counted: f64,
}

impl Figures {
    pub fn of(matcher: &Matcher, case: &Case) -> Self {
        let outcome = |&(doc, relevant)| {
            let score = matcher.score(doc);
            Outcome { relevant, score, accepted: score >= matcher.threshold }
        };
        let outcomes: Vec<_> = case.judged.iter().map(outcome).collect();
        let relevant: Vec<f32> =
            outcomes.iter().filter(|outcome| outcome.relevant).map(|outcome| outcome.score).collect();
        let accepted: Vec<f32> =
            search(&matcher.model, &case.unrelated, matcher.threshold).iter().map(|hit| hit.1).collect();
        let counted =
            |scores: &[f32]| scores.iter().filter(|&&score| score >= matcher.count_threshold).count();
        Self {
            judged: Metrics::of(&outcomes),
            falsely_accepted: share(accepted.len(), case.unrelated.len()),
            counted: share(counted(&relevant), relevant.len()),
            falsely_counted: share(counted(&accepted), case.unrelated.len()),
        }
    }
}
