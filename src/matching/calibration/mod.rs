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
use super::adaptive::{self, Crowd, Pass, Seed, Table};
use super::{Settings, Training, knob};

/// The same cases give the same calibrator. `None` when they hold nothing to learn from.
pub fn calibrate(cases: &[&Case]) -> Option<Calibrator> {
    let mut cases: Vec<_> = cases
        .iter()
        .filter_map(|case| Some((*case, Seed::gather(&case.evidence, Training::Both).ok()?)))
        .collect();
    let mut lessons: Vec<_> =
        cases.iter().map(|(case, seed)| Lesson::new(case, Table::of_seed(seed))).collect();
    let first = training::fit(&lessons, knob!("L20", 3e-3), "M0")?;
    let mut rounds: Vec<Pass> = Vec::new();
    for _ in 0..knob!("ROUNDS", 1.0) as usize {
        let before = rounds.last().unwrap_or(&first);
        let mut next = (Vec::new(), Vec::new());
        for ((case, seed), lesson) in cases.into_iter().zip(lessons) {
            if let Some(crowd) = Crowd::listen(&seed, &before.model(&lesson.table), &case.evidence) {
                next.1.push(Lesson::new(case, Table::of_crowd(&seed, &crowd)));
                next.0.push((case, seed));
            }
        }
        (cases, lessons) = next;
        rounds.push(training::fit(&lessons, knob!("L2", 1.5e-3), "M1")?);
    }
    Some(Calibrator { first, rounds })
}

impl Calibrator {
    pub fn lab_fit<'a>(&self, case: &Case<'a>) -> Option<super::Fit<'a>> {
        adaptive::fit(self, &Settings::default(), &case.evidence).ok()
    }
    pub fn lab_crowd(&self, case: &Case) -> Vec<f32> {
        let seed = Seed::gather(&case.evidence, Training::Both).unwrap();
        let (_, crowd) = self.weigh(&seed, &case.evidence);
        crowd.map_or(vec![seed.pool_size, seed.linking.len() as f32, 0., 0., 0., 0., 0., 0.], |c| {
            vec![
                seed.pool_size,
                seed.linking.len() as f32,
                c.total.say.total,
                c.heard,
                c.coverage,
                c.total.core_say.total,
                c.likeness,
                c.total.fringe as f32,
            ]
        })
    }

    /// The figures of `adaptive` on one case, were this the built-in calibrator.
    pub fn measure(&self, case: &Case) -> Option<Figures> {
        let fit = adaptive::fit(self, &Settings::default(), &case.evidence).ok()?;
        Some(Figures::of(&fit.matcher, case))
    }
}
