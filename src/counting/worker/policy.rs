//! When to refit.
//!
//! A matcher is refitted when its evidence has changed by a fixed ratio, so the work over an article's life is
//! linear in its tweets, and one more tweet refits nothing. While a feed runs through its window the ratios are wide,
//! since a last fit follows when the feed has passed it.

use newsecho_core::matching::second_stage::{Meanings, history_of};

use super::delta::Delta;
use super::tracking::Tracked;
use crate::counting::models::Models;
use crate::tweets::sql::Removals;

/// By what share of its size at the last fit each must change.
struct Ratios {
    pool: f32,
    history: f32,
    /// For the tweets that count, and for those whose words promise to.
    evidence: f32,
    /// Evidence of up to this many tweets is no change.
    slack: f32,
}

const FINE: Ratios = Ratios { pool: 0.03, history: 0.1, evidence: 0.1, slack: 0.1 };
/// A story's first tweets teach the most: a slack of two cost a tenth of the F1 on its first day.
const STREAMING: Ratios = Ratios { pool: 3.0, history: 1.0, evidence: 0.3, slack: 0.1 };
const DOUBLING: Ratios = Ratios { pool: 1.0, history: f32::INFINITY, evidence: 1.0, slack: 2.0 };

/// A window with fewer tweets is quick to fit again.
const SMALL_POOL: usize = 2000;

/// A step with this many tweets is an upload, whose sender waits for the result.
const FEED_STEP: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    None,
    /// Once no bulk upload is running.
    Due,
    Urgent,
}

impl Models {
    /// Whether the tweets have passed its window. One that waits for an encoder stays open, to be found when that comes.
    pub fn can_close(&self, delta: &Delta) -> bool {
        let window = self.criteria.window;
        window.to.is_some_and(|to| to <= delta.clock)
            && window.from < window.to
            && !self.second_stage.as_ref().is_some_and(|stage| stage.awaits_multilingual())
    }

    pub fn is_streaming(&self, delta: &Delta, pool_size: usize) -> bool {
        self.criteria.window.to > Some(delta.clock) && pool_size >= SMALL_POOL && delta.written < FEED_STEP
    }
}

impl Tracked {
    /// Raises `need` to what the tweets and the encoder call for.
    pub fn assess(&mut self, delta: &Delta, meanings: Option<&Meanings>) {
        let stage = meanings.zip(self.models.second_stage.as_ref());
        if stage.is_some_and(|(meanings, stage)| stage.would_gain_from(meanings)) {
            self.need = Need::Urgent;
        }
        if self.assessed_at.replace(delta.corpus.version) != Some(delta.corpus.version) {
            self.need = self.need.max(self.need_by_tweets(delta));
        }
    }

    fn need_by_tweets(&self, delta: &Delta) -> Need {
        let (models, corpus, window) = (&self.models, &delta.corpus, self.models.criteria.window);
        // A window that loses tweets to expiry holds no new evidence.
        let Removals { expired_from, expired_through, .. } = delta.removals;
        let is_expiring = expired_through.is_some_and(|through| window.from <= Some(through))
            && window.to.is_none_or(|to| Some(to) > expired_from);
        let has_other_window = || models.window.period(|| models.criteria.linked_at(corpus)) != window;
        let pool_size = corpus.pool_size(window).max(if is_expiring { models.pool_size } else { 0 });
        let history_size = history_of(corpus, window).len().max(models.history_size);
        let has_moved = |ratios: &Ratios| {
            let moved = |then: usize, now: usize, ratio: f32| now.abs_diff(then) as f32 > ratio * then as f32;
            let counted = (self.state.counted as usize).abs_diff(models.total) as f32;
            counted > ratios.slack.max(ratios.evidence * models.total as f32)
                || self.promise > ratios.slack.max(ratios.evidence * models.promise)
                || moved(models.pool_size, pool_size, ratios.pool)
                || moved(models.history_size, history_size, ratios.history)
        };
        let is_streaming = models.is_streaming(delta, pool_size);
        let is_due = has_moved(if is_streaming { &STREAMING } else { &FINE })
            || (!self.state.is_closed && models.can_close(delta))
            || (!(is_expiring && window.from.is_some()) && has_other_window());
        match (is_due, has_moved(&DOUBLING)) {
            (true, true) => Need::Urgent,
            (true, false) => Need::Due,
            (false, _) => Need::None,
        }
    }
}
