//! `newsecho models`: makes the committed models again. The next build takes them in.

use std::fs;
use std::io::{self, BufWriter};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use newsecho_core::calibration::comments::{self, CommentSet};
use newsecho_core::classify::{Builtin, Comparison, FeatureGroup, Reading, TrainingSet};
use newsecho_core::learn::encoder::{Bridge, Encoders};
use newsecho_core::matching::second_stage::Meanings;
use newsecho_core::records::Example;
use newsecho_core::text::Language;
use newsecho_core::verify::{self, Fusions};
use serde::Deserialize;
use strum::VariantArray;
use xxhash_rust::xxh3::xxh3_64;

use super::data_files::{json_lines, judgments, written_examples};
use super::encoder::EncoderOptions;
use super::labelled::{self, ClaimSet, MEASURED_NOISE};
use super::table::Table;

/// Enough for the bar that one in a hundred reaches.
const FITTED_NOISE: Range<usize> = MEASURED_NOISE.end..MEASURED_NOISE.end + 4000;

const BRIDGE_TEXTS_A_FILE: usize = 4000;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Fit the rotation from the multilingual encoder's vectors to the English encoder's. The others need it built in
    Bridge {
        /// JSON Lines of English tweets or articles, of as many kinds as possible
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[arg(long, default_value = "crates/core/assets/encoder/bridge.postcard")]
        output: PathBuf,
    },
    /// Train the built-in classifiers on their examples
    Builtins {
        /// Has the examples in `en` and `tr`, and gets the models in `models`
        #[arg(default_value = "crates/core/assets/classify")]
        dir: PathBuf,
    },
    /// Fit the weights by which comments are judged, and print how they do on articles left out
    Comments {
        /// Has a folder for each set, laid out as docs/matching.md describes
        dir: PathBuf,
        #[arg(long, default_value = "crates/core/assets/matching/comments.json")]
        output: PathBuf,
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
        Command::Bridge { files, output } => bridge(files, output),
        Command::Builtins { dir } => builtins(dir),
        Command::Comments { dir, output } => comments(dir, output),
        Command::Verification { set, output } => verification(set, output),
        Command::Features { set, groups } => features(set, groups),
    }
}

/// The committed models are for the default encoder, whichever the server is given.
fn default_encoder() -> Result<Encoders> {
    EncoderOptions::default().open()?.context("there is no encoder")
}

fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

fn bridge(files: &[PathBuf], output: &Path) -> Result<()> {
    #[derive(Deserialize)]
    struct Record {
        #[serde(alias = "title")]
        text: String,
        #[serde(default)]
        body: String,
    }
    let mut texts = Vec::new();
    for file in files {
        let records: Vec<Record> = json_lines(file)?;
        let drawn = records.iter().step_by(records.len().div_ceil(BRIDGE_TEXTS_A_FILE).max(1));
        texts.extend(drawn.map(|record| format!("{} {}", record.text, record.body)));
    }
    texts.retain(|text| Language::detect(text) == Language::English);
    texts.sort_by_key(|text| xxh3_64(text.as_bytes()));
    ensure!(texts.len() >= 2000, "a bridge needs 2,000 English texts, and there are {}", texts.len());
    let [Some(english), Some(multilingual)] = EncoderOptions::default().open_each()? else {
        bail!("there is no encoder")
    };
    let texts = Vec::from_iter(texts.iter().map(String::as_str));
    let (unseen, fitted) = texts.split_at(texts.len() / 20);
    let bridge = Bridge::fit(&multilingual, &english, fitted)?;
    let agreement = bridge.agreement(&multilingual, &english, unseen)?;
    eprintln!(
        "Fitted on {} texts. On {} others, the mean cosine is {agreement:.3}.",
        fitted.len(),
        unseen.len()
    );
    write(output, postcard::to_stdvec(&bridge)?)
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
        for (kind, trained) in [
            ("en, encoder", models.with_encoder),
            ("en", models.english),
            ("tr", models.turkish),
            ("any, encoder", models.by_meaning),
        ] {
            let report = trained.report;
            table.push([name, kind, &report.examples.to_string(), &format!("{:.3}", report.macro_f1)]);
        }
    }
    Ok(table.print()?)
}

fn comments(dir: &Path, output: &Path) -> Result<()> {
    let read = |set: &PathBuf| {
        Ok(CommentSet {
            name: labelled::name(set),
            articles: json_lines(&set.join("articles.jsonl"))?,
            comments: json_lines(&set.join("tweets.jsonl"))?,
            judged: judgments(&set.join("judgments.tsv"))?,
        })
    };
    let sets: Vec<_> = labelled::sets(dir, "")?.iter().map(read).collect::<Result<_>>()?;
    ensure!(!sets.is_empty(), "{} has no set of comments", dir.display());
    let (weights, accuracies) = comments::calibrate(&sets, &Meanings::of(Arc::new(default_encoder()?)))?;
    let json = serde_json::to_string(&weights)?;
    write(output, json.replace("},\"", "},\n\"") + "\n")?;
    let mut table = Table::new(
        "Right answers, each article left out",
        ["Comments", "With the encoder", "On words alone"],
    );
    for (group, shares) in accuracies {
        table.push([group].into_iter().chain(shares.map(|share| format!("{share:.3}"))));
    }
    Ok(table.print()?)
}

fn verification(folder: &Path, output: &Path) -> Result<()> {
    let mut set = ClaimSet::read(folder, FITTED_NOISE)?;
    set.claims = set.claims.into_iter().step_by(2).collect();
    let encoder = default_encoder()?;
    let mut table = Table::new(
        "The written claims, each article left out",
        ["Judged", "Reported, covered", "Another event, covered"],
    );
    let mut fit = |name: &str, encoder| {
        let fusion = verify::calibrate(&set.index(encoder)?, &set.texts(encoder)?);
        let fusion = fusion
            .with_context(|| format!("the noise file needs more than {} tweets", FITTED_NOISE.start))?;
        let (fusion, covered) = verify::calibrate_agreement(fusion, encoder)?;
        table.push([name.to_owned()].into_iter().chain(covered.map(|share| format!("{share:.3}"))));
        anyhow::Ok(fusion)
    };
    let fusions = Fusions {
        words_alone: fit("On words alone", None)?,
        with_encoder: fit("With the encoder", Some(&encoder))?,
    };
    write(output, serde_json::to_string_pretty(&fusions)? + "\n")?;
    Ok(table.print()?)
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
