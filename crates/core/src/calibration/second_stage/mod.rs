//! Fitting and measuring the second stage.

mod examples;
mod figures;
mod rows;
mod training;

pub use figures::{Outcome, Report};

use rayon::prelude::*;

use self::examples::Example;
use super::{Calibrator, Case, Folder};

use crate::matching::second_stage::{
    Description, Judge, Meanings, Means, Question, Round, SecondStage, Weights,
};
use crate::matching::{Matcher, Settings, adaptive};

/// For each round and question.
const NETWORKS: u64 = 3;

/// A case as far as the first stage takes it.
pub struct Trial<'a> {
    case: &'a Case<'a>,
    first: Matcher,
    description: Description,

    examples: Vec<Example<'a>>,
}

impl<'a> Trial<'a> {
    /// Of the cases that the second stage is fitted on.
    pub fn all(calibrator: &Calibrator, cases: &[&'a Case<'a>], folder: &Folder) -> Vec<Self> {
        let is_used =
            |case: &&&Case| Question::ALL.iter().any(|&question| case.scenario.weight_for(question) > 0.0);
        cases.par_iter().filter(is_used).filter_map(|case| Self::of(calibrator, case, folder)).collect()
    }

    fn of(calibrator: &Calibrator, case: &'a Case<'a>, folder: &Folder) -> Option<Self> {
        let first = adaptive::fit(calibrator, &Settings::default(), &case.evidence).ok()?;
        let (description, _) = Description::of(&case.evidence, &case.context);

        let examples = Example::all(case, &first, &description, folder);
        Some(Self { case, first, description, examples })
    }

    /// As far as a round needs it, by the networks of the rounds before.
    fn stage(&self, round: Round, means: Means) -> SecondStage {
        let mut stage = SecondStage::unfitted(self.description.clone(), means);
        if round > Round::DraftByWords {
            let candidates = Judge::new(&self.first, &stage, means).candidates(&self.case.evidence.pool);
            let sample = stage.fit_mean(&self.first, &self.case.evidence, &candidates, means);
            if !round.is_draft() {
                stage.fit_neighbours(&self.first, &sample, means);
            }
        }
        stage
    }
}

/// The same trials give the same weights. `None` unless they have examples of both kinds for each question.
pub fn calibrate(trials: &[&Trial], folder: &Folder, meanings: &Meanings) -> Option<Weights> {
    let mut weights = Weights { encoder: Some(meanings.encoder), ..Weights::default() };
    for round in Round::ALL {
        let means = Means {
            weights: &weights,
            meanings: Some(meanings).filter(|_| round.knows_meaning()),
            texts: &|docs| folder.texts(docs),
        };
        let rows: Vec<_> = trials.par_iter().flat_map_iter(|trial| rows::of(trial, round, means)).collect();
        // No score is read off a draft.
        let questions =
            Question::ALL.par_iter().filter(|&&question| !(round.is_draft() && question == Question::Score));
        let networks: Option<Vec<_>> = questions
            .map(|&question| {
                Some((
                    (round, question),
                    (0..NETWORKS)
                        .map(|seed| training::fit(&rows, round, question, seed))
                        .collect::<Option<_>>()?,
                ))
            })
            .collect();
        weights.networks.extend(networks?);
    }
    Some(weights)
}
