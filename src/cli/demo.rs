//! A week of invented news and posts, so that a new server has something to show.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::Result;
use newsecho_core::formats::ReadOptions;
use newsecho_core::records::ArticleRecord;

use super::app::App;
use crate::articles;
use crate::ingest::Upload;
use crate::ingest::receipt::Receipt;

const ARTICLES: &str = include_str!("../../assets/demo/articles.jsonl");

const TWEETS: &str = include_str!("../../assets/demo/tweets.jsonl");

/// Overwrites nothing: an article whose id is taken is left out, and the tweets' ids hold `demo-`.
pub async fn load(app: &App) -> Result<()> {
    let (db, mut missing) = (&app.runtime.db, Vec::new());
    for line in ARTICLES.lines() {
        if let Some(id) = serde_json::from_str::<ArticleRecord>(line)?.id
            && articles::sql::article(db, &id).await?.is_none()
        {
            missing.push(line);
        }
    }
    if !missing.is_empty() {
        let (upload, receipt) = upload(missing.join("\n"));
        receipt.close(db, app.articles.upload_articles(upload, false).await).await?;
    }
    let (upload, receipt) = upload(TWEETS.into());
    receipt.close(db, app.tweets.upload_tweets(upload, false).await).await?;
    Ok(app.sources.add_demo_source().await?)
}

fn upload(lines: String) -> (Upload, Arc<Receipt>) {
    let receipt = Arc::new(Receipt::default());
    receipt.name("demo");
    (
        Upload {
            input: Box::new(Cursor::new(lines)),
            options: ReadOptions::default(),
            receipt: receipt.clone(),
        },
        receipt,
    )
}
