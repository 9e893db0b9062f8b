//! Finding the posts that name an account, and the retweets of posts. Labelled trends hold posts too.

use super::{Result, Store, tweets};
use crate::records::{Byline, Tweet};

/// The handle in `RT @handle: text`, without its instance. An index has this very expression.
const CREDITED: &str = "lower(left(split_part(split_part(substr(text, 5), ':', 1), '@', 1), 64))";
const HANDLES: &str = "ARRAY (SELECT lower(left(handle, 64)) FROM unnest($1::text[]) AS handle)";

const ALL_POSTS: &str = "(SELECT id, platform, author, author_id, retweet_of, text FROM tweets UNION ALL
    SELECT id, record::json ->> 'platform', author, author_id, record::json ->> 'retweet_of', record::json ->> 'text'
    FROM labelled_tweets) AS posts";

#[derive(sqlx::FromRow)]
pub struct Authorship {
    pub id: String,
    platform: Option<String>,
    author: Option<String>,
    author_id: Option<String>,
    /// The handle whose post it retweets.
    pub credited: Option<String>,
}

impl Authorship {
    pub fn byline(&self) -> Byline<'_> {
        let [platform, author, author_id] =
            [&self.platform, &self.author, &self.author_id].map(Option::as_deref);
        Byline { post: &self.id, platform, author, author_id }
    }
}

impl Store {
    /// On any platform and instance: the posts that have or credit one of these handles, or have one of these ids.
    pub async fn authorships(&self, handles: &[&str], author_ids: &[&str]) -> Result<Vec<Authorship>> {
        let query = format!(
            "SELECT id, platform, author, author_id,
                 CASE WHEN starts_with(text, 'RT @') THEN left(split_part(substr(text, 5), ':', 1), 1024) END AS credited
             FROM {ALL_POSTS} WHERE lower(left(split_part(author, '@', 1), 64)) = ANY({HANDLES}) OR author_id = ANY($2)
                 OR starts_with(text, 'RT @') AND {CREDITED} = ANY({HANDLES})"
        );
        Ok(sqlx::query_as(sqlx::AssertSqlSafe(query))
            .bind(handles)
            .bind(author_ids)
            .fetch_all(&self.pool)
            .await?)
    }

    pub async fn retweet_ids(&self, originals: &[&str]) -> Result<Vec<String>> {
        let query = sqlx::AssertSqlSafe(format!("SELECT id FROM {ALL_POSTS} WHERE retweet_of = ANY($1)"));
        Ok(sqlx::query_scalar(query).bind(originals).fetch_all(&self.pool).await?)
    }

    /// The retweets that credit one of these handles, and do not have their original's id.
    pub async fn crediting(&self, handles: &[&str]) -> Result<Vec<Tweet>> {
        let query = format!(
            "SELECT id FROM {ALL_POSTS}
             WHERE retweet_of IS NULL AND starts_with(text, 'RT @') AND {CREDITED} = ANY({HANDLES})"
        );
        let mut snapshot = self.pool.begin().await?;
        let ids: Vec<String> =
            sqlx::query_scalar(sqlx::AssertSqlSafe(query)).bind(handles).fetch_all(&mut *snapshot).await?;
        tweets::anywhere(&mut snapshot, &Vec::from_iter(ids.iter().map(String::as_str))).await
    }
}
