//! A linear support vector machine (section 4.3). The score is its margin, squashed.
//!
//! The paper's libSVM has the plain hinge loss; ours has the squared one.

use super::Examples;
use crate::learn::{self, Dataset, Row};
use crate::matching::model::{Model, Rule};
use crate::matching::profile::Profile;

/// The default of libSVM.
const COST: f32 = 1.0;

const IRRELEVANT: usize = 0;
const RELEVANT: usize = 1;

pub fn svm(examples: &Examples) -> Model {
    let rows: Vec<Row> =
        examples.rows.iter().map(|row| Row::sparse(row.iter().map(|&at| (at, 1.0)))).collect();
    let zeros = Row::default();
    let negatives = std::iter::repeat_n((&zeros, IRRELEVANT), examples.artificial_negatives());
    let data = Dataset::new(rows.iter().map(|row| (row, RELEVANT)).chain(negatives), 2);
    let linear = learn::linear_svm(&data, COST);
    let terms = examples.features.iter().map(|feature| feature.0);
    Model {
        profile: Profile::new(terms.zip(linear.weights[RELEVANT].iter().copied())),
        rule: Rule::Logistic { bias: linear.biases[RELEVANT] },
    }
}
