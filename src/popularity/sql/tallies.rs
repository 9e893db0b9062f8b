//! An article's matches as its popularity reads them: all at once, or only the latest.

use newsecho_core::corpus::{AuthorKey, TweetKey};

use newsecho_core::records::{ArticleKey, PostType, Time};
use newsecho_core::text::Language;
use sqlx::postgres::PgRow;
use sqlx::{FromRow, Result, Row};

use crate::counting::sql::{Tally, link_keys};
use crate::runtime::Database;

#[derive(Default)]
pub struct Tallies {
    /// While it stays the same, matches are only added. No two articles have the same.
    pub epoch: i64,
    /// Those added later come after this.
    pub added: i64,
    pub tweets: Vec<Tally>,
}

/// All of them, or those that were added `after` an earlier reading.
pub async fn tallies(db: &Database, article: ArticleKey, after: Option<i64>) -> Result<Tallies> {
    // One row of arrays arrives several times faster than a row for each tweet. No id holds a line break.
    let query = "SELECT (SELECT epoch FROM counts WHERE article = $1) AS epoch, coalesce(max(added), $2, 0) AS added,
             string_agg(tweet, chr(10)) AS ids, array_agg(linked) AS linked, array_agg(at) AS times,
             array_agg(author) AS authors, array_agg(account_id) AS account_ids, array_agg(expired) AS expired,
             array_agg(post_type) AS post_types,
             array_agg(platform) AS platforms, array_agg(language) AS languages, array_agg(links) AS links
         FROM matches WHERE own AND article = $1 AND ($2::bigint IS NULL OR added > $2)";
    sqlx::query_as(query).bind(article.0).bind(after).fetch_one(db).await
}

impl FromRow<'_, PgRow> for Tallies {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let (epoch, added) =
            (row.try_get::<Option<_>, _>("epoch")?.unwrap_or_default(), row.try_get("added")?);
        let Some(ids) = row.try_get::<Option<&str>, _>("ids")? else {
            return Ok(Self { epoch, added, tweets: Vec::new() });
        };
        let linked: Vec<bool> = row.try_get("linked")?;
        let times: Vec<i64> = row.try_get("times")?;
        let authors: Vec<Option<i64>> = row.try_get("authors")?;
        let account_ids: Vec<Option<i64>> = row.try_get("account_ids")?;
        let expired: Vec<bool> = row.try_get("expired")?;
        let post_types: Vec<i16> = row.try_get("post_types")?;
        let languages: Vec<Option<String>> = row.try_get("languages")?;
        let platforms: Vec<Option<String>> = row.try_get("platforms")?;
        let links: Vec<Option<Vec<u8>>> = row.try_get("links")?;
        let tally = |(at, id): (usize, &str)| Tally {
            key: TweetKey::of(id),
            linked: linked[at],
            time: Time::from_timestamp_micros(times[at]),
            author: authors[at].map(|author| AuthorKey(author as u64)),
            account_id: account_ids[at].map(|account| AuthorKey(account as u64)),
            expired: expired[at],
            post_type: PostType::from_repr(post_types[at] as u8).unwrap_or(PostType::Original),
            language: languages[at].as_deref().map(Language::from_code),
            platform: platforms[at].as_deref().map(Box::from),
            links: link_keys(links[at].as_deref().unwrap_or_default()),
        };
        Ok(Self { epoch, added, tweets: ids.lines().enumerate().map(tally).collect() })
    }
}
