//! Fitting a matcher by the method that its settings name.

use super::{Evidence, Matcher, Method, Settings, TooLittle, adaptive, paper};

/// The same settings and the same set of tweets give the same matcher, however the tweets arrived.
pub fn fit(settings: &Settings, evidence: &Evidence) -> Result<Matcher, TooLittle> {
    match settings.method {
        Method::Adaptive => adaptive::fit(adaptive::Calibrator::built_in(), settings, evidence),
        Method::Similarity => paper::fit(paper::similarity, settings, evidence),
        Method::NaiveBayes => paper::fit(paper::naive_bayes, settings, evidence),
        Method::Svm => paper::fit(paper::svm, settings, evidence),
        Method::Adtree => paper::fit(paper::adtree, settings, evidence),
        Method::Anomaly => paper::fit(paper::anomaly, settings, evidence),
    }
}
