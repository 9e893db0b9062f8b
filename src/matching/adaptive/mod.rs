//! The default method: each term gets a weight from a small model that was fitted once, across many articles.
//!
//! `seed` gathers the terms of the article and its linking tweets, and the calibrator weighs them. The tweets
//! that those weights find are the `crowd`, whose words are weighed in a second pass. `marks` then corrects
//! the result, and `counting` sets how sure a tweet of the stream must be.

mod calibrator;
mod counting;
mod crowd;
mod crowd_view;
mod echo;
mod marks;
mod network;
mod prominence;
mod seed;
mod table;
mod tally;
mod uses;
mod view;

pub use calibrator::{CALIBRATOR_CHECKSUM, Calibrator, Curve, Pass};
pub use crowd::{Crowd, SURE};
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
    let first = calibrator.first.model(&Table::of_seed(&seed));
    let mut sure = search(&first, &evidence.pool, SURE);
    let crowd = Crowd::listen(&seed, &first, &sure, evidence);
    let model = match &crowd {
        Some(crowd) => calibrator.second.model(&Table::of_crowd(&seed, crowd)),
        None => first,
    };
    let (model, teachers) = marks::teach(model, evidence);

    let threshold = settings.threshold_or(THRESHOLD);
    let count_threshold = counting::threshold(threshold, &seed, crowd.as_ref());
    // Most articles have no crowd, and for them one search serves.
    let hits = if crowd.is_none() && teachers.is_empty() && count_threshold >= SURE {
        sure.retain(|&(_, score)| score >= count_threshold);
        sure
    } else {
        search(&model, &evidence.pool, count_threshold)
    };

    let voices = crowd.into_iter().flat_map(|crowd| crowd.sources);
    let sources = keys(seed.linking.iter().copied().chain(voices).chain(teachers));
    let training_size = sources.len() as u32 + u32::from(seed.has_text);
    let matcher =
        Matcher { model, language: evidence.language, threshold, count_threshold, training_size, sources };
    Ok(Fit { matcher, hits })
}
