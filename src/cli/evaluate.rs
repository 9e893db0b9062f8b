//! `newsecho evaluate`: runs the server's own code on labelled files, and prints tables.

mod matchers;

use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Options {
    /// Labelled sets, laid out as docs/matching.md describes
    dir: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    matchers::print(&options.dir)
}
