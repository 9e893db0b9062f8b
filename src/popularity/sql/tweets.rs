//! Listing the tweets that count for an article.

use newsecho_core::records::{ArticleKey, Period, Tweet};
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgRow;
use sqlx::{QueryBuilder, Result, Row};
use utoipa::ToSchema;

use crate::counting::sql::range_of;
use crate::runtime::Database;
use crate::tweets::sql::{TWEET_COLUMNS, read_tweet};

#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MatchOrder {
    #[default]
    Newest,
    Oldest,
    /// The highest first.
    Score,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct MatchFilter {
    pub linked: Option<bool>,
    pub period: Period,
    pub order: MatchOrder,
}

/// A place in a list of matches.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MatchPosition(i64, String);

pub struct ListedMatch {
    pub tweet: Tweet,
    pub linked: bool,
    pub marked: bool,
    pub score: Option<f32>,
    pub position: MatchPosition,
}

pub async fn matches(
    db: &Database,
    article: ArticleKey,
    filter: MatchFilter,
    after: Option<MatchPosition>,
    limit: usize,
) -> Result<Vec<ListedMatch>> {
    let (rank, direction, beyond) = match filter.order {
        MatchOrder::Newest => ("at", "DESC", "<"),
        MatchOrder::Oldest => ("at", "ASC", ">"),
        // Ties go to the lower id, which is mostly read first, so the top of the list is seldom replaced.
        MatchOrder::Score => ("coalesce(score * -1e7::float8, 1)::bigint", "ASC", ">"),
    };
    let order = format!("ORDER BY rank {direction}, tweet {direction}");
    let (from, to) = range_of(filter.period);
    let mut query = QueryBuilder::new(format!(
        "SELECT {TWEET_COLUMNS}, linked, marked, score, rank
         FROM (SELECT tweet, linked, marked, score, {rank} AS rank FROM matches WHERE NOT expired AND article = "
    ));
    query.push_bind(article.0).push(" AND at >= ").push_bind(from).push(" AND at < ").push_bind(to);
    if let Some(linked) = filter.linked {
        query.push(" AND linked = ").push_bind(linked);
    }
    if let Some(MatchPosition(last_rank, last_tweet)) = after {
        query
            .push(format!(" AND ({rank}, tweet) {beyond} ("))
            .push_bind(last_rank)
            .push(", ")
            .push_bind(last_tweet)
            .push(")");
    }
    // A tweet that was just deleted is still among the matches, and must not shorten the page.
    query.push(format!(
        " {order} LIMIT {limit} + (SELECT coalesce(sum(cardinality(removed)), 0) FROM tweet_log
             WHERE version > (SELECT min(matched_through) FROM shards))) AS listed,
         LATERAL (SELECT * FROM tweets WHERE id = tweet OFFSET 0) AS stored {order} LIMIT {limit}"
    ));
    query.build().try_map(|row| listed(&row)).fetch_all(db).await
}

fn listed(row: &PgRow) -> sqlx::Result<ListedMatch> {
    let tweet = read_tweet(row)?;
    let position = MatchPosition(row.try_get("rank")?, tweet.id.to_string());
    Ok(ListedMatch {
        tweet,
        linked: row.try_get("linked")?,
        marked: row.try_get("marked")?,
        score: row.try_get("score")?,
        position,
    })
}
