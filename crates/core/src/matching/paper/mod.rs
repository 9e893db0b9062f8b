//! The five methods of "Classification of news-related tweets", which learn from relevant examples alone.
//!
//! The paper picks each threshold from the test's answers. Here it comes from `background`, which needs none.

mod adtree;
mod anomaly;
mod background;
mod examples;
mod naive_bayes;
mod similarity;
mod svm;

pub use adtree::adtree;
pub use anomaly::anomaly;
pub use naive_bayes::naive_bayes;
pub use similarity::similarity;
pub use svm::svm;

use self::examples::Examples;
use super::model::Model;
use super::{Evidence, Matcher, Settings, TooLittle};

pub fn fit(
    method: fn(&Examples) -> Model,
    settings: &Settings,
    evidence: &Evidence,
) -> Result<Matcher, TooLittle> {
    let examples = Examples::gather(evidence, settings.training)?;
    let model = method(&examples);
    let defaults = background::thresholds(&model, evidence.language);
    let threshold = settings.threshold_or(defaults.scoring);
    Ok(Matcher {
        model,
        language: evidence.language,
        threshold,
        count_threshold: settings.threshold_or(defaults.counting),
        training_size: examples.rows.len() as u32,
        sources: examples.sources,
    })
}
