//! Listing the tweets that count for an article.

use newsecho_core::matching::verdict::Kind;
use newsecho_core::records::{Period, Tweet};
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgRow;
use sqlx::{QueryBuilder, Result, Row};
use utoipa::ToSchema;

use crate::counting::sql::{StoryPosts, kind_of, range_of};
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
    /// Linked and related by default.
    pub kind: Option<Kind>,
    pub period: Period,
    pub order: MatchOrder,
}

/// A place in a list of matches.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MatchPosition(i64, String);

pub struct ListedMatch {
    pub tweet: Tweet,
    pub kind: Kind,
    pub marked: bool,
    pub score: Option<f32>,
    pub position: MatchPosition,
}

pub async fn matches(
    db: &Database,
    story: StoryPosts,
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
    let source = match filter.kind {
        Some(Kind::Story) => story.rows(&format!("at >= '{from}' AND at < {to}")),
        _ => "matches".into(),
    };
    let mut query = QueryBuilder::new(format!(
        "SELECT {TWEET_COLUMNS}, linked, own, marked, score, rank
         FROM (SELECT tweet, linked, own, marked, score, {rank} AS rank FROM {source} WHERE NOT expired"
    ));
    if filter.kind != Some(Kind::Story) {
        query.push(" AND own AND article = ").push_bind(story.article.0);
        query.push(" AND at >= ").push_bind(from).push(" AND at < ").push_bind(to);
        if let Some(kind) = filter.kind {
            query.push(" AND linked = ").push_bind(kind == Kind::Linked);
        }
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
    query.build().persistent(filter.kind != Some(Kind::Story)).try_map(|row| listed(&row)).fetch_all(db).await
}

fn listed(row: &PgRow) -> sqlx::Result<ListedMatch> {
    let tweet = read_tweet(row)?;
    let position = MatchPosition(row.try_get("rank")?, tweet.id.to_string());
    Ok(ListedMatch {
        tweet,
        kind: kind_of(row.try_get("linked")?, row.try_get("own")?),
        marked: row.try_get("marked")?,
        score: row.try_get("score")?,
        position,
    })
}
