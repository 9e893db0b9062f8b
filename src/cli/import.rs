//! `newsecho import`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use indicatif::{ProgressBar, ProgressStyle};
use newsecho_core::formats::{DateOrder, UploadParams};
use reqwest::{Body, Method};
use serde::Deserialize;
use tokio_util::io::ReaderStream;

use super::remote::{Refusal, Remote, RemoteOptions};

const BLOCK_BYTES: usize = 256 << 10;
const REJECTIONS_SHOWN: usize = 5;

/// Before a file is sent again to a server that is busy or has lost its database.
const PAUSES: [Duration; 4] =
    [Duration::from_secs(2), Duration::from_secs(10), Duration::from_secs(30), Duration::from_secs(60)];

#[derive(clap::Args)]
pub(super) struct Options {
    /// Files in any accepted format, gzipped or not
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// What the files hold
    #[arg(long = "as", value_enum, default_value = "tweets")]
    kind: Kind,

    /// Columns with unusual names, such as text:Mesaj,created_at:Sent
    #[arg(long, value_name = "FIELD:NAME,...")]
    columns: Option<String>,

    /// Whether 03/04/2024 has the day or the month first
    #[arg(long, value_name = "dmy|mdy")]
    date_order: Option<DateOrder>,

    /// The zone of times that name none, such as Europe/Istanbul
    #[arg(long, value_name = "ZONE")]
    tz: Option<String>,

    /// The character set of files that are not UTF-8, such as windows-1254
    #[arg(long)]
    charset: Option<String>,

    /// Store again the tweets that were deleted
    #[arg(long)]
    restore: bool,

    /// Do not fetch the pages of articles that have no text
    #[arg(long)]
    no_fetch: bool,

    #[command(flatten)]
    remote: RemoteOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Tweets,
    Articles,
    ShortLinks,
    LabelledTrends,
    Follows,
}

#[derive(Deserialize)]
struct Report {
    upload: Option<String>,
    inserted: u64,
    updated: u64,
    duplicates: u64,
    rejected: u64,
    renamed: Option<u64>,
    undated: Option<u64>,
    deleted: Option<u64>,
    unresolved_links: Option<u64>,
    errors: Vec<Rejected>,
}

#[derive(Deserialize)]
struct Rejected {
    line: u64,
    detail: String,
}

/// A file that fails does not stop the others.
pub(super) async fn run(options: Options) -> Result<()> {
    let Options { files, kind, columns, date_order, tz, charset, restore, no_fetch, remote } = options;
    let mut params = UploadParams {
        columns,
        date_order,
        tz,
        charset,
        restore,
        name: None,
        fetch: no_fetch.then_some(false),
    };
    let route: &[&str] = match kind {
        Kind::Tweets => &["tweets"],
        Kind::Articles => &["articles", "batch"],
        Kind::ShortLinks => &["short-links"],
        Kind::LabelledTrends => &["trends", "labelled"],
        Kind::Follows => &["follows"],
    };
    let remote = Remote::new(remote)?;
    let mut failed = 0;
    for file in &files {
        params.name = file.file_name().map(|name| name.to_string_lossy().into_owned());
        let mut pauses = PAUSES.into_iter();
        let outcome = loop {
            let outcome = send(&remote, route, &params, file).await;
            let refusal = outcome.as_ref().err().and_then(|error| error.downcast_ref::<Refusal>());
            match refusal.filter(|refusal| matches!(refusal.status, 429 | 503)).zip(pauses.next()) {
                Some((refusal, pause)) => {
                    eprintln!("{}: {refusal}; waiting {} s", file.display(), pause.as_secs());
                    tokio::time::sleep(pause).await;
                }
                None => break outcome,
            }
        };
        match outcome {
            Ok(report) => print_report(file, &report)?,
            Err(error) => {
                failed += 1;
                eprintln!("{}: {}", file.display(), with_options(&format!("{error:#}")));
            }
        }
    }
    ensure!(failed == 0, "{failed} of {} files failed; sending all of them again is safe", files.len());
    Ok(())
}

async fn send(remote: &Remote, route: &[&str], params: &UploadParams, path: &Path) -> Result<Report> {
    let file = tokio::fs::File::open(path).await.context("cannot open it")?;
    let metadata = file.metadata().await?;
    ensure!(!metadata.is_dir(), "it is a folder: name the files in it");
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes} {eta}")?;
    let bar = ProgressBar::new(metadata.len()).with_style(style).with_message(path.display().to_string());
    let progress = bar.clone();
    let blocks = ReaderStream::with_capacity(file, BLOCK_BYTES)
        .inspect_ok(move |block| progress.inc(block.len() as u64));
    let response =
        remote.send(remote.request(Method::POST, route).query(params).body(Body::wrap_stream(blocks))).await;
    bar.finish_and_clear();
    Ok(response?.json().await?)
}

fn print_report(file: &Path, report: &Report) -> io::Result<()> {
    let Report { inserted, updated, duplicates, rejected, errors, .. } = report;
    let remarks = [
        (report.renamed, "under another id, as theirs is taken"),
        (report.undated, "with no date"),
        (report.deleted, "deleted by notices"),
        (report.unresolved_links, "with unresolved short links"),
    ];
    let remark = |(count, what): (Option<u64>, _)| {
        count.filter(|&count| count > 0).map(|count| format!("; {count} {what}"))
    };
    let id = report.upload.iter().map(|id| format!(" (upload {id})"));
    let (file, remarks) =
        (file.display(), String::from_iter(remarks.into_iter().filter_map(remark).chain(id)));
    writeln!(
        io::stdout(),
        "{file}: {inserted} inserted, {updated} updated, {duplicates} duplicates, {rejected} rejected{remarks}"
    )?;
    for Rejected { line, detail } in errors.iter().take(REJECTIONS_SHOWN) {
        eprintln!("{file}:{line}: {}", with_options(detail));
    }
    Ok(())
}

/// The server's advice names query parameters, which are options here.
fn with_options(advice: &str) -> String {
    advice
        .replace("`?date_order=", "`--date-order ")
        .replace("`?columns=", "`--columns ")
        .replace("`?charset=", "`--charset ")
        .replace("send it to /tweets", "import it `--as tweets`")
        .replace("send it to /articles/batch", "import it `--as articles`")
}
