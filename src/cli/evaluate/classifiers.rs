//! The default training, and each built-in classifier that has a set's labels, on the sets in the folder `classes`.

use std::path::Path;

use anyhow::{Context, Result};
use newsecho_core::classify::{Builtin, Prediction, Reading, Recipe, Trainer, TrainingSet};
use newsecho_core::learn::Confusion;
use newsecho_core::learn::encoder::Encoders;
use newsecho_core::records::Example;
use newsecho_core::text::Language;
use strum::VariantArray;

use crate::cli::data_files::{json_lines, optional};
use crate::cli::labelled;
use crate::cli::table::Table;

pub fn print(dir: &Path, encoder: Option<&Encoders>) -> Result<()> {
    let headings = ["Set", "Classifier", "Accuracy", "Macro F1", "Sure", "Accuracy where sure"];
    let mut table = Table::new("Classifiers, on each set's test file", headings);
    for folder in labelled::sets(dir, "classes")? {
        let (name, test) = (labelled::name(&folder), json_lines::<Example>(&folder.join("test.jsonl"))?);
        let mut push = |classifier: String, labels: &[String], predictions: &[Prediction]| {
            let figures = figures(&labelled::classes(&test, labels)?, labels, predictions);
            table.push(
                [name.clone(), classifier].into_iter().chain(figures.map(|figure| format!("{figure:.3}"))),
            );
            Some(())
        };
        for builtin in
            Builtin::VARIANTS.iter().filter(|builtin| labelled::classes(&test, builtin.labels()).is_some())
        {
            let readings = labelled::readings(&test, encoder)?;
            let predictions = Vec::from_iter(readings.iter().map(|reading| builtin.predict(reading)));
            push(format!("built-in {}", builtin.name()), builtin.labels(), &predictions);
        }
        let train = optional(&folder.join("train.jsonl"), json_lines)?;
        if train.is_empty() {
            continue;
        }
        let (set, recipe) =
            (TrainingSet::new(&train, None).with_context(|| name.clone())?, Recipe::default());
        let readings = Reading::all(&set.texts(), encoder.filter(|_| recipe.wants_encoder(&set)))?;
        let (classifier, report, _) =
            Trainer { set: &set, readings: &readings, checkpoint: &|| Ok(()) }.custom(&recipe)?;
        let features = Vec::from_iter(report.features.iter().map(ToString::to_string)).join(", ");
        let texts =
            Vec::from_iter(test.iter().map(|example| (&*example.text, Language::detect(&example.text))));
        push(
            format!("{} on {features}", report.algorithm),
            set.labels(),
            &classifier.predict(&texts, encoder, None)?,
        )
        .with_context(|| format!("test.jsonl of {name} has a label that train.jsonl lacks"))?;
    }
    Ok(table.print()?)
}

fn figures(classes: &[usize], labels: &[String], predictions: &[Prediction]) -> [f64; 4] {
    let confusion = |only_sure: bool| {
        let pairs = classes.iter().zip(predictions).filter(|(_, prediction)| prediction.sure || !only_sure);
        Confusion::new(
            labels.len(),
            pairs.filter_map(|(&class, found)| Some((class, labels.binary_search(&found.label).ok()?))),
        )
    };
    let sure =
        predictions.iter().filter(|prediction| prediction.sure).count() as f64 / predictions.len() as f64;
    [confusion(false).accuracy(), confusion(false).macro_f1(), sure, confusion(true).accuracy()]
}
