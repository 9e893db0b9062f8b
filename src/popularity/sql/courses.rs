//! How the tweets of recent articles came in, by each article's age.

use chrono::TimeDelta;
use newsecho_core::records::{ArticleKey, Time};
use rustc_hash::FxHashMap;
use sqlx::Result;

use crate::runtime::Database;

pub const STEP: TimeDelta = TimeDelta::minutes(5);

/// Articles are compared up to this age.
pub const WEEK: TimeDelta = TimeDelta::days(7);

const MAX_ARTICLES: i64 = 5000;

pub struct PastArticle {
    pub key: ArticleKey,
    pub domain: String,
    pub published_at: Time,
    /// Each step of its age that has tweets, with how many. Those from before publication are in the first.
    steps: Vec<(i64, i64)>,
}

impl PastArticle {
    /// `age` is in whole steps.
    pub fn posts_at(&self, age: TimeDelta) -> u32 {
        let passed = self.steps.iter().filter(|(step, _)| *step < age.num_seconds() / STEP.num_seconds());
        passed.map(|(_, posts)| *posts as u32).sum()
    }
}

/// The latest articles that were published between two times.
pub async fn past_articles(db: &Database, from: Time, to: Time) -> Result<Vec<PastArticle>> {
    let query =
        "SELECT key, domain, published_at FROM articles WHERE published_at >= $1 AND published_at < $2
         ORDER BY published_at DESC LIMIT $3";
    let articles: Vec<(i64, String, Time)> =
        sqlx::query_as(query).bind(from).bind(to).bind(MAX_ARTICLES).fetch_all(db).await?;
    let query = "SELECT article, greatest(0, at - published) / $3, count(*)
         FROM matches JOIN unnest($1::bigint[], $2::bigint[]) AS past (article, published) USING (article)
         WHERE own AND at >= published - $4 AND at < published + $4 GROUP BY 1, 2";
    let (keys, times): (Vec<i64>, Vec<i64>) =
        articles.iter().map(|(key, _, time)| (key, time.timestamp_micros())).unzip();
    let query = sqlx::query_as(query)
        .bind(keys)
        .bind(times)
        .bind(STEP.num_microseconds())
        .bind(WEEK.num_microseconds());
    let mut steps = FxHashMap::<i64, Vec<_>>::default();
    for (key, step, posts) in query.fetch_all(db).await? {
        steps.entry(key).or_default().push((step, posts));
    }
    let past = |(key, domain, published_at)| PastArticle {
        key: ArticleKey(key),
        domain,
        published_at,
        steps: steps.remove(&key).unwrap_or_default(),
    };
    Ok(articles.into_iter().map(past).collect())
}
