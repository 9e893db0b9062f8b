//! The rows of inputs that a round is fitted on, each with its answers and their weights.

use rustc_hash::FxHashSet;

use super::Trial;
use super::examples::Example;
use crate::calibration::Scenario;
use crate::matching::second_stage::{Judge, Means, Question, Round};

/// An article weighs as its posts on the story do, plus this many. So a small story still counts.
const SMALL_STORY: f32 = 10.0;

/// Where no article has a sibling, every post on the story is taken for its own news, which teaches little.
const LONE_WEIGHT: f32 = 0.05;

/// Of each case, about this many posts of each grade are fitted on.
const MOST_ROWS: usize = 150;

pub struct Row {
    pub inputs: Vec<f32>,
    /// For each question: the right answer, and the row's weight.
    pub answers: [(bool, f32); 3],
}

pub fn of(trial: &Trial, round: Round, means: Means) -> Vec<Row> {
    let (case, mut seen) = (trial.case, FxHashSet::default());
    let mut distinct = Vec::from_iter(trial.examples.iter().filter(|example| seen.insert(example.wording)));
    let count = |is_counted: &dyn Fn(&Example) -> bool| {
        distinct.iter().filter(|example| is_counted(example)).count() as f32
    };
    let on_story = count(&|example| example.is_judged && example.is_story);
    let judged_off_story = count(&|example| example.is_judged && !example.is_story);
    let (own, candidates) =
        (count(&|example| example.is_own == Some(true)), count(&|example| example.post.is_some()));
    let has_other_news =
        count(&|example| example.is_own == Some(false)) > 0.0 || case.scenario != Scenario::Usual;
    let weights = |example: &Example| {
        let (story, score) = match (example.is_judged, example.is_story) {
            (true, true) if case.scenario == Scenario::Bare => (1.0, 1.0 / (SMALL_STORY + on_story)),
            (true, true) => (1.0, case.scenario.miss_cost() / on_story),
            (true, false) => (1.0, 1.0 / judged_off_story),
            (false, true) => (0.0, 0.0),
            (false, false) if case.scenario == Scenario::Bare => (1.0, 2.0 / (SMALL_STORY + candidates)),
            (false, false) => {
                (case.scenario.stranger_weight(), case.scenario.false_match_cost(case.evidence.language))
            }
        };
        let is_known = f32::from(example.is_own.is_some()) * if has_other_news { 1.0 } else { LONE_WEIGHT };
        [story / (SMALL_STORY + on_story), is_known / (SMALL_STORY + own), score]
    };

    distinct.retain(|example| example.post.is_some());
    // The least likely of each grade are many and teach little, so fewer of them stand for the rest.
    distinct.sort_by_cached_key(|example| {
        let likelihood = if example.is_story { 0 } else { trial.first.score(example.doc).to_bits() };
        (
            example.is_story,
            example.is_own,
            example.is_judged,
            std::cmp::Reverse(likelihood),
            example.doc.key(),
        )
    });
    let mut drawn = Vec::new();
    for grade in
        distinct.chunk_by(|a, b| (a.is_story, a.is_own, a.is_judged) == (b.is_story, b.is_own, b.is_judged))
    {
        let (hardest, rest) =
            grade.split_at(if grade[0].is_story { 0 } else { grade.len().min(MOST_ROWS / 2) });
        let stride = rest.len().div_ceil(MOST_ROWS).max(1);
        drawn.extend(hardest.iter().map(|&example| (example, 1.0)));
        drawn.extend(rest.iter().step_by(stride).map(|&example| (example, stride as f32)));
    }

    let stage = trial.stage(round, means);
    let judge = Judge::new(&trial.first, &stage, means);
    let posts = drawn.iter().filter_map(|(example, _)| Some((example.doc, example.post.clone()?)));
    let readings = match round {
        Round::DraftByWords | Round::DraftByMeaning => judge.drafts(posts),
        Round::FinalByWords | Round::FinalByMeaning => judge.read(posts),
    };
    let shares = Question::ALL.map(|question| case.weight * case.scenario.weight_for(question));
    let read = drawn.iter().zip(readings).filter(|(_, reading)| reading.round == round);
    read.map(|(&(example, stands_for), reading)| {
        let (answers, weights) =
            ([example.is_story, example.is_own == Some(true), example.is_story], weights(example));
        Row {
            inputs: reading.inputs,
            answers: [0, 1, 2].map(|at| (answers[at], shares[at] * weights[at] * stands_for)),
        }
    })
    .collect()
}
