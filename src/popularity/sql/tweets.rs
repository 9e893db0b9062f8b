//! Listing the tweets that count for an article.

use newsecho_core::matching::verdict::Kind;
use newsecho_core::records::Tweet;
use serde::{Deserialize, Serialize};
use sqlx::{QueryBuilder, Result};
use utoipa::ToSchema;

use super::selection::Selection;
use crate::counting::sql::{ENGAGEMENT, StoryPosts, kind_of};
use crate::runtime::Database;
use crate::tweets::sql::tweets;

#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MatchOrder {
    #[default]
    Newest,
    Oldest,
    /// The highest first.
    Score,
    /// The most likes, reposts, replies and quotes first.
    Engagement,
}

#[derive(Debug, Clone, Default)]
pub struct MatchFilter {
    /// Linked and related by default.
    pub kind: Option<Kind>,
    pub selection: Selection,
    /// Leaves out the retweets whose original is listed.
    pub is_folded: bool,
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
    filter: &MatchFilter,
    after: Option<MatchPosition>,
    limit: usize,
) -> Result<Vec<ListedMatch>> {
    let (rank, direction, beyond) = match filter.order {
        MatchOrder::Newest => ("at", "DESC", "<"),
        MatchOrder::Oldest => ("at", "ASC", ">"),
        // Ties go to the lower id, which is mostly read first, so the top of the list is seldom replaced.
        MatchOrder::Score => ("coalesce(score * -1e7::float8, 1)::bigint", "ASC", ">"),
        MatchOrder::Engagement => (ENGAGEMENT, "DESC", "<"),
    };
    let (article, selected) = (story.article.0, filter.selection.condition());
    let source = match filter.kind {
        Some(Kind::Story) => format!("{} WHERE true", story.rows(&selected)),
        Some(kind) => format!(
            "matches WHERE own AND article = {article} AND {selected} AND linked = {}",
            kind == Kind::Linked
        ),
        None => format!("matches WHERE own AND article = {article} AND {selected}"),
    };
    let start =
        format!("SELECT tweet, linked, own, marked, score, {rank} AS rank FROM {source} AND NOT expired");
    let mut query = QueryBuilder::with_arguments(start, filter.selection.arguments()?);
    if let Some(MatchPosition(last_rank, last_tweet)) = after {
        query
            .push(format!(" AND ({rank}, tweet) {beyond} ("))
            .push_bind(last_rank)
            .push(", ")
            .push_bind(last_tweet)
            .push(")");
    }
    // A tweet that was just deleted is still among the matches, and must not shorten the page.
    let leaving = "SELECT coalesce(sum(cardinality(removed)), 0) FROM tweet_log WHERE version > (SELECT min(matched_through) FROM shards)";
    let leaving: i64 = sqlx::query_scalar(leaving).fetch_one(db).await?;
    query.push(format!(" ORDER BY rank {direction}, tweet {direction} LIMIT {}", limit as i64 + leaving));
    let rows: Vec<(String, bool, bool, bool, Option<f32>, i64)> =
        query.build_query_as().persistent(false).fetch_all(db).await?;
    let mut stored =
        tweets(db, &Vec::from_iter(rows.iter().map(|row| row.0.as_str()))).await?.into_iter().peekable();
    let listed = |(id, linked, own, marked, score, rank)| {
        let tweet = stored.next_if(|tweet| tweet.id.as_str() == id)?;
        Some(ListedMatch {
            tweet,
            kind: kind_of(linked, own),
            marked,
            score,
            position: MatchPosition(rank, id),
        })
    };
    Ok(rows.into_iter().filter_map(listed).take(limit).collect())
}
