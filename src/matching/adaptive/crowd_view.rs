//! What the crowd says about each term. Every feature is scaled to lie near -2..2.

use super::crowd::Crowd;
use super::echo::Echo;
use super::prominence::unit;
use super::view::View;

/// The calibrator has seen no crowd that is a smaller share of its pool, and must not guess beyond it.
const LEAST_SHARE: f32 = 2e-5;

/// The echoes, each measured against the others.
pub struct CrowdView<'a> {
    crowd: &'a Crowd<'a>,
    view: &'a View<'a>,
    pool_size: f32,
    /// Rocchio's method: the seed as a unit vector, moved towards the surest tweets.
    moved: Vec<f32>,
    most_moved: f32,
    /// Three ways in which a term can be the story's keyword, such as the name of a company that is bought.
    leads: [Vec<f32>; 3],
    /// Of the first pass: the weight of its heaviest term, and what a typical voice collects.
    heaviest: f32,
    typical_sum: f32,
}

impl<'a> CrowdView<'a> {
    pub const FEATURES: usize = 34;

    /// `view` is of the crowd's echoes.
    pub fn new(crowd: &'a Crowd<'a>, view: &'a View<'a>, pool_size: f32) -> Self {
        let (echoes, say) = (&crowd.echoes, crowd.total.say.total);
        let moved = moved_to_core(view, crowd);
        let leads = [
            echoes.iter().map(|echo| 2.0 * echo.say / (echo.uses + say)).collect(),
            echoes.iter().map(|echo| finds_core(echo, crowd)).collect(),
            echoes.iter().zip(&moved).map(|(echo, moved)| moved * echo.precision()).collect(),
        ];
        let collected: f32 = echoes.iter().map(|echo| echo.first_weight * echo.tally.say.total).sum();
        Self {
            crowd,
            view,
            pool_size,
            most_moved: moved.iter().copied().fold(f32::EPSILON, f32::max),
            moved,
            leads: leads.map(against_best),
            heaviest: echoes.iter().map(|echo| echo.first_weight).fold(f32::EPSILON, f32::max),
            typical_sum: collected / (say + 0.01) + 0.1,
        }
    }

    pub fn features(&self, at: usize) -> [f32; CrowdView::FEATURES] {
        let (crowd, total, echo) = (self.crowd, &self.crowd.total, &self.crowd.echoes[at]);
        let (say, tally, expected) = (total.say.total, &echo.tally, echo.candidate.expected);
        let elsewhere = echo.elsewhere / crowd.heard / (self.pool_size + 300.0) + expected / 4.0;
        [
            // Its place in the story.
            self.moved[at] * self.view.local_rarity[at] / 2.0,
            2.0 * self.moved[at].sqrt(),
            2.0 * (self.moved[at] / self.most_moved).powi(4),
            echo.first_weight / 3.0,
            echo.first_weight.sqrt(),
            2.0 * echo.first_weight / self.heaviest,
            4.0 * finds_core(echo, crowd),
            self.leads[0][at],
            self.leads[1][at],
            self.leads[2][at],
            // How much the crowd uses it.
            2.0 * (echo.say / (say + 3.0)).sqrt(),
            2.0 * (echo.core_say / (total.core_say.total + 3.0)).sqrt(),
            echo.say.ln_1p() / 2.0,
            2.0 * echo.say / (echo.say + 3.0),
            (echo.say / (say + 3.0) / expected).ln_1p() / 3.0,
            // Who else does.
            3.0 * echo.precision(),
            2.0 * echo.precision().sqrt(),
            2.0 * (echo.core_say / echo.uses).sqrt(),
            (1.0 + echo.elsewhere / (say + 3.0)).ln() / 2.0,
            (1e4 * elsewhere).ln_1p() / 2.0 - 1.0,
            3.0 * echo.in_fringe.sqrt(),
            echo.fringe_lift / 2.0,
            f32::from(echo.is_rival),
            // Whether other terms bear it out.
            2.0 * (tally.support / echo.uses).sqrt(),
            2.0 * (tally.far_support / echo.uses).sqrt(),
            2.0 * tally.support / (tally.voices as f32 + 1.0),
            2.0 * tally.far_support / (tally.voices as f32 + 1.0),
            // The crowd as a whole.
            say / (say + 5.0),
            (crowd.size() / (self.pool_size + 1000.0)).max(LEAST_SHARE).ln() / 2.0 + 3.0,
            4.0 * crowd.coverage - 2.0,
            4.0 * crowd.likeness - 2.0,
            3.0 * total.support / (total.voices as f32 + 2.0) - 1.0,
            3.0 * total.far_support / (total.voices as f32 + 2.0) - 0.5,
            (self.typical_sum / 6.0).ln(),
        ]
    }
}

fn finds_core(echo: &Echo, crowd: &Crowd) -> f32 {
    echo.core_say / (crowd.total.core_say.total + 2.0) * echo.precision()
}

fn moved_to_core(view: &View, crowd: &Crowd) -> Vec<f32> {
    let core = crowd.echoes.iter().zip(&view.local_rarity).map(|(echo, rarity)| echo.core_say * rarity);
    let trust = crowd.total.core_say.total / (crowd.total.core_say.total + 4.0);
    let parts = view.local_prominence.iter().zip(unit(core.collect()));
    unit(parts.map(|(seed, core)| seed + trust * core).collect())
}

/// Near 2 for the best of these shares unless it is tiny, and falling quickly for the others.
fn against_best(shares: Vec<f32>) -> Vec<f32> {
    let best = shares.iter().copied().fold(0.0, f32::max) + 0.03;
    shares.into_iter().map(|share| 2.0 * (share / best).powi(2)).collect()
}
