//! `newsecho calibrate`: fits the weights of both stages, and says how well such weights do on stories left out.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use newsecho_core::calibration::second_stage::{self, Outcome, Report, Trial};
use newsecho_core::calibration::{Calibrator, Case, Folder, Scenario, calibrate};
use newsecho_core::matching::second_stage::{Meanings, Means, Weights};
use rayon::prelude::*;

use super::data_files::calibration_folder;
use super::encoder::EncoderOptions;
use super::table::Table;

#[derive(clap::Args)]
pub struct Options {
    /// Labelled sets, laid out as docs/matching.md describes
    dir: PathBuf,
    /// The folder to write the weights to. The next build takes them from the default one
    #[arg(long, default_value = "crates/core/assets/matching")]
    output: PathBuf,
    /// Split the stories into this many parts, and measure each by a fit on the others. 0 measures nothing
    #[arg(long, default_value = "5")]
    parts: u64,
    #[command(flatten)]
    encoder: EncoderOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let output = &options.output;
    ensure!(
        output.is_dir(),
        "there is no folder {}: run this in the source tree, or give --output",
        output.display()
    );
    ensure!(options.parts != 1, "--parts must be 0, or at least 2");
    let folder = calibration_folder(&options.dir)?;
    let encoder = options
        .encoder
        .open()?
        .context("the second stage is fitted with an encoder: leave out `--encoder none`")?;
    let meanings = Meanings::of(Arc::new(encoder));
    let (cases, [silent_to_fit, silent_to_measure]) = (folder.cases(), folder.silent_cases());
    let fit_without = |part: Option<u64>| {
        let kept = cases.iter().filter(|case| part.is_none_or(|part| case.part(options.parts) != part));
        fit(&Vec::from_iter(kept.chain(&silent_to_fit)), &folder, &meanings)
    };

    let (calibrator, weights) = fit_without(None)?;
    for (name, json) in
        [("calibrator.json", calibrator.to_json()?), ("second_stage.json", weights.to_json()?)]
    {
        let path = output.join(name);
        fs::write(&path, json).with_context(|| format!("cannot write {}", path.display()))?;
        eprintln!("Wrote {}.", path.display());
    }

    let mut left_out = Vec::new();
    for part in 0..options.parts {
        eprintln!("Fitting again, without part {} of {}.", part + 1, options.parts);
        let (calibrator, weights) = fit_without(Some(part))?;
        let tested = cases.iter().chain(&silent_to_measure).filter(|case| case.part(options.parts) == part);
        left_out.push((Trial::all(&calibrator, &Vec::from_iter(tested), &folder), weights));
    }
    for (title, meanings) in [("With the encoder", Some(&meanings)), ("On words alone", None)] {
        let mut outcomes = Vec::new();
        for (trials, weights) in &left_out {
            let means = Means { weights, meanings, texts: &|docs| folder.texts(docs) };
            outcomes.par_extend(trials.par_iter().filter_map(|trial| Outcome::of(trial, means)));
        }
        if !outcomes.is_empty() {
            table(title, &Report::of(&outcomes)).print()?;
        }
    }
    Ok(())
}

fn fit(cases: &[&Case], folder: &Folder, meanings: &Meanings) -> Result<(Calibrator, Weights)> {
    let calibrator = calibrate(cases).context("no relevant tweet shares a word with its article")?;
    ensure!(
        cases.iter().any(|case| case.scenario == Scenario::Newsroom),
        "the second stage needs graded articles: add the folders `newsroom` and `stream`"
    );
    let trials = Trial::all(&calibrator, cases, folder);
    let weights = second_stage::calibrate(&Vec::from_iter(&trials), folder, meanings);
    Ok((calibrator, weights.context("the graded articles need tweets of each grade")?))
}

fn table(title: &str, report: &Report) -> Table {
    let title = format!("{title}, each story left out of both stages");
    let mut table = Table::new(title, ["Scenario", "Figure", "Mean", "By set"]);
    for (scenario, name, sets, mean) in report.figures() {
        let by_set = sets.iter().filter(|_| sets.len() > 1).map(|(set, value)| format!("{set} {value:.2}"));
        table.push([scenario, name, &format!("{mean:.3}"), &Vec::from_iter(by_set).join(", ")]);
    }
    table
}
