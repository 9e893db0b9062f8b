//! What the calibrator is told about each term. Every feature is scaled to lie near -2..2.

use super::crowd::Crowd;
use super::echo::Echo;
use super::prominence::unit;
use super::seed::Seed;
use super::view::View;
use crate::text::Term;

const CROWD_FEATURES: usize = 28;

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
        let view = View::new(&seed.candidates, seed);
        let values = (0..seed.candidates.len()).flat_map(|at| view.features(at)).collect();
        Self {
            terms: view.terms(),
            handicaps: vec![0.0; seed.candidates.len()],
            width: View::FEATURES,
            values,
        }
    }

    pub fn of_crowd(seed: &Seed, crowd: &Crowd) -> Self {
        let candidates: Vec<_> = crowd.echoes.iter().map(|echo| echo.candidate).collect();
        let view = View::new(&candidates, seed);
        let (say, core_say) = (crowd.total.say.total, crowd.total.core_say.total);
        let moved = moved_to_core(&view, crowd);
        // Three ways in which a term can be the story's keyword, such as the name of a company that is bought.
        let each = |measure: &dyn Fn(usize, &Echo) -> f32| -> Vec<f32> {
            crowd.echoes.iter().enumerate().map(|(at, echo)| measure(at, echo)).collect()
        };
        let finds_crowd = each(&|_, echo| 2.0 * echo.say / (echo.uses + say));
        let finds_core = each(&|_, echo| echo.core_say / (core_say + 2.0) * echo.precision());
        let names_story = each(&|at, echo| moved[at] * echo.precision());
        let leads = [&finds_crowd, &finds_core, &names_story].map(|values| against_best(values));

        let width = CROWD_FEATURES + View::FEATURES;
        let mut values = Vec::with_capacity(width * candidates.len());
        for (at, echo) in crowd.echoes.iter().enumerate() {
            let features: [f32; CROWD_FEATURES] = [
                moved[at] * view.local_rarity[at] / 2.0,
                2.0 * moved[at].sqrt(),
                echo.first_weight / 3.0,
                echo.first_weight.max(0.0).sqrt(),
                2.0 * (echo.say / (say + 3.0)).sqrt(),
                2.0 * (echo.core_say / (core_say + 3.0)).sqrt(),
                3.0 * echo.precision(),
                2.0 * echo.precision().sqrt(),
                2.0 * (echo.core_say / echo.uses).sqrt(),
                (1.0 + echo.elsewhere / (say + 3.0)).ln() / 2.0,
                3.0 * echo.in_fringe.sqrt(),
                echo.fringe_lift / 2.0,
                f32::from(echo.is_rival),
                4.0 * finds_core[at],
                leads[0][at],
                leads[1][at],
                leads[2][at],
                say / (say + 5.0),
                4.0 * crowd.coverage - 2.0,
                2.0 * (echo.support / echo.uses).sqrt(),
                2.0 * (echo.far_support / echo.uses).sqrt(),
                2.0 * echo.support / (echo.voices + 1.0),
                2.0 * echo.far_support / (echo.voices + 1.0),
                echo.say.ln_1p() / 2.0,
                4.0 * crowd.likeness - 2.0,
                3.0 * crowd.total.support / (crowd.total.voices as f32 + 2.0) - 1.0,
                3.0 * crowd.total.far_support / (crowd.total.voices as f32 + 2.0) - 0.5,
                ((say / crowd.heard + 1.0) / (seed.pool_size + 1000.0)).ln() / 2.0 + 3.0,
            ];
            values.extend(features);
            values.extend(view.features(at));
        }
        let handicaps = each(&|_, echo| RIVAL_HANDICAP * f32::from(echo.is_rival));
        Self { terms: view.terms(), handicaps, width, values }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.width)
    }
}

/// Rocchio's method: the seed as a unit vector, moved towards the surest tweets.
fn moved_to_core(view: &View, crowd: &Crowd) -> Vec<f32> {
    let core = crowd.echoes.iter().zip(&view.local_rarity).map(|(echo, rarity)| echo.core_say * rarity);
    let trust = crowd.total.core_say.total / (crowd.total.core_say.total + 4.0);
    unit(
        view.local_prominence
            .iter()
            .zip(unit(core.collect()))
            .map(|(seed, core)| seed + trust * core)
            .collect(),
    )
}

/// Near 2 for the best of these shares unless it is tiny, and falling quickly for the others.
fn against_best(shares: &[f32]) -> Vec<f32> {
    let best = shares.iter().copied().fold(0.0, f32::max) + 0.03;
    shares.iter().map(|share| 2.0 * (share / best).powi(2)).collect()
}
