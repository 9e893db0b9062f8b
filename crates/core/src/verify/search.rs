//! The question put to the index, and its answer.

use super::query::{Claim, Hit, Mode, Scored, Search};

use super::{Index, headlines, hybrid};

impl Search {
    /// With the mode's own thresholds.
    pub fn new(mode: Mode, limit: usize) -> Self {
        let threshold = if mode == Mode::Hybrid { hybrid::THRESHOLD } else { headlines::BODY_THRESHOLD };
        Self { mode, limit, threshold, headline_threshold: headlines::HEADLINE_THRESHOLD }
    }
}

impl Index {
    /// The closest articles, best first.
    pub fn search(&self, claim: &Claim, search: &Search) -> Vec<Hit> {
        let mut scored = match search.mode {
            Mode::Hybrid => hybrid::score(self, claim),
            Mode::Keywords | Mode::Hashtags | Mode::Both => headlines::score(self, claim, search),
        };
        let order = |a: &Scored, b: &Scored| {
            b.score.total_cmp(&a.score).then(b.closeness.total_cmp(&a.closeness)).then(a.key.cmp(&b.key))
        };
        if scored.len() > search.limit {
            scored.select_nth_unstable_by(search.limit, order);
            scored.truncate(search.limit);
        }
        scored.sort_unstable_by(order);
        let hit = |Scored { key, score, used_encoder, .. }| Hit {
            key,
            score,
            covers: score >= search.threshold,
            used_encoder,
        };
        scored.into_iter().map(hit).collect()
    }
}
