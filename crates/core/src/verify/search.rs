//! The question put to the index, and its answer.

use super::agreement::Comparison;
use super::query::{Claim, Hit, Mode, Scored, Search, Verdict};

use super::{Index, headlines, hybrid};

impl Search {
    /// With the mode's own thresholds.
    pub fn new(mode: Mode, limit: usize) -> Self {
        let threshold = if mode == Mode::Hybrid { hybrid::THRESHOLD } else { headlines::BODY_THRESHOLD };
        Self { mode, limit, threshold, headline_threshold: headlines::HEADLINE_THRESHOLD }
    }
}

/// A claim is compared in detail with at least this many of the closest articles, so that `limit` changes no verdict.
const COMPARED: usize = 20;

impl Index {
    /// Those that cover it, then the near misses, then the rest, each with the closest first.
    pub fn search(&self, claim: &Claim, search: &Search) -> Vec<Hit> {
        let mut scored = match search.mode {
            Mode::Hybrid => hybrid::score(self, claim),
            Mode::Keywords | Mode::Hashtags | Mode::Both => headlines::score(self, claim, search),
        };
        if claim.is_only_an_address() {
            scored = claim.links.iter().map(|&key| Scored::certain(key, false)).collect();
        }
        // A claim that cites an article is close to it, and may still misreport it.
        let cited =
            scored.iter_mut().filter(|found| found.likeness.is_some() && claim.links.contains(&found.key));
        cited.for_each(|found| found.score = 1.0);
        let order = |a: &Scored, b: &Scored| {
            b.score.total_cmp(&a.score).then(b.closeness.total_cmp(&a.closeness)).then(a.key.cmp(&b.key))
        };
        let kept = search.limit.max(COMPARED);
        if scored.len() > kept {
            scored.select_nth_unstable_by(kept, order);
            scored.truncate(kept);
        }
        scored.sort_unstable_by(order);
        let mut hits = Vec::from_iter(scored.iter().map(|found| self.hit(claim, search, found)));
        hits.sort_by_key(|hit| hit.verdict);
        hits.truncate(search.limit);
        hits
    }

    fn hit(&self, claim: &Claim, search: &Search, found: &Scored) -> Hit {
        let &Scored { key, score, used_encoder, .. } = found;
        let hit = Hit { key, score, verdict: Verdict::Covered, differs: None, used_encoder };
        if score < search.threshold {
            return Hit { verdict: Verdict::NotCovered, ..hit };
        }
        let Some((likeness, document)) =
            found.likeness.zip(self.document(key)).filter(|_| claim.is_statement())
        else {
            return hit;
        };
        let comparison = Comparison::of(claim, document);
        match score.min(hybrid::agreement(comparison.inputs(likeness), used_encoder)) {
            score if score >= search.threshold => Hit { score, ..hit },
            // Only its address made it close.
            score if found.closeness < 0.0 && claim.links.contains(&key) => {
                Hit { score, verdict: Verdict::NotCovered, ..hit }
            }
            score => {
                Hit { score, verdict: Verdict::NearMiss, differs: Some(comparison.differences()), ..hit }
            }
        }
    }
}
