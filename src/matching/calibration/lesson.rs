//! A case as the numbers that a pass of the calibrator is fitted on.

use rustc_hash::FxHashMap;

use super::{Case, Scenario};
use crate::corpus::Doc;
use crate::matching::adaptive::{Curve, Table};
use crate::matching::model::{Model, Rule};
use crate::matching::profile::Profile;
use crate::matching::search::search;

/// The unrelated tweets that look likeliest all enter a lesson, up to this many. Ever fewer of the rest do.
const HARDEST: f32 = 40.0;

/// Below this share of the most salient term, an unrelated tweet teaches nothing.
const LEAST_SALIENCE: f32 = 0.04;

pub struct Lesson {
    pub table: Table,
    pub texts: Vec<Text>,
}

pub struct Text {
    /// The rows of the table whose terms it has.
    pub rows: Vec<u16>,
    pub excess_length: f32,
    pub relevant: bool,
    pub weight: f32,
}

impl Lesson {
    pub fn new(case: &Case, table: Table) -> Self {
        let rows: FxHashMap<_, u16> = table.terms.iter().copied().zip(0..).collect();
        let text = |doc: Doc, relevant, weight: f32| Text {
            rows: doc.terms().iter().filter_map(|term| rows.get(term).copied()).collect(),
            excess_length: Curve::excess(doc.terms().len()),
            relevant,
            weight: weight * case.weight,
        };
        let count = |kind| case.judged.iter().filter(|judged| judged.1 == kind).count() as f32;
        // Both kinds weigh the same in all, except in a week, whose tweets are no sample and so weigh the same each.
        let alike = [
            count(case.scenario == Scenario::Week)
                * if case.scenario == Scenario::Week { crate::matching::knob("WNEG", 1.0) } else { 1.0 },
            count(true),
        ];
        let judged = case
            .judged
            .iter()
            .map(|&(doc, relevant)| text(doc, relevant, 1.0 / alike[usize::from(relevant)]));
        let cost = case.scenario.false_match_cost();
        let unrelated =
            sample_unrelated(case, &table).map(|(doc, stands_for)| text(doc, false, cost * stands_for));
        let texts = judged.chain(unrelated).filter(|text| !text.rows.is_empty()).collect();
        Self { table, texts }
    }
}

/// Each with the number of tweets that it stands for.
fn sample_unrelated<'a>(case: &Case<'a>, table: &Table) -> impl Iterator<Item = (Doc<'a>, f32)> + use<'a> {
    // Scaled so that no text reaches the cosine's ceiling.
    let scale = 0.1 / table.rows().map(|row| row[0]).fold(f32::EPSILON, f32::max);
    let salience = table.terms.iter().copied().zip(table.rows().map(|row| row[0] * scale));
    let rough = Model { profile: Profile::new(salience), rule: Rule::Cosine };
    let mut found = search(&rough, &case.unrelated, 0.1 * LEAST_SALIENCE);
    found.sort_by_cached_key(|&(doc, score)| (std::cmp::Reverse(score.to_bits()), doc.key()));
    found.into_iter().zip(1_u32..).filter_map(|((doc, _), rank)| {
        let stands_for = (rank as f32 / HARDEST).max(1.0);
        (doc.key().0 as f32 * stands_for <= u64::MAX as f32).then_some((doc, stands_for))
    })
}
