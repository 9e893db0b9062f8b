//! `newsecho evaluate`: runs the server's own code on labelled files, and prints tables.

mod classifiers;
mod matchers;
mod trends;
mod verification;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::encoder::EncoderOptions;

#[derive(clap::Args)]
pub struct Options {
    /// Labelled sets, laid out as docs/matching.md, docs/verification.md and docs/classifiers.md describe;
    /// or one file of labelled trends
    #[arg(value_name = "PATH")]
    dir: PathBuf,
    /// Measure one part, not all for which the folder has data
    #[arg(long)]
    only: Option<Part>,
    #[command(flatten)]
    encoder: EncoderOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Matchers,
    Verification,
    Classifiers,
    Trends,
}

impl Part {
    /// Where in the folder its data lies.
    fn data(&self) -> &'static str {
        match self {
            Self::Matchers => "relevance",
            Self::Verification => "verification",
            Self::Classifiers => "classes",
            Self::Trends => "trend-authors.jsonl.gz",
        }
    }
}

pub fn run(Options { dir, only, encoder }: &Options) -> Result<()> {
    if dir.is_file() {
        return trends::print(dir);
    }
    let wanted = only.as_ref().map_or(Part::value_variants(), std::slice::from_ref);
    let present: Vec<_> = wanted.iter().filter(|part| dir.join(part.data()).exists()).collect();
    ensure!(
        !present.is_empty(),
        "{} has no `{}`",
        dir.display(),
        Vec::from_iter(wanted.iter().map(Part::data)).join("` or `")
    );
    present.into_iter().try_for_each(|part| match part {
        Part::Matchers => matchers::print(dir),
        Part::Verification => verification::print(dir, encoder.open()?.as_ref()),
        Part::Classifiers => classifiers::print(dir, encoder.open()?.as_ref()),
        Part::Trends => trends::print(&dir.join(part.data())),
    })
}
