//! What the two stages achieve together.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Trial;
use super::examples::Example;
use crate::calibration::Scenario;
use crate::corpus::TweetKey;
use crate::matching::second_stage::{Chances, Judge, Means, Question, Round};
use crate::matching::verdict::Kind;

/// The verdicts on one case.
pub struct Outcome<'a> {
    trial: &'a Trial<'a>,
    /// For each of its examples, as a post of the stream and as a text that is sent to be scored.
    in_stream: Vec<Chances>,
    scored: Vec<Chances>,
    /// The posts that it finds on its story.
    found: FxHashSet<TweetKey>,
}

impl<'a> Outcome<'a> {
    /// `None` for a scenario that no figure is given for.
    pub fn of(trial: &'a Trial<'a>, means: Means) -> Option<Self> {
        use Scenario::{Cold, Events, InStream, Newsroom, NewsroomAlone, NewsroomTitle, Silent, Usual, Week};
        let scenario = trial.case.scenario;
        if !matches!(
            scenario,
            Usual
                | Cold
                | InStream
                | Week
                | Silent
                | Newsroom
                | NewsroomAlone
                | NewsroomTitle
                | Events
                | Scenario::EventsAbroad
                | Scenario::ForeignEvents
        ) {
            return None;
        }
        let stage = trial.stage(Round::FinalByMeaning, means);
        let judge = Judge::new(&trial.first, &stage, means);
        let verdicts = |question| {
            let posts =
                trial.examples.iter().filter_map(|example| Some((example.doc, example.post.clone()?)));
            let mut readings = judge.read(posts).into_iter();
            let verdict = |example: &Example| match example.post.as_ref().and_then(|_| readings.next()) {
                Some(reading) => judge.verdict(&reading, question),
                None => Chances::default(),
            };
            Vec::from_iter(trial.examples.iter().map(verdict))
        };
        if matches!(scenario, Usual | Cold) {
            return Some(Self {
                trial,
                in_stream: Vec::new(),
                scored: verdicts(Question::Score),
                found: FxHashSet::default(),
            });
        }
        let candidates =
            Vec::from_iter(trial.description.candidates(&trial.first, &trial.case.evidence.pool));
        let readings = judge.read(candidates.iter().cloned());
        let on_story = candidates
            .iter()
            .zip(readings)
            .filter(|(_, reading)| judge.verdict(reading, Question::Story).kind().is_some());
        let found = on_story.map(|((doc, _), _)| doc.key()).collect();
        Some(Self { trial, in_stream: verdicts(Question::Story), scored: Vec::new(), found })
    }

    fn examples(&self) -> &'a [Example<'a>] {
        &self.trial.examples
    }
}

/// Named figures, each the mean over articles and then over sets.
#[derive(Default)]
pub struct Report(BTreeMap<(String, String), BTreeMap<String, (f64, f64)>>);

impl Report {
    pub fn of(outcomes: &[Outcome]) -> Self {
        let mut report = Self::default();
        for outcome in outcomes {
            let case = outcome.trial.case;
            let is_sibling = |other: &&Outcome| {
                let other = other.trial.case;
                (other.set, other.scenario, other.story) == (case.set, case.scenario, case.story)
                    && (other.article.id == case.article.id
                        || case.story.is_some()
                            && case.scenario.has_rivals()
                            && case.context.published_at.is_some())
            };
            let siblings = Vec::from_iter(outcomes.iter().filter(is_sibling));
            let on_story = |example: &&Example| {
                siblings.iter().any(|sibling| sibling.found.contains(&example.doc.key()))
            };
            let listed = Vec::from_iter(outcome.examples().iter().filter(on_story));
            match case.scenario {
                Scenario::Usual | Scenario::Cold => report.add_scores(outcome),
                Scenario::Newsroom | Scenario::NewsroomAlone | Scenario::NewsroomTitle => {
                    report.add_own_news(outcome, &listed)
                }
                _ => report.add_counts(outcome, &listed),
            }
        }
        report.add_choices(outcomes);
        report
    }

    /// Each figure by its scenario and its name, with the value for each set, and their mean.
    pub fn figures(&self) -> impl Iterator<Item = (&str, &str, Vec<(&str, f64)>, f64)> {
        self.0.iter().map(|((scenario, name), sets)| {
            let sets =
                Vec::from_iter(sets.iter().map(|(set, (part, whole))| (set.as_str(), part / whole.max(1.0))));
            let mean = sets.iter().map(|(_, value)| value).sum::<f64>() / sets.len() as f64;
            (scenario.as_str(), name.as_str(), sets, mean)
        })
    }

    fn add(&mut self, outcome: &Outcome, name: &str, part: f64, whole: f64) {
        let case = outcome.trial.case;
        let sums = self
            .0
            .entry((format!("{:?}", case.scenario), name.into()))
            .or_default()
            .entry(case.set.into())
            .or_default();
        *sums = (sums.0 + part, sums.1 + whole);
    }

