//! Which tweets are about an article. `docs/matching.md` gives the methods, the reasons and the figures.
//!
//! Every method ends in a `Model`: a weight for each of some terms, and a rule that turns the weights that a
//! text collects into a score. So one search and one explanation serve them all.

mod adaptive;
pub mod calibration;
mod evaluation;
mod evidence;
mod judgement;
mod marking;
mod matcher;
mod metrics;
mod model;
mod paper;
mod profile;
mod search;
mod settings;
pub mod verdict;
mod voices;
mod window;

pub use evaluation::{Evaluation, TooFewMarks, evaluate};
pub use evidence::{Evidence, TooLittle};
pub use judgement::{Caveat, Judgement, WordWeight};
pub use marking::{PrecisionInterval, most_instructive, precision_interval};
pub use matcher::{Fit, Matcher};
pub use metrics::{Metrics, RocPoint};
pub use settings::{Method, Settings, Training};
pub use voices::Wording;
pub use window::Window;

use crate::text::ANALYZER_VERSION;

/// Raised whenever a `Matcher` is laid out or fitted differently.
const LAYOUT: u32 = 2;

/// Changes when stored matchers must be fitted again: with their layout, the analyzer or the calibrator.
/// It fits a signed 32-bit column.
pub const MODEL_FORMAT: u32 =
    adaptive::CALIBRATOR_CHECKSUM.wrapping_add(ANALYZER_VERSION << 8 | LAYOUT) % (1 << 31);

/// The same settings and the same set of tweets give the same matcher, however the tweets arrived.
pub fn fit<'a>(settings: &Settings, evidence: &Evidence<'a>) -> Result<Fit<'a>, TooLittle> {
    match settings.method {
        Method::Adaptive => adaptive::fit(adaptive::Calibrator::built_in(), settings, evidence),
        Method::Similarity => paper::fit(paper::similarity, settings, evidence),
        Method::NaiveBayes => paper::fit(paper::naive_bayes, settings, evidence),
        Method::Svm => paper::fit(paper::svm, settings, evidence),
        Method::Adtree => paper::fit(paper::adtree, settings, evidence),
        Method::Anomaly => paper::fit(paper::anomaly, settings, evidence),
    }
}

#[cfg(test)]
mod tests;
