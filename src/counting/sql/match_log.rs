//! The log of which posts came to count for an article, and which stopped.

use std::collections::BTreeMap;

use newsecho_core::matching::verdict::Kind;
use newsecho_core::records::ArticleKey;
use rustc_hash::FxHashMap;
use sqlx::{PgConnection, Result};

use super::matches::{Match, kind_of};
use super::shards::{SHARDS, shard_of};
use crate::runtime::database::copy::Rows;
use crate::runtime::{Database, from_row};

pub const KEPT_DAYS: i64 = 14;

/// So that a page of the list reads little more than it gives.
const POSTS_A_ROW: usize = 200;

/// The last number of each shard.
pub type Marks = [i64; SHARDS as usize];

#[derive(Default)]
pub struct Movements(BTreeMap<ArticleKey, Vec<(String, char)>>);

impl Movements {
    pub fn left(&mut self, article: ArticleKey, tweet: &str) {
        self.0.entry(article).or_default().push((tweet.into(), '-'));
    }

    /// A row that is replaced by one of the same kind is no movement.
    pub fn add(&mut self, article: ArticleKey, gone: &[Match], new: &[&Match]) {
        let mut before =
            FxHashMap::from_iter(gone.iter().filter(|row| row.own).map(|row| (&row.tweet, row.kind())));
        for found in new.iter().filter(|found| found.own && before.remove(&found.tweet) != Some(found.kind()))
        {
            self.0
                .entry(article)
                .or_default()
                .push((found.tweet.clone(), if found.tally.linked { 'l' } else { 'r' }));
        }
        before.into_keys().for_each(|tweet| self.left(article, tweet));
    }

    pub async fn log(self, connection: &mut PgConnection) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut rows = Rows::new("match_log", "shard, article, tweets, kinds");
        for (&article, posts) in &self.0 {
            for posts in posts.chunks(POSTS_A_ROW) {
                let (tweets, kinds): (Vec<&str>, String) =
                    posts.iter().map(|(tweet, kind)| (tweet.as_str(), kind)).unzip();
                rows.row().value(shard_of(article)).value(article.0).value(tweets.join("\n")).value(kinds);
            }
        }
        rows.copy(connection).await
    }
}

pub struct LoggedMovements {
    pub shard: i16,
    pub number: i64,
    pub id: String,
    /// The article was deleted, and this one has its id now.
    pub successor: Option<i64>,
    tweets: String,
    kinds: String,
}

from_row!(LoggedMovements { shard, number, id, successor, tweets, kinds });

impl LoggedMovements {
    pub fn posts(&self) -> impl Iterator<Item = (&str, Option<Kind>)> {
        self.tweets
            .lines()
            .zip(self.kinds.chars().map(|letter| (letter != '-').then(|| kind_of(letter == 'l', true))))
    }
}

pub async fn match_log_marks(db: &Database) -> Result<Marks> {
    let query =
        "SELECT array_agg((SELECT coalesce(max(number), 0) FROM match_log WHERE shard = each) ORDER BY each)
         FROM generate_series(0, 15) AS each";
    sqlx::query_scalar(query).fetch_one(db).await
}

pub async fn movements_after(db: &Database, marks: &Marks, limit: usize) -> Result<Vec<LoggedMovements>> {
    let query = "SELECT logged.*, coalesce(articles.id, deleted.id, '') AS id, successor.key AS successor
         FROM (SELECT later.* FROM unnest($1::bigint[]) WITH ORDINALITY AS marks (mark, place),
                 LATERAL (SELECT * FROM match_log WHERE shard = place - 1 AND number > mark ORDER BY number LIMIT $2) AS later
             ORDER BY number LIMIT $2) AS logged
         LEFT JOIN articles ON articles.key = article LEFT JOIN deleted_articles AS deleted ON deleted.key = article
         LEFT JOIN articles AS successor ON successor.id = deleted.id ORDER BY number";
    sqlx::query_as(query).bind(marks).bind(limit as i64).fetch_all(db).await
}

/// An article's key, a time and a tweet.
pub type MatchKey = (i64, i64, String);

/// The linked and related posts of all articles, each with its article's id.
pub async fn standing_matches(
    db: &Database,
    after: &MatchKey,
    limit: usize,
) -> Result<Vec<(MatchKey, String, Kind)>> {
    let query = "SELECT article, at, tweet, linked FROM matches
         WHERE own AND (article, at, tweet) > ($1, $2, $3) ORDER BY article, at, tweet LIMIT $4";
    let query = sqlx::query_as(query).bind(after.0).bind(after.1).bind(&after.2).bind(limit as i64);
    let rows: Vec<(i64, i64, String, bool)> = query.fetch_all(db).await?;
    // The log will tell that a deleted article's posts have left.
    let query = "SELECT key, id FROM articles WHERE key = ANY($1) UNION ALL SELECT key, id FROM deleted_articles WHERE key = ANY($1)";
    let ids = sqlx::query_as(query).bind(Vec::from_iter(rows.iter().map(|row| row.0))).fetch_all(db).await?;
    let ids = FxHashMap::<i64, String>::from_iter(ids);
    let named = |(article, at, tweet, linked)| {
        ((article, at, tweet), ids.get(&article).cloned().unwrap_or_default(), kind_of(linked, true))
    };
    Ok(rows.into_iter().map(named).collect())
}

/// A day later than cursors expire, since an entry is dated before it commits.
pub async fn prune_match_log(db: &Database) -> Result<()> {
    let query = sqlx::query("DELETE FROM match_log WHERE at < now() - $1 * interval '1 day'");
    query.bind(KEPT_DAYS as f64 + 1.0).execute(db).await.map(drop)
}
