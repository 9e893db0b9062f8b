//! What the calibrator is told about each term.

use super::crowd::Crowd;
use super::crowd_view::CrowdView;
use super::seed::Seed;
use super::view::View;
use crate::learn::vector::add_scaled;
use crate::text::Term;

/// Taken off the weight of a rival, which can so fall below zero.
const RIVAL_HANDICAP: f32 = 3.0;

/// A row of features for each term. The first is the term's salience: a rough weight that needs no fitting.
pub struct Table {
    pub terms: Vec<Term>,
    /// For each term, what is taken off its weight.
    pub handicaps: Vec<f32>,
    pub width: usize,
    values: Vec<f32>,
}

impl Table {
    pub fn of_seed(seed: &Seed) -> Self {
        let (view, rows) = (View::new(&seed.candidates, seed), seed.candidates.len());
        let values = (0..rows).flat_map(|at| view.features(at)).collect();
        Self { terms: view.terms(), handicaps: vec![0.0; rows], width: View::FEATURES, values }
    }

    pub fn of_crowd(seed: &Seed, crowd: &Crowd) -> Self {
        let candidates: Vec<_> = crowd.echoes.iter().map(|echo| echo.candidate).collect();
        let view = View::new(&candidates, seed);
        let crowd_view = CrowdView::new(crowd, &view, seed.pool_size);
        let width = CrowdView::FEATURES + View::FEATURES;
        let mut values = Vec::with_capacity(width * candidates.len());
        for at in 0..candidates.len() {
            values.extend(crowd_view.features(at));
            values.extend(view.features(at));
        }
        let handicaps = crowd.echoes.iter().map(|echo| RIVAL_HANDICAP * f32::from(echo.is_rival)).collect();
        Self { terms: view.terms(), handicaps, width, values }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.width)
    }

    /// The features of the story's typical term: the mean of the rows, by the square of their salience.
    pub fn summary(&self) -> Vec<f32> {
        let total = self.rows().map(|row| row[0] * row[0]).sum::<f32>().max(f32::EPSILON);
        let mut summary = vec![0.0; self.width];
        self.rows().for_each(|row| add_scaled(&mut summary, row[0] * row[0] / total, row));
        summary
    }
}
