//! Both ways to a trend's category, cross-validated on a file of labelled trends.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use newsecho_core::audience::Follows;
use newsecho_core::formats::{self, ReadOptions};
use newsecho_core::trends::{Evaluation, LabelledTrend};
use rayon::prelude::*;

use crate::cli::table::Table;

pub fn print(file: &Path) -> Result<()> {
    let trends =
        read(file).with_context(|| format!("cannot read labelled trends from {}", file.display()))?;
    let examples: Vec<_> = trends.into_par_iter().map(|trend| trend.example(&Follows::default())).collect();
    let Evaluation { text, network } = Evaluation::of(&examples);
    ensure!(text.or(network).is_some(), "{} needs labelled trends of two classes", file.display());

    let headings = ["Way", "Trends", "Classes", "Folds", "Accuracy", "Answered", "Majority baseline"];
    let mut table = Table::new("Categories of trends, by cross-validation", headings);
    for (way, figures) in [("text", text), ("network", network)] {
        let Some(figures) = figures else { continue };
        let counts = [figures.trends, figures.classes, figures.folds].map(|count| count.to_string());
        let shares = [figures.accuracy, figures.answered, figures.majority_baseline];
        let shares = shares.map(|share| format!("{:.1}", 100.0 * share));
        table.push([way.to_owned()].into_iter().chain(counts).chain(shares));
    }
    Ok(table.print()?)
}

/// As in an upload, a trend replaces one with its topic and day. Else it would be held out and seen at once.
fn read(file: &Path) -> Result<Vec<LabelledTrend>> {
    let mut records = Vec::new();
    formats::read_labelled_trends(File::open(file)?, &ReadOptions::default(), |record| {
        records.push(record);
        ControlFlow::Continue(())
    })?;
    let mut trends = BTreeMap::new();
    for record in records {
        match record {
            Ok((_, trend)) => trends.insert((trend.topic.clone(), trend.day.clone()), trend.into()),
            Err(rejection) => bail!("line {}: {}", rejection.line, rejection.detail),
        };
    }
    Ok(trends.into_values().collect())
}
