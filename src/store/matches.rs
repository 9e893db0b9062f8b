//! The tweets that count for an article.

use serde::{Deserialize, Serialize};
use sqlx::postgres::PgRow;
use sqlx::{QueryBuilder, Row};
use utoipa::ToSchema;

use super::copy::Rows;
use super::tweet_rows::{self, TWEET_COLUMNS};
use super::{Result, Store, Tally};
use crate::records::{ArticleKey, Period, Time, Tweet};

pub(super) const UNDATED: i64 = i64::MIN;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub linked: i64,
    pub related: i64,
}

pub struct Match {
    pub tweet: String,
    pub score: Option<f32>,
    pub marked: bool,
    pub tally: Tally,
}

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

impl Match {
    pub(super) fn at(&self) -> i64 {
        self.tally.time.map_or(UNDATED, |time| time.timestamp_micros())
    }
}

/// Some matches of one article, and their value of `added`.
pub(super) type Batch<'a> = (ArticleKey, &'a [Match], Option<i64>);

pub(super) fn rows(batches: &[Batch]) -> Rows {
    let mut rows = Rows::new(
        "matches",
        "article, at, author, score, post_type, linked, marked, tweet, platform, links, added, account_id",
    );
    for &(article, matches, added) in batches {
        for found @ Match { tweet, score, marked, tally } in matches {
            let links: Vec<u8> = tally.links.iter().flat_map(|link| link.0.to_be_bytes()).collect();
            let row = rows.row().value(article.0).value(found.at());
            row.value(tally.author.map(|author| author.0 as i64)).value(score).value(tally.post_type as i16);
            row.value(tally.linked).value(marked).value(tweet).value(tally.platform.as_deref());
            row.value(Some(links).filter(|links| !links.is_empty())).value(added);
            row.value(tally.account_id.map(|account| account.0 as i64));
        }
    }
    rows
}

/// The values of `at` that a period selects, the end excluded.
pub(super) fn range_of(period: Period) -> (i64, i64) {
    let earliest = if period == Period::ALWAYS { UNDATED } else { UNDATED + 1 };
    let micros = |time: Option<Time>, open| time.map_or(open, |time| time.timestamp_micros());
    (micros(period.from, earliest), micros(period.to, i64::MAX))
}

impl Store {
    pub async fn matches(
        &self,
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
        Ok(query.build().try_map(|row| listed(&row)).fetch_all(&self.pool).await?)
    }
}

fn listed(row: &PgRow) -> sqlx::Result<ListedMatch> {
    let tweet = tweet_rows::read(row)?;
    let position = MatchPosition(row.try_get("rank")?, tweet.id.to_string());
    Ok(ListedMatch {
        tweet,
        linked: row.try_get("linked")?,
        marked: row.try_get("marked")?,
        score: row.try_get("score")?,
        position,
    })
}
