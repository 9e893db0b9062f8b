//! Which tweets are about an article. `docs/matching.md` gives the methods, the reasons and the figures.
//!
//! Every method ends in a `Model`: a weight for each of some terms, and a rule that turns the weights that a
//! text collects into a score. So one search and one explanation serve them all.

pub(crate) mod adaptive;
mod common_words;
pub(crate) mod curve;
mod distinct;
mod evaluation;
mod evidence;
pub(crate) mod features;
mod judgement;
mod matcher;
mod methods;
pub(crate) mod metrics;
pub(crate) mod model;
pub(crate) mod network;
mod paper;
mod profile;
mod review;
pub(crate) mod search;
pub mod second_stage;
mod settings;
pub(crate) mod stored_weights;
mod term_filter;
mod tree;
mod uses;
pub mod verdict;
mod window;
mod witnesses;

pub use distinct::Wording;
pub use evaluation::{Evaluation, TooFewLabels, evaluate};
pub use evidence::{Evidence, TooLittle};
pub use judgement::{Caveat, Judgement, WordWeight};
pub use matcher::Matcher;
pub use methods::fit;
pub use metrics::{Metrics, RocPoint};
pub use review::{PrecisionInterval, most_instructive, nearest_threshold, precision_interval};
pub use settings::{Method, Settings, Training};
pub use window::Window;

use crate::text::ANALYZER_VERSION;

/// Raised whenever a `Matcher` is laid out or fitted differently.
const LAYOUT: u32 = 4;

/// Changes when stored matchers must be fitted again: with their layout, the analyzer or the calibrator.
/// It fits a signed 32-bit column.
pub const MODEL_FORMAT: u32 =
    (adaptive::CALIBRATOR_CHECKSUM ^ second_stage::CHECKSUM ^ second_stage::COMMENTS_CHECKSUM)
        .wrapping_add(ANALYZER_VERSION << 8 | LAYOUT)
        % (1 << 31);

#[cfg(test)]
mod tests;
