//! A matcher's quality, measured on a user's labels by cross-validation.

use rustc_hash::FxHashSet;
use serde::Serialize;
use utoipa::ToSchema;

use super::distinct::Wording;
use super::metrics::Outcome;
use super::second_stage::{Context, Judge, Means, SecondStage, THRESHOLDS};
use super::{Evidence, Metrics, Settings, TooLittle, fit};
use crate::corpus::Doc;

const FOLDS: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Evaluation {
    /// Tweets labelled relevant.
    pub relevant: usize,
    /// Tweets labelled not relevant.
    pub irrelevant: usize,
    /// The labels are split into this many parts, each judged by a matcher fitted without it.
    pub folds: usize,
    #[serde(flatten)]
    pub metrics: Metrics,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum TooFewLabels {
    #[error(
        "evaluation needs labels of both kinds, and the article has {relevant} relevant and {irrelevant} not: \
         label more of its tweets"
    )]
    OneSided { relevant: usize, irrelevant: usize },
    #[error("without the labelled tweets, {0}")]
    Untrainable(#[from] TooLittle),
}

/// No label is judged by a matcher that saw it, or a labelled copy of it, as a label or as a linking tweet.
/// With a `second_stage`, the labels are held against the chance of being on the article's own news.
pub fn evaluate<'a>(
    settings: &Settings,
    evidence: &Evidence<'a>,
    second_stage: Option<(&Context<'a>, Means)>,
) -> Result<Evaluation, TooFewLabels> {
    let (relevant, irrelevant) = (evidence.labelled(true).count(), evidence.labelled(false).count());
    if relevant == 0 || irrelevant == 0 {
        return Err(TooFewLabels::OneSided { relevant, irrelevant });
    }
    let folds = folds(&evidence.labels);
    let mut outcomes = Vec::new();
    for tested in &folds {
        let hidden: FxHashSet<_> = tested.iter().map(|(doc, _)| doc.key()).collect();
        let mut rest = evidence.clone();
        rest.labels.retain(|(doc, _)| !hidden.contains(&doc.key()));
        rest.linking.retain(|doc| !hidden.contains(&doc.key()));
        let matcher = fit(settings, &rest)?;
        let docs = Vec::from_iter(tested.iter().map(|&(doc, _)| doc));
        let (scores, threshold): (Vec<_>, _) = match second_stage {
            Some((context, means)) => {
                let (stage, _) = SecondStage::fit(&matcher, &rest, context, means);
                (
                    Judge::new(&matcher, &stage, means)
                        .alone(&docs)
                        .iter()
                        .map(|chances| chances.own)
                        .collect(),
                    THRESHOLDS.own,
                )
            }
            None => (docs.iter().map(|&doc| matcher.score(doc)).collect(), matcher.count_threshold()),
        };
        let outcome = |(&(_, relevant), score): (&(Doc, bool), f32)| Outcome {
            relevant,
            score,
            accepted: score >= threshold,
        };
        outcomes.extend(tested.iter().zip(scores).map(outcome));
    }
    Ok(Evaluation { relevant, irrelevant, folds: folds.len(), metrics: Metrics::of(&outcomes) })
}

/// Deals the labels out in turn, one kind after the other, and keeps copies together.
fn folds<'a>(labels: &[(Doc<'a>, bool)]) -> Vec<Vec<(Doc<'a>, bool)>> {
    /// Bounds the comparisons for each label, so that the time stays linear.
    const REMEMBERED_WORDINGS: usize = 4000;
    let mut labels = labels.to_vec();
    labels.sort_by_key(|&(doc, relevant)| (!relevant, doc.key()));
    let mut folds = vec![Vec::new(); FOLDS];
    let (mut wordings, mut dealt) = (Vec::<Wording>::new(), 0);
    for (doc, relevant) in labels {
        let wording = Wording::of(doc.terms());
        let turn = wordings.iter().position(|known| known.is_copy_of(&wording)).unwrap_or_else(|| {
            if dealt < REMEMBERED_WORDINGS {
                wordings.push(wording);
            }
            dealt += 1;
            dealt - 1
        });
        folds[turn % FOLDS].push((doc, relevant));
    }
    folds.retain(|fold| !fold.is_empty());
    folds
}
