//! How the feedback set uses one term.

use super::candidate::Candidate;
use super::term_counts::TermCounts;

#[derive(Clone, Copy)]
pub struct TermFeedback {
    pub candidate: Candidate,
    pub first_weight: f32,
    pub counts: TermCounts,
    /// These two leave out the most relevant tweet that has the term, so that no tweet vouches for itself.
    pub relevance: f32,
    pub top_relevance: f32,
    /// The tweets outside the feedback set that have the term, scaled down as the sample is.
    pub elsewhere: f32,
    /// All the tweets that have it, on that scale, with copies in the feedback set counted once.
    pub uses: f32,
    /// The share of the near misses that have it.
    pub in_near_misses: f32,
    /// The logarithm of how much commoner it is among the near misses than among the top tweets.
    pub near_miss_lift: f32,
    /// What it may be worth as a rival.
    pub rivalry: f32,
    /// It labels a story that resembles this one, so it may weigh against a text.
    pub is_rival: bool,
}

impl TermFeedback {
    /// `sampled_share` is the share of the feedback set that was counted.
    pub fn new(
        candidate: Candidate,
        first_weight: f32,
        counts: TermCounts,
        total: TermCounts,
        sampled_share: f32,
    ) -> Self {
        let elsewhere = (candidate.in_pool - counts.hits as f32) * sampled_share;
        // A small pool, or one collected for this very story, lacks the term's other uses.
        let unseen = 2.0 + 1000.0 * candidate.expected;
        let top_relevance = counts.top_relevance.without_greatest();
        let in_top = (top_relevance + 0.4) / (total.top_relevance.total + 1.0);
        let near_misses = counts.near_misses.saturating_sub(1) as f32;
        let in_near_misses = near_misses / (total.near_misses as f32 + 5.0);
        Self {
            candidate,
            first_weight,
            counts,
            relevance: counts.relevance.without_greatest(),
            top_relevance,
            elsewhere,
            uses: counts.tweets as f32 + elsewhere + unseen,
            in_near_misses,
            near_miss_lift: ((in_near_misses + 0.01) / (in_top + 0.01)).ln(),
            rivalry: near_misses * ((near_misses + 1.0) / (total.near_misses as f32 + 5.0) / in_top).ln(),
            is_rival: false,
        }
    }

    /// The share of the tweets with this term that are on the story.
    pub fn precision(&self) -> f32 {
        self.relevance / self.uses
    }

    /// What a new term may be worth.
    pub fn promise(&self) -> f32 {
        self.relevance * (10.0 * self.precision()).ln_1p()
    }
}
