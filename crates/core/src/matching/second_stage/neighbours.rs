//! What the draft verdicts on all of an article's candidates say about one more: those near it in words and in time.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::description::{Description, Post};
use super::glossary::Place;
use super::word_inputs::WordInputs;
use super::{Chances, hours, log_odds};
use crate::audience::heaviest;
use crate::matching::features::features;
use crate::text::Term;

const MOST_TERMS: usize = 120;

/// Posts this many hours apart count about a third as much for each other.
const NEAR_HOURS: f32 = 3.0;

/// Hours are counted in pairs.
const STEP_HOURS: f32 = 2.0;

features! {
    pub struct NeighbourInputs {
        bias: f32,
        draft_story: f32,
        draft_own: f32,
        /// These repeat some word inputs, which say how far a post's neighbours can be trusted.
        first_stage_margin_again: f32,
        is_timed_again: f32,
        lacks_fresh_again: f32,
        is_unnamed_again: f32,
        stranger_better_again: f32,
        stranger_only_again: f32,
        other_news_better_again: f32,
        is_translated_again: f32,
        is_elsewhere_again: f32,
        /// The mean and the greatest, over the post's terms, of the share of the other posts with the term that are so.
        terms_story: f32,
        terms_own: f32,
        best_term_story: f32,
        best_term_own: f32,
        /// The title's terms that the story's posts seldom use, which set an angle apart: those that it has, and the names that it lacks.
        angle_terms: f32,
        lacks_angle_name: f32,
        /// The log-odds of the posts near it in time.
        time_story: f32,
        time_own: f32,
        /// From here on they are the same for each post. The log-odds of the three surest candidates.
        surest_story: f32,
        surest_own: f32,
        /// About how many candidates are so.
        size_story: f32,
        size_own: f32,
        /// Of the story's posts, the share that came hours before the article. High for a side angle.
        head_start: f32,
    }
}

/// A candidate with the chances that it has so far.
pub struct Judged<'a> {
    pub post: &'a Post,
    pub chances: Chances,
    /// How many candidates it stands for.
    pub weight: f32,
}

/// Some posts, and about how many of them are on the story and on the article's own news.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Tally {
    posts: f32,
    story: f32,
    own: f32,
}

impl Tally {
    fn add(&mut self, posts: f32, chances: Chances) {
        self.posts += posts;
        self.story += posts * chances.story;
        self.own += posts * chances.own;
    }

