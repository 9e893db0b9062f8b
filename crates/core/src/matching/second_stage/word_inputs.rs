//! The inputs that follow from a post's words and time. Each is scaled to lie near -2..2.

use super::description::{Description, Post};
use super::glossary::{Entry, Place};
use super::names::Name;
use super::rivals::Rival;
use super::{hours, log_odds};
use crate::matching::Matcher;
use crate::matching::features::features;
use crate::text::Term;

features! {
    pub struct WordInputs {
        constant: f32,
        /// The first stage's log-odds, how far they pass its count threshold, and that threshold.
        first_stage: f32,
        first_stage_margin: f32,
        first_stage_doubt: f32,
        /// The weight that it gives the post's terms other than names.
        first_stage_news: f32,
        /// The article has leading names, and the post none of them.
        is_unnamed: f32,
        /// The share of the main name that the post has.
        subject: f32,
        /// The same for the title's names together, for the one that it has least of, and for the body's.
        title_names: f32,
        least_title_name: f32,
        other_names: f32,
        has_names: f32,
        by_other_name: f32,
        is_translated: f32,
        /// The news is the title less its names.
        news_share: f32,
        news: f32,

        /// The article's terms that are no names, and not usual with its subject either. A post with none tells nothing.
        fresh: f32,
        lacks_fresh: f32,
        numbers: f32,
        lead: f32,
        lead_names: f32,
        body: f32,
        /// The share of the post that the article has too.
        explained: f32,
        /// The post's rare terms that the article lacks, which are often other subjects.
        foreign_names: f32,
        length: f32,
        /// The post's places that the article has, and its others.
        shared_places: f32,
        other_places: f32,
        /// The title names a place, and the post only others: the same kind of event, somewhere else.
        is_elsewhere: f32,
        /// The title names a place, and the post none.
        is_nowhere: f32,
        in_linking: f32,
        news_burst: f32,
        lead_burst: f32,
        body_burst: f32,
        foreign_burst: f32,
        /// The greatest burst among the post's terms that the article has, and among those that it lacks.
        greatest_burst: f32,
        greatest_foreign_burst: f32,
        /// How much of the article's news the subject's talk has taken up. The same for each post, as the next two are.
        news_taken_up: f32,
        subject_posts: f32,
        surge: f32,
        is_timed: f32,
        hours_before: f32,
        hours_after: f32,
        /// Against the article of the same story that explains the post best: what only that one explains, and only this.
        has_sibling: f32,
        sibling_better: f32,
        sibling_worse: f32,
        sibling_earlier: f32,
        /// How much of its summary the sibling shares, and how much better it explains the post as far as it does not.
        sibling_overlap: f32,
        other_news_better: f32,
        /// By how much an article of another story explains it better.
        stranger_better: f32,
        /// The post's terms that are in that one's summary, and nowhere in this article.
        stranger_only: f32,
    }
}

impl Description {
    pub fn word_inputs(&self, first: &Matcher, post: &Post) -> WordInputs {
        let (odds, doubt) = (log_odds(first.model.score(&post.terms)), log_odds(first.count_threshold));
        let mut inputs = WordInputs {
            constant: 1.0,
            first_stage: odds / 4.0,
            first_stage_margin: (odds - doubt).clamp(-2.0, 2.0) / 2.0,
            first_stage_doubt: doubt / 3.0,
            is_translated: 2.0 * f32::from(post.is_translated),
            shared_places: 1.5 * f32::from(post.shared_places).ln_1p(),
            other_places: 2.0 * f32::from(post.other_places).ln_1p(),
            is_elsewhere: 3.0 * f32::from(self.has_place && post.shared_places == 0 && post.other_places > 0),
            is_nowhere: 2.0 * f32::from(self.has_place && post.shared_places + post.other_places == 0),
            by_other_name: f32::from(post.uses_other_name),
            length: (post.terms.len() as f32 / 9.0).max(0.1).ln(),
            subject_posts: self.bursts.posts.min(100.0).ln_1p() / 2.0 - 1.0,
            news_taken_up: 4.0 * self.news_taken_up,
            surge: self.bursts.surge / 2.0,
            ..WordInputs::default()
        };
        self.add_names(post, &mut inputs);
        self.add_terms(post, &mut inputs);
        if post.has_rivals {
            self.add_rivals(post, &mut inputs);
        }
        let news = Vec::from_iter(post.terms.iter().copied().filter(|&term| !self.subject.has(term)));
        inputs.first_stage_news = first.model.profile.sum(&news).max(0.0).sqrt() - 1.0;
        inputs.is_unnamed =
            2.0 * (inputs.has_names - f32::from(self.subject.first_named_in(&post.terms).is_some()));
        if let Some(hours) = hours(self.published_at, post.time) {
            inputs.is_timed = 1.0;
            inputs.hours_before = (-hours).clamp(0.0, 48.0).ln_1p() / 1.5;
            inputs.hours_after = (hours / 3.0).clamp(0.0, 56.0).ln_1p() / 2.0;
        }
        inputs
    }

