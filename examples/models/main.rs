//! Remakes the committed models of `classify`, and exports features for comparing its learners with others.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use newsecho::classify::{Builtin, FeatureGroup, Featurizer, Reading, TrainingSet};
use newsecho::learn::encoder::{DEFAULT_ENCODER, Encoder};
use newsecho::records::Example;
use newsecho::service::EncoderSource;
use strum::VariantArray;

#[derive(Parser)]
enum Command {
    /// Train the built-in classifiers on assets/classify, and write them to its folder `models`
    Builtins,
    /// Print the rows of a file of examples as JSON Lines, for scripts/compare_classifiers.py
    Features { examples: PathBuf, groups: Vec<FeatureGroup> },
}

#[tokio::main]
async fn main() -> Result<()> {
    let command = Command::parse();
    let encoder = EncoderSource::Hub(DEFAULT_ENCODER.into()).open().await?.context("no encoder")?;
    match command {
        Command::Builtins => builtins(&encoder),
        Command::Features { examples, groups } => features(&examples, &groups, &encoder),
    }
}

fn builtins(encoder: &Encoder) -> Result<()> {
    let folder = Path::new("assets/classify/models");
    for builtin in Builtin::VARIANTS {
        let (name, models) = (builtin.name(), builtin.train(encoder)?);
        std::fs::write(folder.join(format!("{name}.postcard")), postcard::to_stdvec(&models)?)?;
        for (kind, trained) in
            [("encoder", models.with_encoder), ("en", models.english), ("tr", models.turkish)]
        {
            println!(
                "{name} ({kind}): {} examples, macro F1 {:.2}",
                trained.report.examples, trained.report.macro_f1
            );
        }
    }
    Ok(())
}

fn features(path: &Path, groups: &[FeatureGroup], encoder: &Encoder) -> Result<()> {
    let lines = std::fs::read_to_string(path)?;
    let examples: Vec<Example> = lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let set = TrainingSet::new(&examples, None)?;
    let readings = Reading::all(&set.texts(), groups.contains(&FeatureGroup::Embeddings).then_some(encoder))?;
    let featurizer = Featurizer::fit(groups, &readings);
    let mut output = std::io::stdout().lock();
    for (reading, class) in readings.iter().zip(set.classes()) {
        let (columns, values): (Vec<_>, Vec<_>) = featurizer.row(reading).entries().unzip();
        writeln!(output, "{}", serde_json::json!({"class": class, "columns": columns, "values": values}))?;
    }
    Ok(())
}
