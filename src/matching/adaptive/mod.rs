//! The default method: each term gets a weight from a small model that was fitted once, across many articles.
//!
//! `seed` gathers the terms of the article and its linking tweets, and the calibrator weighs them. The tweets
//! that those weights find are the `crowd`, whose words are weighed in a second pass. `marks` then corrects
//! the result, and `counting` sets how sure a tweet of the stream must be.

mod calibrator;
mod counting;
mod crowd;
mod echo;
mod marks;
mod network;
mod prominence;
mod seed;
mod table;
mod uses;
mod view;

pub use calibrator::{CALIBRATOR_CHECKSUM, Calibrator, Curve, Pass};
pub use crowd::Crowd;
pub use network::{Network, UNITS, Units};
pub use seed::Seed;
pub use table::Table;

use super::matcher::keys;
use super::search::search;
use super::{Evidence, Fit, Matcher, Settings, TooLittle};

/// The calibrator's scores are probabilities, so this means the same for every article.
const THRESHOLD: f32 = 0.5;

pub fn fit<'a>(
    calibrator: &Calibrator,
    settings: &Settings,
    evidence: &Evidence<'a>,
) -> Result<Fit<'a>, TooLittle> {
    let seed = Seed::gather(evidence, settings.training)?;
    let (model, crowd) = calibrator.weigh(&seed, evidence);
    let (model, teachers) = marks::teach(model, evidence);

    let threshold = settings.threshold_or(THRESHOLD);
    let is_silent = crowd.is_none() && teachers.is_empty() && threshold >= THRESHOLD;
    let count_threshold = counting::threshold(threshold, &seed, crowd.as_ref());
    let hits = if is_silent { Vec::new() } else { search(&model, &evidence.pool, count_threshold) };

    let voices = crowd.into_iter().flat_map(|crowd| crowd.sources);
    let sources = keys(seed.linking.iter().copied().chain(voices).chain(teachers));
    let training_size = sources.len() as u32 + u32::from(seed.has_text);
    let matcher =
        Matcher { model, language: evidence.language, threshold, count_threshold, training_size, sources };
    Ok(Fit { matcher, hits })
}