    /// The post itself is among them, or a copy of it is. It must not vouch for itself.
    fn without(self, post: Chances) -> Self {
        let less = |sum: f32, part: f32| (sum - part).max(0.0);
        Self {
            posts: less(self.posts, 1.0),
            story: less(self.story, post.story),
            own: less(self.own, post.own),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Neighbours {
    /// Both ascending.
    by_term: Vec<(Term, Tally)>,
    by_step: Vec<(i32, Tally)>,
    all: Tally,
    surest: Chances,
    head_start: f32,
}

impl Neighbours {
    pub fn of(description: &Description, drafts: &[Judged]) -> Self {
        let (mut by_term, mut by_step) = (FxHashMap::<Term, Tally>::default(), BTreeMap::<i32, Tally>::new());
        let (mut all, mut early) = (Tally::default(), 0.0);
        for &Judged { post, chances, weight } in drafts {
            all.add(weight, chances);
            post.terms.iter().for_each(|&term| by_term.entry(term).or_default().add(weight, chances));
            if let Some(hours) = hours(description.published_at, post.time) {
                by_step.entry((hours / STEP_HOURS).floor() as i32).or_default().add(weight, chances);
                early += f32::from(hours < -NEAR_HOURS) * weight * chances.story;
            }
        }
        let telling = by_term.iter().filter(|(_, tally)| tally.posts > 1.0 && tally.story > 0.2);
        let kept = heaviest(telling.map(|(&term, tally)| (term, tally.story)), MOST_TERMS);
        let mut kept = Vec::from_iter(kept.into_iter().map(|(term, _)| (term, by_term[&term])));
        kept.sort_unstable_by_key(|&(term, _)| term);
        let surest = |chance: fn(Chances) -> f32| {
            let top = heaviest(drafts.iter().map(|draft| chance(draft.chances)).enumerate(), 3);
            top.iter().map(|(_, chance)| chance).sum::<f32>() / 3.0
        };
        Self {
            by_term: kept,
            by_step: by_step.into_iter().collect(),
            all,
            surest: Chances { story: surest(|chances| chances.story), own: surest(|chances| chances.own) },
            head_start: early / (all.story + 1.0),
        }
    }

    pub fn inputs(
        &self,
        description: &Description,
        post: &Post,
        words: &WordInputs,
        draft: Chances,
    ) -> NeighbourInputs {
        let mut inputs = NeighbourInputs {
            bias: 1.0,
            draft_story: log_odds(draft.story) / 4.0,
            draft_own: log_odds(draft.own) / 4.0,
            first_stage_margin_again: words.first_stage_margin,
            lacks_fresh_again: words.lacks_fresh,
            is_timed_again: words.is_timed,
            is_unnamed_again: words.is_unnamed,
            stranger_better_again: words.stranger_better,
            stranger_only_again: words.stranger_only,
            other_news_better_again: words.other_news_better,
            is_elsewhere_again: words.is_elsewhere,
            is_translated_again: words.is_translated,
            surest_story: log_odds(self.surest.story) / 4.0,
            surest_own: log_odds(self.surest.own) / 4.0,
            size_story: self.all.story.min(100.0).ln_1p() / 2.0 - 1.0,
            size_own: self.all.own.min(100.0).ln_1p() / 2.0 - 1.0,
            head_start: 3.0 * self.head_start.sqrt(),
            ..NeighbourInputs::default()
        };
        let share = |term: Term| self.tally(term).map_or(0.0, |tally| tally.story / (self.all.story + 1.0));
        let unusual = |term: Term| (1.0 - share(term)).powi(4);
        let lacking = description
            .subject
            .names
            .iter()
            .filter(|name| name.in_title && !name.terms.iter().any(|term| post.terms.contains(term)));
        inputs.lacks_angle_name =
            2.0 * lacking.flat_map(|name| &name.terms).map(|&term| unusual(term)).fold(0.0, f32::max);
        let of_title = post
            .terms
            .iter()
            .filter_map(|&term| description.glossary.get(term))
            .filter(|entry| entry.place == Place::Title);
        inputs.angle_terms = of_title.map(|entry| entry.weight() * unusual(entry.term)).sum::<f32>().ln_1p();
        let each = 3.0 / (post.terms.len() as f32 + 1.0);
        for term in &post.terms {
            let Some(Tally { posts, story, own }) = self.tally(*term).map(|tally| tally.without(draft))
            else {
                continue;
            };
            let (story, own) = (story / (posts + 1.5), own / (posts + 1.5));
            inputs.terms_story += each * story;
            inputs.terms_own += each * own;
            inputs.best_term_story = inputs.best_term_story.max(2.0 * story);
            inputs.best_term_own = inputs.best_term_own.max(2.0 * own);
        }
        if let Some(hours) = hours(description.published_at, post.time) {
            let Tally { posts, story, own } = self.near(hours).without(draft);
            let odds = |part: f32| ((part + 0.05) / ((posts - part).max(0.0) + 0.5)).ln() / 3.0 + 0.5;
            (inputs.time_story, inputs.time_own) = (odds(story), odds(own));
        }
        inputs
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.by_term.iter().map(|entry| entry.0)
    }

    fn tally(&self, term: Term) -> Option<Tally> {
        self.by_term.binary_search_by_key(&term, |entry| entry.0).ok().map(|at| self.by_term[at].1)
    }

    fn near(&self, hours: f32) -> Tally {
        let distance = |step: i32| (step as f32 + 0.5) * STEP_HOURS - hours;
        let first = self.by_step.partition_point(|&(step, _)| distance(step) < -4.0 * NEAR_HOURS);
        let mut near = Tally::default();
        for &(step, tally) in
            self.by_step[first..].iter().take_while(|(step, _)| distance(*step) < 4.0 * NEAR_HOURS)
        {
            let nearness = (-(distance(step).abs() - STEP_HOURS / 2.0).max(0.0) / NEAR_HOURS).exp();
            near.posts += nearness * tally.posts;
            near.story += nearness * tally.story;
            near.own += nearness * tally.own;
        }
        near
    }
}
