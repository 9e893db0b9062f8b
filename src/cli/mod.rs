//! The command line: options, and wiring the parts together.

mod access;
mod app;
mod backup;
mod calibrate;
mod data_dir;
mod data_files;
mod database;
mod demo;
mod distribute;
mod encoder;
mod evaluate;
mod export;
mod fetching;
mod following;
mod import;
mod keys;
mod labelled;
mod logging;
mod models;
mod remote;
mod serve;
mod table;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Measures how a news article echoes on social media, with or without a link.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server
    Serve(Box<serve::Options>),
    /// Make, list and revoke API keys
    Keys(keys::Options),
    /// Write everything that is stored to a file, also while the server runs
    Backup(backup::Options),
    /// Load a backup into a new data directory or an empty database
    Restore(backup::Options),
    /// Spread an empty or a used database over a Citus cluster. Safe to run again
    Distribute(distribute::Options),
    /// Send files of tweets, articles and more to a server. Safe to run again
    Import(import::Options),
    /// Write what a study may publish: which tweets count for which article, without their text
    Export(export::Options),
    /// Measure the methods on a folder of labelled data
    Evaluate(evaluate::Options),
    /// Fit the weights of the adaptive matcher again, on a folder of labelled data
    Calibrate(calibrate::Options),
    /// Make the built-in classifiers and the weights of verification again
    #[command(subcommand)]
    Models(models::Command),
    /// Print the OpenAPI document
    Openapi,
}

pub fn run() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Serve(options) => block_on(serve::run(*options)),
        Command::Keys(options) => block_on(keys::run(options)),
        Command::Backup(options) => block_on(backup::dump(options)),
        Command::Restore(options) => block_on(backup::restore(options)),
        Command::Distribute(options) => block_on(distribute::run(options)),
        Command::Import(options) => block_on(import::run(options)),
        Command::Export(options) => block_on(export::run(options)),
        Command::Evaluate(options) => evaluate::run(&options),
        Command::Calibrate(options) => calibrate::run(&options),
        Command::Models(command) => models::run(&command),
        Command::Openapi => print_openapi(),
    };
    if let Err(error) = &outcome {
        let mut causes = Vec::from_iter(error.chain().map(ToString::to_string));
        // The errors of sqlx repeat their causes.
        causes.dedup_by(|cause, effect| effect.contains(cause.as_str()));
        eprintln!("newsecho: {}", causes.join(": "));
    }
    ExitCode::from(u8::from(outcome.is_err()))
}

fn block_on(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(work);
    // A computation that is still running has nobody left to hear its result.
    runtime.shutdown_background();
    outcome
}

fn print_openapi() -> Result<()> {
    use std::io::Write;
    Ok(writeln!(std::io::stdout(), "{}", app::openapi_document().to_pretty_json()?)?)
}
