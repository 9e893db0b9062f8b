//! Articles in the order of their counts.

use newsecho_core::audience::{Pace, Stretch};
use newsecho_core::records::{Article, Period, Time};
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgRow;
use sqlx::{FromRow, QueryBuilder, Result, Row};
use utoipa::ToSchema;

use crate::articles::sql::{ArticleFilter, read_article};
use crate::counting::sql::{Counts, range_of};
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
}

/// A place in a ranking.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct RankPosition(i64, i64);

pub struct Ranked {
    pub article: Article,
    pub counts: Counts,
    pub pace: Pace,
    pub position: RankPosition,
}

/// Counts the tweets of `period` alone. Their pace is that at `end`.
pub async fn ranking(
    db: &Database,
    filter: &ArticleFilter,
    period: Period,
    end: Time,
    ranking: Ranking,
    after: Option<RankPosition>,
    limit: usize,
) -> Result<Vec<Ranked>> {
    let count = |span: Period| {
        let (from, to) = range_of(span.within(period));
        format!(
            "(SELECT count(*) FROM matches WHERE last_at >= {from} AND own AND article = key AND at >= {from} AND at < {to})"
        )
    };
    let of_telling_stretch = |figure: &dyn Fn(Stretch) -> String| {
        let case = |stretch: Stretch| {
            format!("WHEN {} >= {} THEN {}", count(stretch.recent), stretch.least_tweets, figure(stretch))
        };
        format!("CASE {} END", Pace::stretches(end).map(case).join(" "))
    };
    let recent = |stretch: Stretch| format!("{} * {}", stretch.scale, count(stretch.recent));
    let gain = of_telling_stretch(&|stretch| format!("{} - {}", recent(stretch), count(stretch.earlier)));
    let (earlier, recent) =
        (of_telling_stretch(&|stretch| count(stretch.earlier)), of_telling_stretch(&recent));
    let rank = match ranking {
        Ranking::Total => "coalesce(linked + related, 0)",
        Ranking::Linked => "coalesce(linked, 0)",
        Ranking::Related => "coalesce(related, 0)",
        Ranking::Newest => "coalesce(date_part('epoch', published_at), -1e15)::bigint",
        Ranking::Rising => {
            &format!("CASE WHEN linked IS NULL THEN 0 ELSE (({gain}) << 32) + linked + related END")
        }
    };
    let mut query = QueryBuilder::new(format!(
        "SELECT articles.*, linked, related, rank, {earlier} AS earlier, {recent} AS recent FROM (
             SELECT key, coalesce(linked, 0) AS linked, coalesce(related, 0) AS related, last_at, {rank} AS rank
             FROM articles LEFT JOIN {}",
        counts_during(period)
    ));
    query.push(" ON article = key WHERE true");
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

/// Only the articles whose tweets run across an end of the period have theirs counted one by one.
fn counts_during(period: Period) -> String {
    if period == Period::ALWAYS {
        return "counts".into();
    }
    let (from, to) = range_of(period);
    let is_inside = format!("first_at >= {from} AND last_at < {to}");
    format!(
        "(SELECT article, linked, related, last_at FROM counts WHERE {is_inside}
          UNION ALL
          SELECT article, part.*, last_at FROM counts,
              LATERAL (SELECT count(*) FILTER (WHERE linked), count(*) FILTER (WHERE NOT linked) FROM matches
                  WHERE own AND article = counts.article AND at >= {from} AND at < {to}) AS part
          WHERE first_at < {to} AND last_at >= {from} AND NOT ({is_inside})) AS counts"
    )
}

impl FromRow<'_, PgRow> for Ranked {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let article = read_article(row)?;
        let counts = Counts { linked: row.try_get("linked")?, related: row.try_get("related")? };
        let pace = Pace::new([row.try_get("earlier")?, row.try_get("recent")?]);
        Ok(Self { position: RankPosition(row.try_get("rank")?, article.key.0), article, counts, pace })
    }
}
