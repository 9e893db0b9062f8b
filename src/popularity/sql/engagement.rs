//! The likes, reposts, replies and quotes of an article's tweets.

use newsecho_core::records::{ArticleKey, Period};
use serde::Serialize;
use sqlx::Result;
use utoipa::ToSchema;

use crate::counting::sql::range_of;
use crate::runtime::{Database, from_row};

/// The platforms' own counts, summed. A retweet adds nothing, as it carries its original's.
#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub struct EngagementTotals {
    pub likes: i64,
    pub reposts: i64,
    pub replies: i64,
    pub quotes: i64,
}

from_row!(EngagementTotals { likes, reposts, replies, quotes });

pub async fn engagement(db: &Database, article: ArticleKey, period: Period) -> Result<EngagementTotals> {
    let query =
        "SELECT coalesce(sum(likes), 0)::bigint AS likes, coalesce(sum(reposts), 0)::bigint AS reposts,
             coalesce(sum(replies), 0)::bigint AS replies, coalesce(sum(quotes), 0)::bigint AS quotes
         FROM matches WHERE own AND article = $1 AND at >= $2 AND at < $3";
    let (from, to) = range_of(period);
    sqlx::query_as(query).bind(article.0).bind(from).bind(to).fetch_one(db).await
}
