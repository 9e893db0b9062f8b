//! What a matcher achieves on a case.

use super::Case;
use crate::matching::metrics::{Outcome, share};
use crate::matching::search::search;
use crate::matching::{Matcher, Metrics};

/// Every figure is a share, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Figures {
    /// Balanced, on the judged tweets, at the matcher's threshold.
    pub accuracy: f64,
    /// The same at the threshold that the labels make best.
    pub ideal_accuracy: f64,
    pub auc: f64,
    /// The unrelated tweets that reach the threshold.
    pub falsely_accepted: f64,
}

impl Figures {
    pub fn of(matcher: &Matcher, case: &Case) -> Self {
        let scored: Vec<_> =
            case.judged.iter().map(|&(doc, relevant)| (relevant, matcher.score(doc))).collect();
        let outcome = |&(relevant, score)| Outcome { relevant, score, accepted: score >= matcher.threshold };
        let scoring = Metrics::of(&scored.iter().map(outcome).collect::<Vec<_>>());
        let accepted = search(&matcher.model, &case.unrelated, matcher.threshold);
        Self {
            accuracy: scoring.balanced_accuracy,
            ideal_accuracy: scoring.ideal_accuracy,
            auc: scoring.auc,
            falsely_accepted: share(accepted.len(), case.unrelated.len()),
        }
    }

    /// `None` of nothing.
    pub fn mean(all: impl IntoIterator<Item = Self>) -> Option<Self> {
        let all: Vec<_> = all.into_iter().collect();
        let mean = |figure: fn(&Self) -> f64| all.iter().map(figure).sum::<f64>() / all.len() as f64;
        (!all.is_empty()).then(|| Self {
            accuracy: mean(|one| one.accuracy),
            ideal_accuracy: mean(|one| one.ideal_accuracy),
            auc: mean(|one| one.auc),
            falsely_accepted: mean(|one| one.falsely_accepted),
        })
    }
}
