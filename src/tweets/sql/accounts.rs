//! Finding the posts that name an account, and the retweets of posts. Labelled trends hold posts too.

use newsecho_core::records::{Byline, Tweet};
use sqlx::Result;

use super::reads::{LABELLED_POSTS, anywhere, stored_among};
use crate::runtime::{Database, from_row};

/// The handle in `RT @handle: text`, without its instance. An index has this very expression.
const CREDITED: &str = "lower(left(split_part(split_part(substr(text, 5), ':', 1), '@', 1), 64))";

const HANDLES: &str = "ARRAY (SELECT lower(left(handle, 64)) FROM unnest($1::text[]) AS handle)";

/// The tweets that meet a condition, and all posts of labelled trends.
fn posts(condition: &str) -> String {
    format!("(SELECT id, platform, author, author_id, retweet_of, text FROM tweets WHERE {condition} UNION ALL
        SELECT id, record ->> 'platform', record ->> 'author', record ->> 'author_id', record ->> 'retweet_of', record ->> 'text'
        FROM {LABELLED_POSTS}) AS posts")
}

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

from_row!(Authorship { id, platform, author, author_id, credited, unseen_original });

impl Authorship {
    pub fn byline(&self) -> Byline<'_> {
        let [platform, author, author_id] =
            [&self.platform, &self.author, &self.author_id].map(Option::as_deref);
        Byline { post: &self.id, platform, author, author_id }
    }
}

/// On any platform and instance: the posts that have or credit one of these handles, or have one of these ids.
/// Of the tweets, it looks only at those in `among`.
pub async fn authorships(
    db: &Database,
    handles: &[&str],
    author_ids: &[&str],
    among: &[&str],
) -> Result<Vec<Authorship>> {
    let query = format!(
        "SELECT id, platform, author, author_id,
             CASE WHEN starts_with(text, 'RT @') THEN left(split_part(substr(text, 5), ':', 1), 1024) END AS credited,
             retweet_of AS unseen_original
         FROM {} WHERE lower(left(split_part(author, '@', 1), 64)) = ANY({HANDLES}) OR author_id = ANY($2)
             OR starts_with(text, 'RT @') AND {CREDITED} = ANY({HANDLES})", posts("id = ANY($3)")
    );
    let mut snapshot = db.begin().await?;
    let query = sqlx::query_as(sqlx::AssertSqlSafe(query)).bind(handles).bind(author_ids).bind(among);
    let mut posts: Vec<Authorship> = query.fetch_all(&mut *snapshot).await?;
    let stored = stored_among(
        &mut snapshot,
        &Vec::from_iter(posts.iter().filter_map(|post| post.unseen_original.as_deref())),
    )
    .await?;
    posts.iter_mut().for_each(|post| _ = post.unseen_original.take_if(|original| stored.contains(original)));
    Ok(posts)
}

pub async fn retweet_ids(db: &Database, originals: &[&str]) -> Result<Vec<String>> {
    let query = sqlx::AssertSqlSafe(format!("SELECT id FROM {} WHERE retweet_of = ANY($1)", posts("true")));
    sqlx::query_scalar(query).bind(originals).fetch_all(db).await
}

/// The retweets that credit one of these handles, and do not have their original's id.
pub async fn crediting(db: &Database, handles: &[&str]) -> Result<Vec<Tweet>> {
    let query = format!(
        "SELECT id FROM {}
         WHERE retweet_of IS NULL AND starts_with(text, 'RT @') AND {CREDITED} = ANY({HANDLES})",
        posts("true")
    );
    let mut snapshot = db.begin().await?;
    let ids: Vec<String> =
        sqlx::query_scalar(sqlx::AssertSqlSafe(query)).bind(handles).fetch_all(&mut *snapshot).await?;
    anywhere(&mut snapshot, &Vec::from_iter(ids.iter().map(String::as_str))).await
}
