//! The default training, and each built-in classifier that has a set's labels, on the sets in the folder `classes`.

use std::path::Path;

use anyhow::{Context, Result};
use newsecho_core::classify::{Builtin, Prediction, Reading, Recipe, Trainer, TrainingSet};
use newsecho_core::learn::Confusion;
use newsecho_core::learn::encoder::Encoder;
use newsecho_core::records::Example;
use strum::VariantArray;

use crate::cli::data_files::{json_lines, optional};
use crate::cli::labelled;
use crate::cli::table::Table;

pub fn print(dir: &Path, encoder: Option<&Encoder>) -> Result<()> {
    let mut table =
        Table::new("Classifiers, on each set's test file", ["Set", "Classifier", "Accuracy", "Macro F1"]);
    for folder in labelled::sets(dir, "classes")? {
        let (name, test) = (labelled::name(&folder), json_lines::<Example>(&folder.join("test.jsonl"))?);
        let readings = labelled::readings(&test, encoder)?;
        let mut push = |classifier: String, labels: &[String], predict: &dyn Fn(&Reading) -> Prediction| {
            let predicted =
                readings.iter().filter_map(|reading| labels.binary_search(&predict(reading).label).ok());
            let confusion =
                Confusion::new(labels.len(), labelled::classes(&test, labels)?.into_iter().zip(predicted));
            let figures = [confusion.accuracy(), confusion.macro_f1()].map(|figure| format!("{figure:.3}"));
            table.push([name.clone(), classifier].into_iter().chain(figures));
            Some(())
        };
        for builtin in Builtin::VARIANTS {
            push(format!("built-in {}", builtin.name()), builtin.labels(), &|reading| {
                builtin.predict(reading)
            });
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
        push(format!("{} on {features}", report.algorithm), set.labels(), &|reading| {
            classifier.predict(reading)
        })
        .with_context(|| format!("test.jsonl of {name} has a label that train.jsonl lacks"))?;
    }
    Ok(table.print()?)
}
