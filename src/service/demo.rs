//! A week of invented news and posts, so that a new server has something to show.

use std::io::Cursor;
use std::sync::Arc;

use super::{Error, Receipt, Result, Service, Upload};
use crate::formats::ReadOptions;
use crate::records::ArticleRecord;

const ARTICLES: &str = include_str!("../../assets/demo/articles.jsonl");
const TWEETS: &str = include_str!("../../assets/demo/tweets.jsonl");

impl Service {
    /// Overwrites nothing: an article whose id is taken is left out, and the tweets' ids hold `demo-`.
    pub async fn load_demo(&self) -> Result<()> {
        let mut missing = Vec::new();
        for line in ARTICLES.lines() {
            let record: ArticleRecord = serde_json::from_str(line).map_err(Error::internal)?;
            if let Some(id) = record.id
                && self.store.article(&id).await?.is_none()
            {
                missing.push(line);
            }
        }
        if !missing.is_empty() {
            let (upload, receipt) = upload(missing.join("\n"));
            self.close_upload(&receipt, self.upload_articles(upload, false).await).await?;
        }
        let (upload, receipt) = upload(TWEETS.into());
        self.close_upload(&receipt, self.upload_tweets(upload, false).await).await.map(drop)
    }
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
