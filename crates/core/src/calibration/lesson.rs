//! A case as the numbers that a pass of the calibrator is fitted on.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Case, Scenario};
use crate::corpus::Doc;
use crate::matching::adaptive::Table;
use crate::matching::curve::Curve;

/// The unrelated tweets that look likeliest all enter a lesson, up to this many. Ever fewer of the rest do.
const HARDEST: usize = 30;

/// Below this share of the most salient term, an unrelated tweet teaches nothing.
const LEAST_SALIENCE: f32 = 0.1;

pub struct Lesson {
    pub table: Table,
    pub summary: Vec<f32>,
    pub texts: Vec<Text>,
    /// Text after text, the rows of the table whose terms it has.
    rows: Vec<u16>,
    /// Its share of a fit.
    pub weight: f32,
}

pub struct Text {
    rows: Range<usize>,
    pub excess_length: f32,
    pub relevant: bool,
    pub weight: f32,
}

impl Lesson {
    pub fn new(case: &Case, table: Table) -> Self {
        let count = |kind| case.judged.iter().filter(|judged| judged.1 == kind).count() as f32;
        // Each kind weighs the same in all, except in a week, whose tweets are no sample and so weigh the same each.
        let each = [1.0 / count(case.scenario == Scenario::Week), case.scenario.miss_cost() / count(true)];
        let judged = case.judged.iter().map(|&(doc, relevant)| (doc, relevant, each[usize::from(relevant)]));
        let cost = case.scenario.false_match_cost(case.evidence.language);
        let unrelated = sample_unrelated(case, &table)
            .into_iter()
            .map(|(doc, stands_for)| (doc, false, cost * stands_for));

        let row_of: FxHashMap<_, u16> = table.terms.iter().copied().zip(0..).collect();
        let (mut rows, mut texts) = (Vec::new(), Vec::new());
        for (doc, relevant, weight) in judged.chain(unrelated) {
            let start = rows.len();
            rows.extend(doc.terms().iter().filter_map(|term| row_of.get(term)));
            if rows.len() > start {
                let excess_length = Curve::excess(doc.terms().len());
                texts.push(Text { rows: start..rows.len(), excess_length, relevant, weight });
            }
        }
        Self { summary: table.summary(), table, texts, rows, weight: case.weight * case.scenario.weight() }
    }

    pub fn rows(&self, text: &Text) -> impl Iterator<Item = usize> + Clone {
        self.rows[text.rows.clone()].iter().map(|&row| usize::from(row))
    }
}

/// Each with the number of tweets that it stands for.
fn sample_unrelated<'a>(case: &Case<'a>, table: &Table) -> Vec<(Doc<'a>, f32)> {
    let least = LEAST_SALIENCE * table.saliences().fold(f32::EPSILON, f32::max);
    let mut found = Vec::new();
    for slice in &case.unrelated.slices {
        let mut saliences = vec![0.0; slice.range.end as usize];
        for (&term, salience) in table.terms.iter().zip(table.saliences()) {
            slice.postings(term).iter().for_each(|&at| saliences[at as usize] += salience);
        }
        let salient = (0..).zip(saliences).filter(|&(_, salience)| salience >= least);
        found.extend(salient.filter_map(|(at, salience)| Some((slice.segment.doc(at)?, salience))));
    }
    // From the least likely half, then from half of the rest, and so on.
    let mut sample = Vec::new();
    while found.len() > HARDEST {
        let middle = found.len() / 2;
        found.select_nth_unstable_by_key(middle, |(_, salience)| Reverse(salience.to_bits()));
        let stride = (found.len() - middle).div_ceil(HARDEST);
        sample.extend(found.drain(middle..).step_by(stride).map(|(doc, _)| (doc, stride as f32)));
    }
    sample.extend(found.into_iter().map(|(doc, _)| (doc, 1.0)));
    sample
}