    fn add_share(&mut self, outcome: &Outcome, name: &str, part: usize, whole: usize) {
        self.add(outcome, name, if whole == 0 { 1.0 } else { part as f64 / whole as f64 }, 1.0);
    }

    fn add_scores(&mut self, outcome: &Outcome) {
        // By whether a post is judged, is on the story, and is accepted.
        let mut counts = [[[0.0; 2]; 2]; 2];
        for (example, chances) in outcome.examples().iter().zip(&outcome.scored) {
            counts[usize::from(example.is_judged)][usize::from(example.is_story)]
                [usize::from(chances.story >= 0.5)] += 1.0;
        }
        let [[unrelated, _], [[refused, accepted], [missed, found]]] = counts;
        self.add(
            outcome,
            "balanced accuracy, %",
            50.0 * (refused / (refused + accepted) + found / (found + missed)),
            1.0,
        );
        self.add(
            outcome,
            "false in 10,000",
            1e4 * unrelated[1] / outcome.trial.case.unrelated.len().max(1) as f64,
            1.0,
        );
    }

    fn add_counts(&mut self, outcome: &Outcome, listed: &[&Example]) {
        let case = outcome.trial.case;
        let right = listed.iter().filter(|example| example.is_story).count();
        let relevant = outcome.examples().iter().filter(|example| example.is_story).count();
        if case.scenario == Scenario::EventsAbroad {
            // Most events have only a few such posts.
            self.add(outcome, "recall", right as f64, relevant as f64);
        } else if relevant > 0 {
            self.add_share(outcome, "recall", right, relevant);
        }
        if case.scenario == Scenario::EventsAbroad {
            self.add(outcome, "precision", right as f64, listed.len() as f64);
        } else if matches!(case.scenario, Scenario::Week | Scenario::Events | Scenario::ForeignEvents) {
            self.add_share(outcome, "precision", right, listed.len());
        } else {
            let strays = listed.iter().filter(|example| !example.is_judged).count();
            self.add(outcome, "false in 100,000", 1e5 * strays as f64 / case.unrelated.len() as f64, 1.0);
        }
    }

    /// By distinct wordings.
    fn add_own_news(&mut self, outcome: &Outcome, listed: &[&Example]) {
        let wordings = |is_wanted: &dyn Fn(&Example, Chances) -> bool| {
            let wanted = outcome
                .examples()
                .iter()
                .zip(&outcome.in_stream)
                .filter(|(example, chances)| is_wanted(example, **chances));
            FxHashSet::from_iter(wanted.map(|(example, _)| example.wording))
        };
        let (own, story) =
            (wordings(&|example, _| example.is_own == Some(true)), wordings(&|example, _| example.is_story));
        let related = wordings(&|_, chances| chances.kind() == Some(Kind::Related));
        self.add(outcome, "strangers", related.difference(&story).count() as f64, related.len() as f64);
        if own.is_empty() {
            return self.add(outcome, "counted for a silent article", related.len() as f64, 1.0);
        }
        let (right, wider) = (
            related.intersection(&own).count(),
            FxHashSet::from_iter(listed.iter().map(|example| example.wording)),
        );
        self.add_share(outcome, "precision", right, related.len());
        self.add_share(outcome, "recall", right, own.len());
        self.add_share(outcome, "F1", 2 * right, related.len() + own.len());
        if let Some(kind) = &outcome.trial.case.article.kind {
            self.add_share(outcome, &format!("F1, {kind}"), 2 * right, related.len() + own.len());
        }
        self.add_share(
            outcome,
            "story F1",
            2 * wider.intersection(&story).count(),
            wider.len() + story.len(),
        );
    }

    /// Of the articles of one story, does the one that a post was judged for give it the highest `own`?
    fn add_choices(&mut self, outcomes: &[Outcome]) {
        let mut best = FxHashMap::<TweetKey, (f32, bool, &Outcome, usize)>::default();
        for outcome in outcomes.iter().filter(|outcome| outcome.trial.case.scenario == Scenario::Usual) {
            for (example, chances) in outcome.examples().iter().zip(&outcome.scored) {
                let has_siblings = outcome.trial.case.article.story.is_some();
                let Some(is_own) = example.is_own.filter(|_| has_siblings) else { continue };
                let best = best.entry(example.doc.key()).or_insert((chances.own, is_own, outcome, 0));
                *best = if chances.own > best.0 {
                    (chances.own, is_own, outcome, best.3 + 1)
                } else {
                    (best.0, best.1, best.2, best.3 + 1)
                };
            }
        }
        for (_, is_right, outcome, _) in best.into_values().filter(|&(.., articles)| articles > 1) {
            self.add(outcome, "the right article of a story first", f64::from(is_right), 1.0);
        }
    }
}
