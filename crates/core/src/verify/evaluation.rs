//! How well a mode finds the articles that cover claims.

use super::{Claim, Index, Mode, Search};
use crate::learn::ranking;

/// The depth at which CheckThat! and similar tasks are judged.
const DEPTH: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Evaluation {
    pub map_at_5: f64,
    pub ndcg_at_5: f64,
    pub claims_covered: f64,
    /// `None` when every text has an article.
    pub noise_covered: Option<f64>,
}

impl Evaluation {
    /// Each text comes with the keys of the articles that cover it. One without any is noise.
    pub fn of(index: &Index, mode: Mode, texts: &[(Claim, Vec<i64>)]) -> Self {
        let (mut precisions, mut gains, mut claims, mut noise) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (claim, answers) in texts {
            let hits = index.search(claim, &Search::new(mode, DEPTH));
            let covered = f64::from(hits.iter().any(|hit| hit.covers()));
            if answers.is_empty() {
                noise.push(covered);
                continue;
            }
            let right: Vec<bool> = hits.iter().map(|hit| answers.contains(&hit.key)).collect();
            precisions.push(ranking::average_precision(&right, answers.len()));
            gains.push(ranking::ndcg(&right, answers.len(), DEPTH));
            claims.push(covered);
        }
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len().max(1) as f64;
        Self {
            map_at_5: mean(&precisions),
            ndcg_at_5: mean(&gains),
            claims_covered: mean(&claims),
            noise_covered: (!noise.is_empty()).then(|| mean(&noise)),
        }
    }
}
