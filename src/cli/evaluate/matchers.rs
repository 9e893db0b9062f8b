//! The tables of the paper on news-related tweets, for every method and kind of training.

use std::path::Path;

use anyhow::Result;
use newsecho_core::calibration::{Case, Figures, Scenario};
use newsecho_core::matching::{self, Method, Settings, Training};
use rayon::prelude::*;
use strum::IntoEnumIterator;

use crate::cli::data_files::relevance_sets;
use crate::cli::table::Table;

/// The paper's figure 6 tries fixed thresholds for `similarity`.
const FIXED_THRESHOLDS: [f32; 8] = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5];

const FIGURES: [&str; 5] = ["Articles", "Accuracy", "False in 10,000", "At the ideal threshold", "AUC"];

pub fn print(dir: &Path) -> Result<()> {
    let folder = relevance_sets(dir)?;
    let mut cases = folder.cases();
    cases.retain(|case| case.scenario == Scenario::Usual);

    let title = "Matchers: the mean over the sets, of the articles that had enough to train on.\n\
        On the data that its weights were fitted on, `adaptive` looks too good: `calibrate` gives the fair figures.";
    let mut means = Table::new(title, ["Method", "Training"].into_iter().chain(FIGURES));
    let mut sets =
        Table::new("Matchers trained on both, by set", ["Method", "Set"].into_iter().chain(FIGURES));
    for (method, training) in
        Method::iter().flat_map(|method| Training::iter().map(move |training| (method, training)))
    {
        let results = by_set(&cases, Settings { method, training, threshold: None });
        means.push([method.to_string(), training.to_string()].into_iter().chain(cells(&results)));
        for (set, figures) in folder.sets.iter().zip(results).filter(|_| training == Training::Both) {
            sets.push([method.to_string(), set.name.clone()].into_iter().chain(cells(&[figures])));
        }
    }
    let mut fixed = Table::new("Similarity at fixed thresholds", ["Threshold"].iter().chain(&FIGURES[..3]));
    for threshold in FIXED_THRESHOLDS {
        let settings =
            Settings { method: Method::Similarity, training: Training::Both, threshold: Some(threshold) };
        fixed.push([threshold.to_string()].into_iter().chain(cells(&by_set(&cases, settings))).take(4));
    }
    Ok([means, sets, fixed].iter().try_for_each(Table::print)?)
}

fn by_set(cases: &[Case], settings: Settings) -> Vec<Vec<Figures>> {
    let measure = |case: &Case| Some(Figures::of(&matching::fit(&settings, &case.evidence).ok()?, case));
    cases.chunk_by(|a, b| a.set == b.set).map(|set| set.par_iter().filter_map(measure).collect()).collect()
}

fn cells(sets: &[Vec<Figures>]) -> [String; 5] {
    let mean = Figures::mean(sets.iter().filter_map(|set| Figures::mean(set.iter().copied())));
    let cell = |write: fn(Figures) -> String| mean.map(write).unwrap_or_default();
    [
        sets.iter().map(Vec::len).sum::<usize>().to_string(),
        cell(|mean| format!("{:.1}", 100.0 * mean.accuracy)),
        cell(|mean| format!("{:.1}", 1e4 * mean.falsely_accepted)),
        cell(|mean| format!("{:.1}", 100.0 * mean.ideal_accuracy)),
        cell(|mean| format!("{:.3}", mean.auc)),
    ]
}
