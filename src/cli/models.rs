//! `newsecho models`: makes the committed models again. The next build takes them in.

use std::fs;
use std::io::{self, BufWriter};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use newsecho_core::classify::{Builtin, Comparison, FeatureGroup, Reading, TrainingSet};
use newsecho_core::learn::encoder::Encoder;
use newsecho_core::records::Example;
use newsecho_core::text::Language;
use newsecho_core::verify::{self, Fusions};
use strum::VariantArray;

use super::data_files::{json_lines, written_examples};
use super::encoder::EncoderOption;
use super::labelled::{self, ClaimSet, MEASURED_NOISE};
use super::table::Table;
use crate::encoder::hub::DEFAULT_ENCODER;
use crate::encoder::source::EncoderSource;

/// Enough for the bar that one in a hundred reaches.
const FITTED_NOISE: Range<usize> = MEASURED_NOISE.end..MEASURED_NOISE.end + 4000;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Train the built-in classifiers on their examples
    Builtins {
        /// Has the examples in `en` and `tr`, and gets the models in `models`
        #[arg(default_value = "crates/core/assets/classify")]
        dir: PathBuf,
    },
    /// Fit the weights of hybrid verification, on every second claim of a set
    Verification {
        /// A set of claims, laid out as docs/verification.md describes
        set: PathBuf,
        #[arg(long, default_value = "crates/core/assets/verify/fusion.json")]
        output: PathBuf,
    },
    /// Print a set's features and each algorithm's F1 as JSON, for scripts/compare_learners.py
    Features {
        /// A folder with train.jsonl and test.jsonl
        set: PathBuf,
        /// Any of counts, tf_idf and embeddings
        #[arg(required = true)]
        groups: Vec<FeatureGroup>,
    },
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Builtins { dir } => builtins(dir),
        Command::Verification { set, output } => verification(set, output),
        Command::Features { set, groups } => features(set, groups),
    }
}

/// The committed models are for the default encoder, whichever the server is given.
fn default_encoder() -> Result<Encoder> {
    EncoderOption { source: EncoderSource::Hub(DEFAULT_ENCODER.into()) }
        .open()?
        .context("there is no encoder")
}

fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

fn builtins(dir: &Path) -> Result<()> {
    let read = |language| {
        written_examples(dir, language).with_context(|| {
            format!("cannot read the examples in {}: run this in the source tree", dir.display())
        })
    };
    let (english, turkish, encoder) =
        (read(Language::English)?, read(Language::Turkish)?, default_encoder()?);
    let mut table =
        Table::new("By cross-validation on the examples", ["Classifier", "Model", "Examples", "Macro F1"]);
    for builtin in Builtin::VARIANTS {
        let (name, models) = (builtin.name(), builtin.train(&english, &turkish, &encoder)?);
        write(&dir.join(format!("models/{name}.postcard")), postcard::to_stdvec(&models)?)?;
        for (kind, trained) in
            [("en, encoder", models.with_encoder), ("en", models.english), ("tr", models.turkish)]
        {
            let report = trained.report;
            table.push([name, kind, &report.examples.to_string(), &format!("{:.3}", report.macro_f1)]);
        }
    }
    Ok(table.print()?)
}

fn verification(folder: &Path, output: &Path) -> Result<()> {
    let mut set = ClaimSet::read(folder, FITTED_NOISE)?;
    set.claims = set.claims.into_iter().step_by(2).collect();
    let fit = |encoder| {
        let fusion = verify::calibrate(&set.index(encoder)?, &set.texts(encoder)?);
        fusion.with_context(|| format!("the noise file needs more than {} tweets", FITTED_NOISE.start))
    };
    let encoder = default_encoder()?;
    let fusions = Fusions { words_alone: fit(None)?, with_encoder: fit(Some(&encoder))? };
    write(output, serde_json::to_string_pretty(&fusions)? + "\n")
}

fn features(folder: &Path, groups: &[FeatureGroup]) -> Result<()> {
    let encoder = groups.contains(&FeatureGroup::Embeddings).then(default_encoder).transpose()?;
    let set = TrainingSet::new(&json_lines(&folder.join("train.jsonl"))?, None)?;
    let test: Vec<Example> = json_lines(&folder.join("test.jsonl"))?;
    let classes =
        labelled::classes(&test, set.labels()).context("test.jsonl has a label that train.jsonl lacks")?;
    let test: Vec<_> = labelled::readings(&test, encoder.as_ref())?.into_iter().zip(classes).collect();
    let comparison = Comparison::new((&set, &Reading::all(&set.texts(), encoder.as_ref())?), &test, groups);
    Ok(serde_json::to_writer(BufWriter::new(io::stdout()), &comparison)?)
}
