//! The rough course of many articles' tweets, in one query.

use newsecho_core::records::{ArticleKey, Period, Time};
use rustc_hash::FxHashMap;
use serde::Serialize;
use sqlx::Result;
use utoipa::ToSchema;

use super::selection::Selection;
use crate::counting::sql::UNDATED;
use crate::runtime::Database;

/// Eight hours each, in an article's usual window.
const STEPS: usize = 24;

/// An article's tweets in 24 equal steps.
#[derive(Serialize, ToSchema)]
pub struct Sparkline {
    #[schema(value_type = String, format = DateTime)]
    pub from: Time,
    #[schema(value_type = String, format = DateTime)]
    pub to: Time,
    #[schema(value_type = Vec<i64>)]
    pub linked: [i64; STEPS],
    #[schema(value_type = Vec<i64>)]
    pub related: [i64; STEPS],
}

/// An open end of a period lies at the article's first or last tweet. One with no tweet in it is left out.
pub async fn sparklines(
    db: &Database,
    articles: &[(ArticleKey, Period)],
    selection: &Selection,
) -> Result<FxHashMap<ArticleKey, Sparkline>> {
    let query = format!("SELECT article, first, last, (at - first) * $7 / (last - first) AS step, linked, count(*)
         FROM matches JOIN (
             SELECT article, coalesce(given_first, min(at)) AS first, coalesce(given_last, max(at) + 1) AS last
             FROM matches JOIN unnest($3::bigint[], $4::bigint[], $5::bigint[]) AS wanted (article, given_first, given_last) USING (article)
             WHERE own AND at > $6 GROUP BY article, given_first, given_last) AS ends USING (article)
         WHERE own AND at >= first AND at < last {} GROUP BY 1, 2, 3, 4, 5", selection.of_posts());
    let ends = |end: fn(&Period) -> Option<Time>| {
        Vec::from_iter(articles.iter().map(|(_, period)| end(period).map(|time| time.timestamp_micros())))
    };
    let rows: Vec<(i64, i64, i64, i64, bool, i64)> =
        sqlx::query_as_with(sqlx::AssertSqlSafe(query), selection.arguments()?)
            .bind(Vec::from_iter(articles.iter().map(|(key, _)| key.0)))
            .bind(ends(|period| period.from))
            .bind(ends(|period| period.to))
            .bind(UNDATED)
            .bind(STEPS as i64)
            .fetch_all(db)
            .await?;
    let mut sparklines = FxHashMap::default();
    for (key, first, last, step, linked, tweets) in rows {
        let [from, to] = [first, last].map(|micros| Time::from_timestamp_micros(micros).unwrap_or_default());
        let empty = Sparkline { from, to, linked: [0; STEPS], related: [0; STEPS] };
        let sparkline = sparklines.entry(ArticleKey(key)).or_insert(empty);
        (if linked { &mut sparkline.linked } else { &mut sparkline.related })[step as usize] = tweets;
    }
    Ok(sparklines)
}
