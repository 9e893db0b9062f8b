//! `newsecho export`: what a study may publish. Platforms allow sharing the ids of posts, not their text.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressIterator};
use newsecho_core::formats::defused;
use newsecho_core::records::Period;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::remote::{Remote, RemoteOptions};

/// Of the folder's layout.
const FORMAT: u32 = 1;
const ASK_EVERY: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(super) struct Options {
    /// A new folder for matches.csv and study.json
    #[arg(default_value = "newsecho-export")]
    folder: PathBuf,

    #[command(flatten)]
    remote: RemoteOptions,
}

#[derive(Deserialize)]
struct Status {
    release: String,
    articles: u64,
    tweets: u64,
    settled: bool,
    failed_jobs: u64,
}

#[derive(Serialize, Deserialize)]
struct Article {
    id: String,
    url: String,
    aliases: Vec<String>,
    language: Option<String>,
    published_at: Option<String>,
    window: Period,
    story_id: Option<i64>,
    require: Vec<String>,
    exclude: Vec<String>,
    /// Its id in the list of articles, and then its settings.
    matcher: Value,
    #[serde(default)]
    tweets: u64,
}

#[derive(Deserialize)]
struct Match {
    id: String,
    kind: String,
    score: Option<f32>,
    marked: bool,
}

pub(super) async fn run(Options { folder, remote }: Options) -> Result<()> {
    ensure!(!folder.exists(), "{} exists: name a new folder", folder.display());
    let remote = Remote::new(remote)?;
    let status = settled(&remote).await?;
    ensure!(
        status.failed_jobs == 0,
        "the matching of {} articles failed: /status says why",
        status.failed_jobs
    );
    // The folder gets its name only when it is whole.
    let parent = folder.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft =
        tempfile::tempdir_in(parent).with_context(|| format!("cannot write in {}", parent.display()))?;

    let mut articles: Vec<Article> = Vec::new();
    remote
        .each(&["articles"], |article| {
            articles.push(article);
            Ok(())
        })
        .await?;
    articles.sort_by(|one, other| one.id.cmp(&other.id));
    let matches = write_matches(&remote, &mut articles, &draft.path().join("matches.csv")).await?;
    let after: Status = remote.get(&["status"]).await?;
    let study = json!({
        "format": FORMAT,
        "release": status.release,
        "exported_at": chrono::Utc::now(),
        "tweets_stored": status.tweets,
        "changed_meanwhile": !after.settled || (after.articles, after.tweets) != (status.articles, status.tweets),
        "articles": articles,
    });
    fs::write(draft.path().join("study.json"), format!("{study:#}\n"))?;
    fs::rename(draft.path(), &folder)?;
    writeln!(io::stdout(), "{}: {matches} matches of {} articles", folder.display(), articles.len())?;
    if study["changed_meanwhile"] == true {
        eprintln!(
            "the data changed during the export: pause the uploads and export again for one moment's counts"
        );
    }
    Ok(())
}

async fn settled(remote: &Remote) -> Result<Status> {
    let spinner = ProgressBar::new_spinner().with_message("waiting for the counts to settle");
    loop {
        let status: Status = remote.get(&["status"]).await?;
        if status.settled {
            return Ok(status);
        }
        spinner.tick();
        tokio::time::sleep(ASK_EVERY).await;
    }
}

/// Also completes each article, and returns the number of rows.
async fn write_matches(remote: &Remote, articles: &mut [Article], path: &Path) -> Result<u64> {
    let mut table = csv::Writer::from_writer(File::create(path)?);
    table.write_record(["article", "tweet_id", "kind", "score", "marked"])?;
    for Article { id, matcher, tweets, .. } in articles.iter_mut().progress() {
        *matcher = remote.get(&["articles", id, "matchers", matcher.as_str().unwrap_or_default()]).await?;
        let write = |found: Match| {
            *tweets += 1;
            Ok(table.serialize((defused(id), defused(&found.id), found.kind, found.score, found.marked))?)
        };
        remote.each(&["articles", id, "tweets"], write).await?;
    }
    table.flush()?;
    Ok(articles.iter().map(|article| article.tweets).sum())
}
