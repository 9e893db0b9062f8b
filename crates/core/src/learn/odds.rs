//! A logistic regression on a few named inputs, whose weights can be read in a file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Dataset, Row, logistic};

/// Inputs lie near -2..2, and this keeps a weight from growing on a few examples.
const COST: f32 = 1.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Odds {
    weights: BTreeMap<String, f32>,
    pub bias: f32,
}

impl Odds {
    /// Each example has its inputs, its answer and its weight. The two answers then weigh the same.
    pub fn fit(names: &[&str], examples: impl IntoIterator<Item = (Vec<f32>, bool, f32)>) -> Self {
        let examples = Vec::from_iter(
            examples.into_iter().map(|(inputs, answer, weight)| (Row::dense(inputs), answer, weight)),
        );
        let mut data = Dataset::new(examples.iter().map(|(row, answer, _)| (row, usize::from(*answer))), 2);
        data.samples.iter_mut().zip(&examples).for_each(|(sample, example)| sample.weight = example.2);
        // Two classes share the penalty between them.
        let model = logistic::fit(&data.balanced(), COST / 2.0);
        let rounded = |for_yes: f32, for_no: f32| ((for_yes - for_no) * 1e3).round() / 1e3;
        let weights = model.weights[1].iter().zip(&model.weights[0]).map(|(&yes, &no)| rounded(yes, no));
        Self {
            weights: names.iter().map(|&name| name.to_owned()).zip(weights).collect(),
            bias: rounded(model.biases[1], model.biases[0]),
        }
    }

    /// `names` are those that it was fitted with.
    pub fn chance(&self, names: &[&str], inputs: &[f32]) -> f32 {
        let sum: f32 = names.iter().zip(inputs).map(|(&name, input)| self.weights[name] * input).sum();
        1.0 / (1.0 + (-sum - self.bias).exp())
    }
}
