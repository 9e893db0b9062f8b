//! Fitting the calibrator, and measuring any method, on a folder of labelled sets.

mod cases;
mod figures;
pub mod files;
mod folder;
mod lesson;
mod scenario;
mod story;
mod training;

pub use cases::Case;
pub use figures::Figures;
pub use folder::Folder;
pub use scenario::Scenario;

pub use super::adaptive::Calibrator;

use self::lesson::Lesson;
use self::training::Recipe;
use super::adaptive::{self, Crowd, Seed, Table};
use super::{Settings, Training};

/// A hidden layer made the first pass better on the sets that it saw, and worse on a set left out.
const FIRST: Recipe = Recipe { hidden_units: 0, decay: 5e-4 };
const SECOND: Recipe = Recipe { hidden_units: 8, decay: 1.5e-3 };

/// The same cases give the same calibrator. `None` when they hold nothing to learn from.
pub fn calibrate(cases: &[&Case]) -> Option<Calibrator> {
    let seeded =
        cases.iter().filter_map(|&case| Some((case, Seed::gather(&case.evidence, Training::Both).ok()?)));
    let (seeded, lessons): (Vec<_>, Vec<_>) = seeded
        .map(|(case, seed)| {
            let lesson = Lesson::new(case, Table::of_seed(&seed));
            ((case, seed), lesson)
        })
        .unzip();
    let first = training::fit(
        &lessons,
        Recipe { hidden_units: super::knob("H0", 0.0) as usize, decay: super::knob("L20", 5e-4) },
    )?;
    let second_lesson = |((case, seed), lesson): (&(&Case, Seed), &Lesson)| {
        let crowd = Crowd::listen(seed, &first.model(&lesson.table), &case.evidence)?;
        Some(Lesson::new(case, Table::of_crowd(seed, &crowd)))
    };
    let lessons: Vec<_> = seeded.iter().zip(&lessons).filter_map(second_lesson).collect();
    Some(Calibrator {
        second: training::fit(
            &lessons,
            Recipe { hidden_units: super::knob("H", 10.0) as usize, decay: super::knob("L2", 1.5e-3) },
        )?,
        first,
    })
}

impl Calibrator {
    /// The figures of `adaptive` on one case, were this the built-in calibrator.
    pub fn measure(&self, case: &Case) -> Option<Figures> {
        let fit = adaptive::fit(self, &Settings::default(), &case.evidence).ok()?;
        Some(Figures::of(&fit.matcher, case))
    }
}
