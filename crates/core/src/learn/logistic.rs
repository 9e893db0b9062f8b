//! Multinomial logistic regression with an L2 penalty: the objective of scikit-learn's `LogisticRegression`.

use super::vector::{add_scaled, dot, softmax};
use super::{Dataset, Linear, lbfgs};

pub fn fit(data: &Dataset, cost: f32) -> Linear {
    // Each class has a block of parameters: its weights, then its bias.
    let bias = data.columns;
    let block = bias + 1;
    let objective = |parameters: &[f32]| {
        let mut gradient = vec![0.0; parameters.len()];
        let mut loss = 0.0;
        for (class, slope) in parameters.chunks(block).zip(gradient.chunks_mut(block)) {
            loss += f64::from(dot(&class[..bias], &class[..bias]) / (2.0 * cost));
            add_scaled(slope, 1.0 / cost, &class[..bias]);
        }
        for sample in &data.samples {
            let scores = parameters.chunks(block).map(|class| sample.row.weigh(class) + class[bias]);
            let probabilities = softmax(scores.collect());
            loss -= f64::from(sample.weight * probabilities[sample.class].max(f32::MIN_POSITIVE).ln());
            for (slope, error) in gradient.chunks_mut(block).zip(sample.error(probabilities)) {
                sample.row.add_to(slope, sample.weight * error);
                slope[bias] += sample.weight * error;
            }
        }
        (loss, gradient)
    };
    let parameters = lbfgs::minimize(data.classes * block, objective);
    parameters.chunks(block).map(|class| (class[..bias].to_vec(), class[bias])).collect()
}
