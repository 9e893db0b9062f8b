//! The articles and counted tweets of a period, as topics read them.

use newsecho_core::corpus::TweetKey;
use newsecho_core::records::{ArticleKey, Period, Time};
use newsecho_core::stories::{LEAD_CHARACTERS, StoryId};
use newsecho_core::topics::{Article, Expired};
use rustc_hash::FxHashMap;
use sqlx::postgres::PgRow;
use sqlx::{QueryBuilder, Result, Row};

use crate::articles::sql::{ArticleFilter, HEADLINE_COLUMNS, headline, key_numbers};
use crate::counting::sql::range_of;
use crate::runtime::Database;
use crate::stories::sql::decoded;

/// The articles that were published in `period` or have tweets in it. Past `limit`, those with the most tweets, and then the latest.
pub async fn articles_during(
    db: &Database,
    period: Period,
    filter: &ArticleFilter,
    limit: usize,
) -> Result<Vec<ArticleKey>> {
    let mut query =
        QueryBuilder::new("SELECT key FROM articles LEFT JOIN counts ON article = key WHERE true");
    filter.push_to(&mut query);
    if period != Period::ALWAYS {
        let (from, to) = range_of(period);
        query.push(" AND key = ANY (ARRAY (SELECT key FROM articles WHERE true");
        ArticleFilter { published: period, ..Default::default() }.push_to(&mut query);
        query.push(format!(
            " UNION SELECT article FROM counts WHERE last_at >= {from} AND first_at < {to}
                AND EXISTS (SELECT 1 FROM matches WHERE article = counts.article AND at >= {from}  AND at < {to})))"
        ));
    }
    query
        .push(" ORDER BY coalesce(linked + related + story, 0) DESC, key DESC LIMIT ")
        .push_bind(limit as i64);
    Ok(query
        .build_query_scalar()
        .persistent(false)
        .fetch_all(db)
        .await?
        .into_iter()
        .map(ArticleKey)
        .collect())
}

/// In the order of their ids, each with its tweets of `period`.
pub async fn topic_articles(db: &Database, keys: &[ArticleKey], period: Period) -> Result<Vec<Article>> {
    let mut tweets = counted_keys(db, keys, period).await?;
    let article = |row: PgRow| {
        let (tweets, expired) = tweets.remove(&ArticleKey(row.try_get("key")?)).unwrap_or_default();
        Ok(Article {
            headline: headline(&row)?,
            lead: row.try_get::<Option<_>, _>("lead")?.unwrap_or_default(),
            language: row.try_get("language")?,
            story: row.try_get::<Option<_>, _>("story")?.map(StoryId),
            vocabulary: decoded(&row, "vocabulary")?.unwrap_or_default(),
            tweets,
            expired,
        })
    };
    let mut query = QueryBuilder::new(format!(
        "SELECT {HEADLINE_COLUMNS}, key, language, substr(body, 1, {LEAD_CHARACTERS}) AS lead, story, vocabulary
         FROM articles LEFT JOIN (SELECT article, story, vocabulary FROM story_articles) AS grouped ON article = key
         WHERE key = ANY("
    ));
    query.push_bind(key_numbers(keys)).push(") ORDER BY id");
    query.build().try_map(article).fetch_all(db).await
}

/// The tweets of `period` that count for each article, and the expired ones among them.
async fn counted_keys(
    db: &Database,
    articles: &[ArticleKey],
    period: Period,
) -> Result<FxHashMap<ArticleKey, (Vec<TweetKey>, Vec<Expired>)>> {
    // No id holds a control character.
    let query =
        "SELECT article, string_agg(tweet, chr(10)), array_agg(CASE WHEN expired THEN at END),
            array_agg(repeats_author IS TRUE), array_agg(expired AND EXISTS (SELECT 1 FROM interactions WHERE tweet = matches.tweet))
        FROM matches
         WHERE article = ANY($1) AND at >= $2 AND at < $3 GROUP BY article";
    let (from, to) = range_of(period);
    let keys = |row: PgRow| {
        let keys = Vec::from_iter(row.try_get::<&str, _>(1)?.lines().map(TweetKey::of));
        let (times, repeats, interacts): (Vec<Option<i64>>, Vec<bool>, Vec<bool>) =
            (row.try_get(2)?, row.try_get(3)?, row.try_get(4)?);
        let expired = |at: usize| {
            Some(Expired {
                key: keys[at],
                time: Time::from_timestamp_micros(times[at]?)?,
                repeats_author: repeats[at],
                interacts: interacts[at],
            })
        };
        let expired = (0..keys.len()).filter_map(expired).collect();
        Ok((ArticleKey(row.try_get(0)?), (keys, expired)))
    };
    let query = sqlx::query(query).bind(key_numbers(articles)).bind(from).bind(to);
    Ok(query.try_map(keys).fetch_all(db).await?.into_iter().collect())
}
