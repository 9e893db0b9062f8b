//! Finding the posts that name an account, and the retweets of posts. Labelled trends hold posts too.

use std::sync::LazyLock;

use super::{Result, Store, tweets};
use crate::records::{Byline, Tweet};

/// The handle in `RT @handle: text`, without its instance. An index has this very expression.
const CREDITED: &str = "lower(left(split_part(split_part(substr(text, 5), ':', 1), '@', 1), 64))";
const HANDLES: &str = "ARRAY (SELECT lower(left(handle, 64)) FROM unnest($1::text[]) AS handle)";

/// Each post of a labelled trend as JSON, also of the earlier versions that taking an upload back would restore.
pub(super) const LABELLED_POSTS: &str = "(SELECT id, record::jsonb FROM labelled_tweets UNION ALL
    SELECT post ->> 'id', post FROM upload_records, jsonb_array_elements(before::jsonb -> 'tweets') AS post
    WHERE kind = 'labelled_trends' AND before IS NOT NULL) AS labelled";

static ALL_POSTS: LazyLock<String> = LazyLock::new(|| {
    format!("(SELECT id, platform, author, author_id, retweet_of, text FROM tweets UNION ALL
        SELECT id, record ->> 'platform', record ->> 'author', record ->> 'author_id', record ->> 'retweet_of', record ->> 'text'
        FROM {LABELLED_POSTS}) AS posts")
});

#[derive(sqlx::FromRow)]
pub struct Authorship {
    pub id: String,
    platform: Option<String>,
    author: Option<String>,
    author_id: Option<String>,
    /// The handle whose post it retweets.
    pub credited: Option<String>,
    /// The id of that post, if it is not stored.
    pub unseen_original: Option<String>,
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
                 CASE WHEN starts_with(text, 'RT @') THEN left(split_part(substr(text, 5), ':', 1), 1024) END AS credited,
                 CASE WHEN NOT EXISTS (SELECT FROM tweets WHERE id = posts.retweet_of) THEN retweet_of END AS unseen_original
             FROM {} WHERE lower(left(split_part(author, '@', 1), 64)) = ANY({HANDLES}) OR author_id = ANY($2)
                 OR starts_with(text, 'RT @') AND {CREDITED} = ANY({HANDLES})", *ALL_POSTS
        );
        Ok(sqlx::query_as(sqlx::AssertSqlSafe(query))
            .bind(handles)
            .bind(author_ids)
            .fetch_all(&self.pool)
            .await?)
    }

    pub async fn retweet_ids(&self, originals: &[&str]) -> Result<Vec<String>> {
        let query = sqlx::AssertSqlSafe(format!("SELECT id FROM {} WHERE retweet_of = ANY($1)", *ALL_POSTS));
        Ok(sqlx::query_scalar(query).bind(originals).fetch_all(&self.pool).await?)
    }

    /// The retweets that credit one of these handles, and do not have their original's id.
    pub async fn crediting(&self, handles: &[&str]) -> Result<Vec<Tweet>> {
        let query = format!(
            "SELECT id FROM {}
             WHERE retweet_of IS NULL AND starts_with(text, 'RT @') AND {CREDITED} = ANY({HANDLES})",
            *ALL_POSTS
        );
        let mut snapshot = self.pool.begin().await?;
        let ids: Vec<String> =
            sqlx::query_scalar(sqlx::AssertSqlSafe(query)).bind(handles).fetch_all(&mut *snapshot).await?;
        tweets::anywhere(&mut snapshot, &Vec::from_iter(ids.iter().map(String::as_str))).await
    }
}
