//! Multinomial naive Bayes, as scikit-learn's `MultinomialNB`. Rows hold counts or tf-idf weights.

use super::{Dataset, Linear};

pub fn fit(data: &Dataset, smoothing: f32) -> Linear {
    let mut counts = vec![vec![smoothing; data.columns]; data.classes];
    for sample in &data.samples {
        for (column, value) in sample.row.entries() {
            counts[sample.class][column] += sample.weight * value.max(0.0);
        }
    }
    let log_shares = counts.iter().map(|class| {
        let total: f32 = class.iter().sum();
        class.iter().map(|count| (count / total).ln()).collect()
    });
    log_shares.zip(data.log_priors()).collect()
}
