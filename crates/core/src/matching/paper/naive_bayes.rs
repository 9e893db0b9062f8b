//! Naive Bayes over binary features (section 4.3), with Laplace's smoothing. The score is the posterior.

use super::Examples;
use crate::matching::model::{Model, Rule, logit};
use crate::matching::profile::Profile;

pub fn naive_bayes(examples: &Examples) -> Model {
    let (positives, negatives) = (examples.rows.len() as f32, examples.artificial_negatives() as f32);
    let if_relevant = |count: f32| (count + 1.0) / (positives + 2.0);
    let if_not = 1.0 / (negatives + 2.0);
    // The bias is the log-odds of a text with no feature, and a weight what one feature changes in them.
    let absent = examples.weigh(|count| ((1.0 - if_relevant(count)) / (1.0 - if_not)).ln());
    let bias = (positives / negatives).ln() + absent.map(|(_, weight)| weight).sum::<f32>();
    let profile = Profile::new(examples.weigh(|count| logit(if_relevant(count)) - logit(if_not)));
    Model { profile, rule: Rule::Logistic { bias } }
}
