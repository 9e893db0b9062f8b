//! Counting the tweets of stories.

use newsecho_core::records::Period;
use rustc_hash::FxHashMap;
use sqlx::{QueryBuilder, Result};

use crate::articles::sql::{ArticleFilter, HEADLINE_COLUMNS, headline};
use crate::counting::sql::range_of;
use crate::popularity::stories::Member;
use crate::runtime::{Database, from_row};

from_row!(Member { headline = |row| headline(row), story, pinned, linked, related });

/// From the id `highest` down, those with an article that fits.
pub async fn newest_stories(
    db: &Database,
    filter: &ArticleFilter,
    highest: i64,
    limit: usize,
) -> Result<Vec<i64>> {
    let mut query = QueryBuilder::new(
        "SELECT DISTINCT story FROM story_articles JOIN articles ON key = article WHERE story <= ",
    );
    filter.push_to(query.push_bind(highest));
    query.push(" ORDER BY story DESC LIMIT ").push_bind(limit as i64).build_query_scalar().fetch_all(db).await
}

/// Of those with an article that fits and tweets around `period`, the ones whose articles have the most at any time.
pub async fn busiest_stories(
    db: &Database,
    filter: &ArticleFilter,
    period: Period,
    limit: usize,
) -> Result<Vec<i64>> {
    let (from, to) = range_of(period);
    let mut query = QueryBuilder::new(
        "SELECT grouped.story FROM counts JOIN story_articles AS grouped USING (article) JOIN articles ON key = article WHERE last_at >= ",
    );
    filter.push_to(query.push_bind(from).push(" AND first_at < ").push_bind(to));
    query
        .push(" GROUP BY 1 ORDER BY sum(linked + related + counts.story) DESC, 1 LIMIT ")
        .push_bind(limit as i64);
    query.build_query_scalar().fetch_all(db).await
}

/// For each story that has tweets in `period`: how many, and how many of them link one of its articles.
pub async fn story_totals(
    db: &Database,
    stories: &[i64],
    period: Period,
) -> Result<FxHashMap<i64, (i64, i64)>> {
    let query = "SELECT story, count(DISTINCT tweet), count(DISTINCT tweet) FILTER (WHERE linked)
         FROM matches JOIN story_articles USING (article) WHERE story = ANY($1) AND at >= $2 AND at < $3 GROUP BY story";
    let (from, to) = range_of(period);
    let rows = sqlx::query_as(query).bind(stories).bind(from).bind(to).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(story, total, linked)| (story, (total, linked))).collect())
}

/// The most talked about in `period` first.
pub async fn story_members(db: &Database, stories: &[i64], period: Period) -> Result<Vec<Member>> {
    let query = format!(
        "SELECT {HEADLINE_COLUMNS}, story, pinned, coalesce(linked, 0) AS linked, coalesce(related, 0) AS related
         FROM articles JOIN (SELECT article, story, pinned FROM story_articles WHERE story = ANY($1)) AS grouped ON key = article
         LEFT JOIN (SELECT article, count(*) FILTER (WHERE linked) AS linked, count(*) FILTER (WHERE NOT linked) AS related
             FROM matches JOIN story_articles USING (article) WHERE story = ANY($1) AND own AND at >= $2 AND at < $3
             GROUP BY article) AS counted USING (article)
         ORDER BY coalesce(linked + related, 0) DESC, id"
    );
    let (from, to) = range_of(period);
    sqlx::query_as(sqlx::AssertSqlSafe(query)).bind(stories).bind(from).bind(to).fetch_all(db).await
}
