//! Fitting both stages of the built-in matcher, and measuring any method, on a folder of labelled sets.

mod cases;
mod catalog;
pub mod comments;
mod figures;
mod folder;
mod graded;
mod lesson;
mod scenario;
pub mod second_stage;
mod story;
mod training;

pub use cases::Case;
pub use figures::Figures;
pub use folder::{Folder, Set};
pub use graded::{EventPost, Grade, GradedSet};
pub use scenario::Scenario;
pub use story::{Article, Headline};

pub use crate::matching::adaptive::Calibrator;

use self::lesson::Lesson;
use self::training::Recipe;
use crate::matching::Training;
use crate::matching::adaptive::{FeedbackSet, SURE, Seed, Table};
use crate::matching::search::search;

const FIRST: Recipe = Recipe { steps: 600, decay: 3e-3 };
const SECOND: Recipe = Recipe { steps: 1500, decay: 1.5e-3 };

/// The same cases give the same calibrator. `None` when they hold nothing to learn from.
pub fn calibrate(cases: &[&Case]) -> Option<Calibrator> {
    let seeded: Vec<_> = cases
        .iter()
        .filter(|case| case.scenario.weight() > 0.0)
        .filter_map(|&case| Some((case, Seed::gather(&case.evidence, Training::Both).ok()?)))
        .collect();
    let lessons: Vec<_> = seeded.iter().map(|(case, seed)| Lesson::new(case, Table::of_seed(seed))).collect();
    let first = training::fit(&lessons, FIRST)?;
    let with_feedback = seeded.iter().zip(lessons).filter_map(|((case, seed), lesson)| {
        let model = first.model(&lesson.table);
        let sure = search(&model, &case.evidence.pool, SURE);
        let feedback = FeedbackSet::gather(seed, &model, &sure, &case.evidence)?;
        Some(Lesson::new(case, Table::of_feedback(seed, &feedback)))
    });
    let second = training::fit(&with_feedback.collect::<Vec<_>>(), SECOND)?;
    Some(Calibrator { first, second })
}
