//! How the crowd uses one term.

use super::seed::Candidate;
use super::tally::Tally;

#[derive(Clone, Copy)]
pub struct Echo {
    pub candidate: Candidate,
    pub first_weight: f32,
    pub tally: Tally,
    /// These two leave the loudest voice out, so that no tweet vouches for itself.
    pub say: f32,
    pub core_say: f32,
    /// The tweets outside the crowd that have the term, on the scale of the voices heard.
    pub elsewhere: f32,
    /// All the tweets that have it, on that scale, with the crowd's copies as one.
    pub uses: f32,
    /// The share of the fringe that has it.
    pub in_fringe: f32,
    /// The logarithm of how much commoner it is in the fringe than in the core.
    pub fringe_lift: f32,
    /// What it may be worth as a rival.
    pub rivalry: f32,
    /// It marks a story that resembles this one, so it may weigh against a text.
    pub is_rival: bool,
}

impl Echo {
    /// `heard` is the share of the crowd that the tally's voices stand for.
    pub fn new(candidate: Candidate, first_weight: f32, tally: Tally, total: Tally, heard: f32) -> Self {
        let elsewhere = (candidate.in_pool - tally.hits as f32) * heard;
        // A small pool, or one collected for this very story, lacks the term's other uses.
        let unseen = 2.0 + 1000.0 * candidate.expected;
        let core_say = tally.core_say.less_loudest();
        let in_core = (core_say + 0.4) / (total.core_say.total + 1.0);
        let fringe = tally.fringe.saturating_sub(1) as f32;
        let in_fringe = fringe / (total.fringe as f32 + 5.0);
        Self {
            candidate,
            first_weight,
            tally,
            say: tally.say.less_loudest(),
            core_say,
            elsewhere,
            uses: tally.voices as f32 + elsewhere + unseen,
            in_fringe,
            fringe_lift: ((in_fringe + 0.01) / (in_core + 0.01)).ln(),
            rivalry: fringe * ((fringe + 1.0) / (total.fringe as f32 + 5.0) / in_core).ln(),
            is_rival: false,
        }
    }

    /// The share of the tweets with this term that are on the story.
    pub fn precision(&self) -> f32 {
        self.say / self.uses
    }

    /// What a new term may be worth.
    pub fn promise(&self) -> f32 {
        self.say * (10.0 * self.precision()).ln_1p()
    }
}
