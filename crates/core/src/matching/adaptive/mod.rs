//! The default method: each term gets a weight from a small model, the calibrator, that was fitted once on many articles.
//!
//! 1. The seed is the terms of the article and of the tweets that link it. The calibrator weighs them.
//! 2. The tweets that those weights find are the feedback set. As in query expansion, its terms join the seed's, and
//!    the calibrator weighs them all again.
//! 3. A user's labels correct the weights.

mod article_features;
mod calibrator;
mod candidate;
mod count_threshold;

mod feedback;
mod feedback_features;
mod labels;

mod prominence;
mod seed;
mod table;
mod term_counts;
mod term_feedback;

pub use calibrator::{CALIBRATOR_CHECKSUM, Calibrator, Pass};
pub use feedback::{FeedbackSet, SURE};

pub use seed::Seed;
pub use table::Table;

use super::matcher::keys;
use super::search::search;
use super::witnesses::witnesses;
use super::{Evidence, Matcher, Settings, TooLittle};

/// The calibrator's scores are probabilities, so this means the same for every article.
const THRESHOLD: f32 = 0.5;

pub fn fit(calibrator: &Calibrator, settings: &Settings, evidence: &Evidence) -> Result<Matcher, TooLittle> {
    let seed = Seed::gather(evidence, settings.training)?;
    let first = calibrator.first.model(&Table::of_seed(&seed));
    let sure = search(&first, &evidence.pool, SURE);
    let feedback = FeedbackSet::gather(&seed, &first, &sure, evidence);
    let model = match &feedback {
        Some(feedback) => calibrator.second.model(&Table::of_feedback(&seed, feedback)),
        None => first,
    };
    let (model, labelled) = labels::correct(model, evidence);

    let threshold = settings.threshold_or(THRESHOLD);
    let count_threshold = count_threshold::of(threshold, &seed, feedback.as_ref());

    let found = feedback.into_iter().flat_map(|feedback| feedback.sources);
    let taught = Vec::from_iter(seed.linking.iter().copied().chain(found).chain(labelled));
    let training_size = keys(taught.iter().copied()).len() as u32 + u32::from(seed.has_text);
    let is_own = |term| seed.candidates.iter().any(|own| own.term == term && own.uses.place.is_some());
    let learnt = model.profile.entries().iter().map(|entry| entry.0).filter(|&term| !is_own(term));
    let sources = if taught.is_empty() { Box::default() } else { keys(witnesses(learnt, taught)) };
    Ok(Matcher { model, language: evidence.language, threshold, count_threshold, training_size, sources })
}