    fn add_names(&self, post: &Post, inputs: &mut WordInputs) {
        let share = |name: &Name| {
            if !name.terms.iter().any(|term| post.terms.contains(term)) {
                return 0.0;
            }
            let entries = || name.terms.iter().filter_map(|&term| self.glossary.get(term));
            let found: f32 =
                entries().filter(|entry| post.terms.contains(&entry.term)).map(Entry::weight).sum();
            found / entries().map(Entry::weight).sum::<f32>().max(f32::EPSILON)
        };
        let Some((subject, others)) = self.subject.names.split_first() else { return };
        let of_title = Vec::from_iter(self.subject.names.iter().filter(|name| name.in_title).map(share));
        inputs.has_names = 1.0;
        inputs.subject = 2.0 * share(subject) - 1.0;
        if !of_title.is_empty() {
            inputs.title_names = 2.0 * of_title.iter().sum::<f32>() / of_title.len() as f32 - 1.0;
            inputs.least_title_name = 2.0 * of_title.iter().copied().fold(1.0, f32::min) - 1.0;
        }
        inputs.other_names = others.iter().filter(|name| !name.in_title).map(share).sum::<f32>().sqrt();
    }

    fn add_terms(&self, post: &Post, inputs: &mut WordInputs) {
        let (mut known, mut foreign) = (0.0, 0.0);
        for (&term, &rarity) in post.terms.iter().zip(&post.rarities) {
            let rise = self.bursts.get(term).rise;
            let entry = self.glossary.get(term);
            inputs.in_linking +=
                entry.map_or(0.0, |entry| entry.rarity * f32::from(entry.in_linking) / 100.0);
            let Some(entry) = entry.filter(|entry| entry.place != Place::Links) else {
                foreign += rarity;
                inputs.foreign_names += f32::from(rarity > 1.0);
                inputs.foreign_burst += rise;
                inputs.greatest_foreign_burst = inputs.greatest_foreign_burst.max(rise / 2.0);
                continue;
            };
            known += entry.rarity;
            inputs.numbers += f32::from(entry.is_number) * entry.rarity;
            let (mass, burst) = match entry.place {
                _ if self.subject.has(term) => continue,
                Place::Title => (&mut inputs.news, &mut inputs.news_burst),
                Place::Lead if entry.is_name => (&mut inputs.lead_names, &mut inputs.lead_burst),
                Place::Lead => (&mut inputs.lead, &mut inputs.lead_burst),
                Place::Body | Place::Links => (&mut inputs.body, &mut inputs.body_burst),
            };
            *mass += entry.weight();
            if !(entry.is_name || self.bursts.is_usual(term)) {
                inputs.fresh += entry.weight();
            }
            *burst += rise;
            inputs.greatest_burst = inputs.greatest_burst.max(rise / 2.0);
        }
        inputs.news_share = 2.0 * (inputs.news / self.news).sqrt();
        inputs.lacks_fresh = 2.0 * (-2.0 * inputs.fresh).exp();
        inputs.fresh = inputs.fresh.ln_1p();
        inputs.explained = 4.0 * known / (known + foreign + 0.1) - 2.0;
        let WordInputs { news, lead, lead_names, body, foreign_names, in_linking, .. } = inputs;
        [news, lead, lead_names, body, foreign_names, in_linking]
            .into_iter()
            .for_each(|sum| *sum = sum.ln_1p());
        let WordInputs { news_burst, lead_burst, body_burst, foreign_burst, .. } = inputs;
        [news_burst, lead_burst, body_burst, foreign_burst]
            .into_iter()
            .for_each(|sum| *sum = (*sum / 2.0).ln_1p());
    }

    fn add_rivals(&self, post: &Post, inputs: &mut WordInputs) {
        let [sibling, stranger] = self.best_rivals(post, [Rival::is_sibling, Rival::may_be_stranger]);
        if let Some(Contest { rival, better, worse }) = sibling {
            let (earlier, overlap) =
                (hours(self.rivals[rival].published_at, self.published_at), self.overlaps[rival]);
            inputs.has_sibling = 1.0;
            inputs.sibling_better = 2.0 * better.ln_1p();
            inputs.sibling_worse = 2.0 * worse.ln_1p();
            inputs.sibling_earlier = (earlier.unwrap_or_default() / 6.0).tanh();
            inputs.sibling_overlap = 6.0 * (overlap - 0.3);
            inputs.other_news_better = 4.0 * (0.6 - overlap).max(0.0) * (better.ln_1p() - worse.ln_1p());
        }
        if let Some(Contest { rival, better, worse }) = stranger {
            let is_unknown =
                |term: Term| self.rivals[rival].summary.has(term) && self.glossary.get(term).is_none();
            let unknown = post.terms.iter().zip(&post.rarities).filter(|(term, _)| is_unknown(**term));
            inputs.stranger_better = 3.0 * (better - worse).max(0.0).ln_1p();
            inputs.stranger_only = 3.0 * unknown.map(|(_, rarity)| rarity).sum::<f32>().ln_1p();
        }
    }

    /// Of the rivals of each kind, the one that explains the post best.
    pub(super) fn best_rivals<const KINDS: usize>(
        &self,
        post: &Post,
        kinds: [fn(&Rival) -> bool; KINDS],
    ) -> [Option<Contest>; KINDS] {
        let (mut best, own) =
            ([None; KINDS], Vec::from_iter(post.terms.iter().map(|&term| self.summary.weight(term))));
        for (at, rival) in self.rivals.iter().enumerate().filter(|(_, rival)| rival.competes_at(post.time)) {
            let (better, worse) = rival.summary.against(&own, &post.terms, &post.rarities);
            for (best, is_wanted) in best.iter_mut().zip(kinds) {
                if is_wanted(rival)
                    && best.is_none_or(|best: Contest| better - worse >= best.better - best.worse)
                {
                    *best = Some(Contest { rival: at, better, worse });
                }
            }
        }
        best
    }
}

/// By how much the rival at a position explains a post better than the article does, and by how much worse.
#[derive(Clone, Copy)]
pub struct Contest {
    pub rival: usize,
    pub better: f32,
    pub worse: f32,
}
