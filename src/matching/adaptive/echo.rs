//! How the crowd uses one term.

use super::seed::Candidate;

/// The voice of this rank, by score, has half a say in the core.
const CORE_RANK: f32 = 30.0;

/// The loudest voice is left out of `say` and `core_say`, so that no tweet vouches for itself.
#[derive(Debug, Clone, Copy)]
pub struct Echo {
    pub candidate: Candidate,
    pub first_weight: f32,
    pub say: f32,
    pub core_say: f32,
    /// With the loudest voice.
    pub whole_say: f32,
    /// The tweets outside the crowd that have the term, on the scale of the voices heard.
    pub elsewhere: f32,
    /// All the tweets that have it, on that scale, with the crowd's copies as one.
    pub uses: f32,
    /// The share of the fringe that has it.
    pub in_fringe: f32,
    /// The logarithm of how much commoner it is in the fringe than in the core.
    pub fringe_lift: f32,
    /// It marks a story that resembles this one, so it may weigh against a text.
    pub is_rival: bool,
    pub rivalry: f32,
    /// How many of its voices would seem on the story without it, and without their heaviest other term too.
    pub support: f32,
    pub far_support: f32,
    pub voices: f32,
}

impl Echo {
    /// `heard` is the share of the crowd that the tally's voices stand for.
    pub fn new(candidate: Candidate, first_weight: f32, tally: Tally, total: Tally, heard: f32) -> Self {
        let elsewhere = (candidate.in_pool - tally.hits as f32) * heard;
        // A small pool, or one collected for this very story, lacks the term's other uses.
        let unseen = 2.0 + 1000.0 * candidate.expected;
        let core_say = tally.core_say.total - tally.core_say.loudest;
        let in_core = (core_say + 0.4) / (total.core_say.total + 1.0);
        let fringe = tally.fringe.saturating_sub(1) as f32;
        let in_fringe = fringe / (total.fringe as f32 + 5.0);
        Self {
            candidate,
            first_weight,
            say: tally.say.total - tally.say.loudest,
            core_say,
            whole_say: tally.say.total,
            elsewhere,
            uses: tally.voices as f32 + elsewhere + unseen,
            in_fringe,
            fringe_lift: ((in_fringe + 0.01) / (in_core + 0.01)).ln(),
            is_rival: false,
            support: tally.support,
            far_support: tally.far_support,
            voices: tally.voices as f32,
            rivalry: fringe * ((fringe + 1.0) / (total.fringe as f32 + 5.0) / in_core).ln(),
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

    /// What it may be worth as a rival.
    pub fn rivalry(&self) -> f32 {
        self.rivalry
    }
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub say: Say,
    pub core_say: Say,
    pub voices: u32,
    pub support: f32,
    pub far_support: f32,
    /// The voices of the fringe.
    pub fringe: u32,
    /// The crowd's tweets, copies included.
    pub hits: u32,
}

impl Tally {
    pub fn hear(&mut self, say: f32, rank: usize) {
        self.say.add(say);
        self.core_say.add(say / (1.0 + (rank as f32 / CORE_RANK).powi(2)));
        self.voices += 1;
    }
}

#[derive(Clone, Copy, Default)]
pub struct Say {
    pub total: f32,
    loudest: f32,
}

impl Say {
    fn add(&mut self, say: f32) {
        self.total += say;
        self.loudest = self.loudest.max(say);
    }
}
