//! `newsecho calibrate`: fits the weights of `adaptive`, and says how well such weights do on a set left out.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use newsecho_core::calibration::{Calibrator, Case, Figures, Folder, Scenario, calibrate};
use rayon::prelude::*;
use strum::IntoEnumIterator;

use super::data_files::calibration_folder;
use super::table::Table;

#[derive(clap::Args)]
pub struct Options {
    /// Labelled sets, laid out as docs/matching.md describes
    dir: PathBuf,
    /// Where to write the weights. The next build takes them from the default place
    #[arg(long, default_value = "crates/core/assets/matching/calibrator.json")]
    output: PathBuf,
}

/// The figures of each case, by a calibrator that was not fitted on it.
type Measured<'a> = [(&'a Case<'a>, Figures)];

pub fn run(options: &Options) -> Result<()> {
    let output = std::path::absolute(&options.output)?;
    ensure!(
        output.parent().is_some_and(|folder| folder.is_dir()),
        "there is no folder for {}: run this in the source tree, or give --output",
        options.output.display()
    );
    let folder = calibration_folder(&options.dir)?;
    let (cases, [silent_to_fit, silent_to_measure]) = (folder.cases(), folder.silent_cases());
    let without = |is_left_out: &dyn Fn(&Case) -> bool| {
        calibrate(&cases.iter().filter(|case| !is_left_out(case)).chain(&silent_to_fit).collect::<Vec<_>>())
    };
    let calibrator = without(&|_| false).context("no relevant tweet shares a word with its article")?;
    fs::write(&output, calibrator.to_json()?)
        .with_context(|| format!("cannot write {}", output.display()))?;
    eprintln!("Wrote {}. Now fitting again, without each set and without each half.\n", output.display());

    let left_out = |is_left_out: &dyn Fn(&Case) -> bool| {
        let tested = cases.iter().filter(|case| is_left_out(case));
        without(is_left_out).map(|calibrator| measure(&calibrator, tested)).unwrap_or_default()
    };
    let sets: Vec<_> = cases.chunk_by(|a, b| a.set == b.set).map(|set| set[0].set).collect();
    let each_set: Vec<_> = sets.par_iter().flat_map(|&set| left_out(&|case| case.set == set)).collect();
    ensure!(!each_set.is_empty(), "leaving a set out takes at least two sets");
    let each_half: Vec<_> = [true, false]
        .par_iter()
        .flat_map(|&half| left_out(&|case| case.is_in_first_half() == half))
        .collect();
    let silent = measure(&calibrator, silent_to_measure.iter());
    for (how, mut measured) in
        [("each set left out", each_set), ("each half of the articles left out", each_half)]
    {
        measured.extend(&silent);
        scores(how, &folder, &measured).print()?;
        counts(how, &folder, &measured).print()?;
    }
    Ok(())
}

fn measure<'a>(
    calibrator: &Calibrator,
    cases: impl Iterator<Item = &'a Case<'a>>,
) -> Vec<(&'a Case<'a>, Figures)> {
    cases.filter_map(|case| Some((case, calibrator.measure(case)?))).collect()
}

fn of<'a>(measured: &'a Measured, scenario: Scenario) -> impl Iterator<Item = &'a (&'a Case<'a>, Figures)> {
    measured.iter().filter(move |(case, _)| case.scenario == scenario)
}

/// The mean of each set, then the mean of those.
fn by_set(folder: &Folder, measured: &Measured, scenario: Scenario) -> Vec<Option<Figures>> {
    let mean =
        |name: &str| Figures::mean(of(measured, scenario).filter(|one| one.0.set == name).map(|one| one.1));
    let mut means: Vec<_> = folder.sets.iter().map(|set| mean(&set.name)).collect();
    means.push(Figures::mean(means.iter().flatten().copied()));
    means
}

fn scores(how: &str, folder: &Folder, measured: &Measured) -> Table {
    let title = format!("Scores, with {how}: accuracy in % (false matches in 10,000)");
    let names = folder.sets.iter().map(|set| set.name.as_str());
    let mut table = Table::new(title, ["Scenario"].into_iter().chain(names).chain(["Mean"]));
    for scenario in Scenario::iter() {
        let means = by_set(folder, measured, scenario);
        let cell =
            |mean: &Figures| format!("{:.1} ({:.1})", 100.0 * mean.accuracy, 1e4 * mean.falsely_accepted);
        if means.iter().any(Option::is_some) {
            let cells = means.iter().map(|mean| mean.as_ref().map(cell).unwrap_or_default());
            table.push([format!("{scenario:?}")].into_iter().chain(cells));
        }
    }
    table
}

fn counts(how: &str, folder: &Folder, measured: &Measured) -> Table {
    let headings = ["Articles", "Recall", "Precision", "False in 100,000", "With no false count"];
    let mut table = Table::new(format!("Counts, with {how}"), headings);
    let (share, rate) = (|share: f64| format!("{share:.2}"), |share: f64| format!("{:.1}", 1e5 * share));
    let names = folder.sets.iter().map(|set| set.name.as_str()).chain(["Mean"]);
    for (name, mean) in names.zip(by_set(folder, measured, Scenario::InStream)) {
        let Some(mean) = mean else { continue };
        table.push([
            &format!("{name}, in the stream"),
            &share(mean.count_recall),
            "",
            &rate(mean.falsely_counted),
            "",
        ]);
    }
    let all = |scenario| of(measured, scenario).map(|one| one.1);
    if let Some(mean) = Figures::mean(all(Scenario::Week)) {
        table.push([
            "Headlines in their week",
            &share(mean.count_recall),
            &share(mean.count_precision),
            "",
            "",
        ]);
    }
    if let Some(mean) = Figures::mean(all(Scenario::Silent)) {
        let clean = all(Scenario::Silent).filter(|one| one.falsely_counted == 0.0).count();
        let clean = share(clean as f64 / all(Scenario::Silent).count() as f64);
        table.push(["Silent", "", "", &rate(mean.falsely_counted), &clean]);
    }
    table
}
