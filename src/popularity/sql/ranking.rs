//! Articles in the order of their counts.

use newsecho_core::audience::{Pace, Stretch};
use newsecho_core::records::{Article, ArticleKey, Period, Time};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, FromRow, QueryBuilder, Result, Row};
use utoipa::ToSchema;

use super::selection::Selection;
use crate::articles::sql::{ArticleFilter, key_numbers, read_article};
use crate::counting::sql::{Counts, ENGAGEMENT, range_of};
use crate::http::PostParams;
use crate::runtime::Database;

#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ranking {
    #[default]
    Total,
    Linked,
    Related,
    /// The latest published first.
    Newest,
    /// The greatest gain in tweets per hour first, then the most tweets.
    Rising,
    /// The most likes, reposts, replies and quotes first.
    Engagement,
}

/// A place in a ranking.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct RankPosition(i64, i64);

pub struct Ranked {
    pub article: Article,
    pub counts: Counts,
    pub engagement: i64,
    pub position: RankPosition,
}

/// Counts the tweets of `selection` alone. Their pace is that at `end`.
pub async fn ranking(
    db: &Database,
    filter: &ArticleFilter,
    selection: &Selection,
    end: Time,
    ranking: Ranking,
    after: Option<RankPosition>,
    limit: usize,
) -> Result<Vec<Ranked>> {
    let (mut gains, rank) = (
        String::new(),
        match ranking {
            Ranking::Total => "coalesce(linked + related, 0)",
            Ranking::Linked => "coalesce(linked, 0)",
            Ranking::Related => "coalesce(related, 0)",
            Ranking::Engagement => "coalesce(engagement, 0)",
            Ranking::Newest => "coalesce(date_part('epoch', published_at), -1e15)::bigint",
            Ranking::Rising => "coalesce((gain << 32) + linked + related, 0)",
        },
    );
    if let Ranking::Rising = ranking {
        let gain = |stretch: Stretch| {
            format!("{} - {}", recent(selection, stretch), count(selection, stretch.earlier))
        };
        // Citus cannot take subqueries on `matches` into a join with `articles`, and this keeps them out of it.
        let fence = if db.is_cluster { "OFFSET 0" } else { "" };
        let gain = of_telling_stretch(selection, end, &gain);
        gains = format!(
            "LEFT JOIN (SELECT article, {gain} AS gain FROM counts {fence}) AS gains ON gains.article = counts.article"
        );
    }
    let start = format!(
"SELECT articles.*, linked, related, engagement, rank FROM (
             SELECT key, coalesce(linked, 0) AS linked, coalesce(related, 0) AS related, coalesce(engagement, 0) AS engagement, {rank} AS rank
             FROM articles LEFT JOIN {} ON counts.article = key {gains} WHERE true", counts_of(selection));
    let mut query = QueryBuilder::with_arguments(start, selection.arguments()?);
    filter.push_to(&mut query);
    if let Some(RankPosition(last_rank, last_key)) = after {
        query
            .push(format!(" AND ({rank}, key) < ("))
            .push_bind(last_rank)
            .push(", ")
            .push_bind(last_key)
            .push(")");
    }
    query.push(" ORDER BY rank DESC, key DESC LIMIT ").push_bind(limit as i64);
    query.push(") AS ranked JOIN articles USING (key) ORDER BY rank DESC, key DESC");
    query.build_query_as().fetch_all(db).await
}

/// Of those that have had a tweet.
pub async fn paces(
    db: &Database,
    articles: &[ArticleKey],
    selection: &Selection,
    end: Time,
) -> Result<FxHashMap<ArticleKey, Pace>> {
    let earlier = of_telling_stretch(selection, end, &|stretch| count(selection, stretch.earlier));
    let recent = of_telling_stretch(selection, end, &|stretch| recent(selection, stretch));
    let query =
        AssertSqlSafe(format!("SELECT article, {earlier}, {recent} FROM counts WHERE article = ANY($3)"));
    let rows =
        sqlx::query_as_with(query, selection.arguments()?).bind(key_numbers(articles)).fetch_all(db).await?;
    Ok(rows
        .into_iter()
        .map(|(key, earlier, recent)| (ArticleKey(key), Pace::new([earlier, recent])))
        .collect())
}

/// The tweets in `span` of the article of a row of `counts`.
fn count(selection: &Selection, span: Period) -> String {
    let within = Selection { period: span.within(selection.period), ..selection.clone() };
    let (from, condition) = (range_of(within.period).0, within.condition());
    format!(
        "(SELECT count(*) FROM matches WHERE last_at >= {from} AND own AND article = counts.article AND {condition})"
    )
}

fn recent(selection: &Selection, stretch: Stretch) -> String {
    format!("{} * {}", stretch.scale, count(selection, stretch.recent))
}

fn of_telling_stretch(selection: &Selection, end: Time, figure: &dyn Fn(Stretch) -> String) -> String {
    let case = |stretch: Stretch| {
        format!(
            "WHEN {} >= {} THEN {}",
            count(selection, stretch.recent),
            stretch.least_tweets,
            figure(stretch)
        )
    };
    format!("CASE {} END", Pace::stretches(end).map(case).join(" "))
}

/// Only the articles that have tweets outside the selection too have theirs counted one by one.
fn counts_of(selection: &Selection) -> String {
    if *selection == Selection::default() {
        return "counts".into();
    }
    let ((from, to), condition) = (range_of(selection.period), selection.condition());
    let is_inside =
        format!("{} AND first_at >= '{from}' AND last_at < {to}", selection.posts == PostParams::default());
    format!(
"(SELECT article, linked, related, engagement FROM counts WHERE {is_inside}
          UNION ALL
          SELECT article, part.* FROM counts,
              LATERAL (SELECT count(*) FILTER (WHERE linked) AS linked, count(*) FILTER (WHERE NOT linked) AS related,
                      sum({ENGAGEMENT})::bigint AS engagement
                  FROM matches WHERE own AND article = counts.article AND {condition}) AS part
          WHERE first_at < {to} AND last_at >= '{from}' AND NOT ({is_inside})) AS counts")
}

impl FromRow<'_, PgRow> for Ranked {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let article = read_article(row)?;
        let counts = Counts { linked: row.try_get("linked")?, related: row.try_get("related")? };

        Ok(Self {
            position: RankPosition(row.try_get("rank")?, article.key.0),
            article,
            counts,
            engagement: row.try_get("engagement")?,
        })
    }
}
