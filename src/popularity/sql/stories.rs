//! Counting the tweets of stories.

use newsecho_core::records::Period;
use newsecho_core::stories::StoryId;
use sqlx::{Result, Row};

use crate::counting::sql::range_of;
use crate::popularity::stories::Story;
use crate::runtime::{Database, from_row};

from_row!(Story { id = |row| row.try_get("story").map(StoryId), title, published_at, articles, pinned, total, linked });

/// From the id `highest` down, each with its tweets of `period`.
pub async fn stories(db: &Database, highest: i64, period: Period, limit: usize) -> Result<Vec<Story>> {
    let query = "SELECT story, members.*, tweets.*
        FROM (SELECT DISTINCT story FROM story_articles WHERE story <= $1 AND EXISTS (SELECT FROM articles WHERE key = article)
                ORDER BY story DESC LIMIT $2) AS listed,
            LATERAL (SELECT array_agg(key) AS keys, array_agg(id) AS articles, min(published_at) AS published_at,
                    coalesce(array_agg(id) FILTER (WHERE pinned), '{}') AS pinned,
                    (array_agg(title) FILTER (WHERE title IS NOT NULL))[1] AS title
                FROM (SELECT key, id, title, articles.published_at, pinned
                    FROM story_articles JOIN articles ON key = article LEFT JOIN counts USING (article)
                    WHERE story_articles.story = listed.story ORDER BY coalesce(linked + related, 0) DESC, id) AS ranked) AS members,
            LATERAL (SELECT count(DISTINCT tweet) AS total, count(DISTINCT tweet) FILTER (WHERE linked) AS linked
                FROM matches WHERE article = ANY(keys) AND at >= $3 AND at < $4) AS tweets
        ORDER BY story DESC";
    let (from, to) = range_of(period);
    sqlx::query_as(query).bind(highest).bind(limit as i64).bind(from).bind(to).fetch_all(db).await
}
