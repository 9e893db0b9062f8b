//! The tweets that count for an article.

use serde::{Deserialize, Serialize};
use sqlx::postgres::PgRow;
use sqlx::{QueryBuilder, Row};
use utoipa::ToSchema;

use super::copy::Rows;
use super::tweet_rows::{self, TWEET_COLUMNS};
use super::{Result, Store};
use crate::corpus::AuthorKey;
use crate::links::LinkKey;
use crate::records::{ArticleKey, Period, PostType, Time, Tweet};

const UNDATED: i64 = i64::MIN;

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

/// What an article's popularity needs to know of one tweet.
#[derive(Debug, Clone)]
pub struct Tally {
    pub linked: bool,
    pub time: Option<Time>,
    pub author: Option<AuthorKey>,
    pub post_type: PostType,
    pub platform: Option<Box<str>>,
    /// Only of a related tweet.
    pub links: Box<[LinkKey]>,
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

pub(super) fn rows(found: &[(ArticleKey, &[Match])]) -> Rows {
    let mut rows =
        Rows::new("matches", "article, at, author, score, post_type, linked, marked, tweet, platform, links");
    for (article, matches) in found {
        for Match { tweet, score, marked, tally } in *matches {
            let links: Vec<u8> = tally.links.iter().flat_map(|link| link.0.to_be_bytes()).collect();
            let row =
                rows.row().value(article.0).value(tally.time.map_or(UNDATED, |time| time.timestamp_micros()));
            row.value(tally.author.map(|author| author.0 as i64)).value(score).value(tally.post_type as i16);
            row.value(tally.linked).value(marked).value(tweet).value(tally.platform.as_deref());
            row.value(Some(links).filter(|links| !links.is_empty()));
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
    /// A number that changes whenever the article's matches do.
    pub async fn matches_stamp(&self, article: ArticleKey) -> Result<Option<i64>> {
        Ok(sqlx::query_scalar("SELECT stamp FROM counts WHERE article = $1")
            .bind(article.0)
            .fetch_optional(&self.pool)
            .await?)
    }

    pub async fn tallies(&self, article: ArticleKey) -> Result<Vec<Tally>> {
        // One row of arrays arrives several times faster than a row for each tweet.
        let query = "SELECT array_agg(linked), array_agg(at), array_agg(author), array_agg(post_type),
                 array_agg(platform), array_agg(links)
             FROM matches WHERE article = $1 HAVING count(*) > 0";
        type Columns =
            (Vec<bool>, Vec<i64>, Vec<Option<i64>>, Vec<i16>, Vec<Option<String>>, Vec<Option<Vec<u8>>>);
        let columns: Option<Columns> =
            sqlx::query_as(query).bind(article.0).fetch_optional(&self.pool).await?;
        let (linked, times, authors, post_types, platforms, links) = columns.unwrap_or_default();
        let tally = |(at, (platform, links)): (usize, (Option<String>, Option<Vec<u8>>))| Tally {
            linked: linked[at],
            time: Time::from_timestamp_micros(times[at]),
            author: authors[at].map(|author| AuthorKey(author as u64)),
            post_type: PostType::from_repr(post_types[at] as u8).unwrap_or(PostType::Original),
            platform: platform.map(Box::from),
            links: links
                .unwrap_or_default()
                .as_chunks()
                .0
                .iter()
                .map(|link| LinkKey(u64::from_be_bytes(*link)))
                .collect(),
        };
        Ok(platforms.into_iter().zip(links).enumerate().map(tally).collect())
    }

    /// The texts and languages of up to `size` of an article's tweets, as good as random yet the same each time.
    pub async fn sample_of_matches(
        &self,
        article: ArticleKey,
        period: Period,
        size: usize,
    ) -> Result<Vec<(String, Option<String>)>> {
        let query = "SELECT text, language FROM tweets WHERE id = ANY(ARRAY(
                 SELECT tweet FROM matches WHERE article = $1 AND at >= $2 AND at < $3 ORDER BY hashtext(tweet) LIMIT $4))";
        let (from, to) = range_of(period);
        Ok(sqlx::query_as(query)
            .bind(article.0)
            .bind(from)
            .bind(to)
            .bind(size as i64)
            .fetch_all(&self.pool)
            .await?)
    }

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
            MatchOrder::Score => ("coalesce(score * 1e7::float8, -1)::bigint", "DESC", "<"),
        };
        let order = format!("ORDER BY rank {direction}, tweet {direction}");
        let (from, to) = range_of(filter.period);
        let mut query = QueryBuilder::new(format!(
            "SELECT {TWEET_COLUMNS}, linked, marked, score, rank
             FROM (SELECT tweet, linked, marked, score, {rank} AS rank FROM matches WHERE article = "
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
        // A tweet that was just deleted is still among the matches, so the limit applies after the join.
        query.push(format!(" {order} OFFSET 0) AS listed, LATERAL (SELECT * FROM tweets WHERE id = tweet OFFSET 0) AS stored {order} LIMIT "));
        query.push_bind(limit as i64);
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
