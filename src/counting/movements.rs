//! One list of what counts for every article, and then of each change to that.

use std::sync::Arc;
use std::time::Duration;

use chrono::{TimeDelta, Utc};
use newsecho_core::matching::verdict::Kind;
use newsecho_core::records::{ArticleKey, Period, Time};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Counting;
use super::sql::{self, KEPT_DAYS, Marks, MatchKey, StoryPosts};
use crate::http::Page;
use crate::runtime::{Again, Error, Result, codes};

/// Rows of the log that are read at once.
const ROWS: usize = 50;

#[derive(Serialize, ToSchema)]
pub struct Movement {
    pub article: String,
    pub tweet: String,
    /// `linked` or `related`. Null for a post that no longer counts.
    #[schema(required)]
    pub kind: Option<Kind>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Place {
    /// How far the list of what stands has been read. Nothing once it has ended.
    standing: Option<MatchKey>,
    marks: Marks,
    /// The number of a row of the log that is read in part, and how many of its posts are.
    part: (i64, usize),
    /// No unread change is older.
    since: Time,
}

impl Counting {
    /// With the place at which the list ends for now, which holds only if the page is not full.
    pub async fn movements(
        self: Arc<Self>,
        after: Option<Place>,
        limit: usize,
    ) -> Result<(Page<Movement, Place>, Place)> {
        let now = Utc::now();
        // The marks come first, so whatever changes while the standing matches are read is told afterwards.
        let mut place = match after {
            Some(place) => place,
            None => Place {
                standing: Some((0, 0, String::new())),
                marks: sql::match_log_marks(&self.db).await?,
                part: (0, 0),
                since: now,
            },
        };
        if now - place.since > TimeDelta::days(KEPT_DAYS) {
            let detail = format!(
                "changes are kept for {KEPT_DAYS} days, and this `cursor` is older: start again without it"
            );
            return Err(Error::new(codes::INVALID_CURSOR, detail));
        }
        let mut page = Vec::new();
        if let Some(after) = place.standing.take() {
            for (key, article, kind) in sql::standing_matches(&self.db, &after, limit).await? {
                page.push((
                    Movement { article, tweet: key.2.clone(), kind: Some(kind) },
                    Place { standing: Some(key), ..place.clone() },
                ));
            }
        }
        while page.len() < limit {
            let rows = sql::movements_after(&self.db, &place.marks, ROWS).await?;
            if rows.is_empty() {
                place.since = now;
                break;
            }
            for row in rows {
                let mut posts = Vec::from_iter(row.posts());
                // The two articles are in different shards, so the old one's posts may leave after they have joined the new.
                if let Some(successor) = row.successor {
                    let ids = Vec::from_iter(posts.iter().map(|post| post.0));
                    let kinds = StoryPosts { article: ArticleKey(successor), window: Period::ALWAYS }
                        .kinds(&self.db, &ids)
                        .await?;
                    posts.iter_mut().for_each(|post| {
                        post.1 = kinds.get(post.0).copied().filter(|&kind| kind != Kind::Story)
                    });
                }
                let read = if place.part.0 == row.number { place.part.1 } else { 0 };
                for (at, (tweet, kind)) in posts.into_iter().enumerate().skip(read) {
                    let movement = Movement { article: row.id.clone(), tweet: tweet.into(), kind };
                    page.push((movement, Place { part: (row.number, at + 1), ..place.clone() }));
                }
                place.marks[row.shard as usize] = row.number;
                if page.len() >= limit {
                    break;
                }
            }
        }
        page.truncate(limit);
        Ok((page, place))
    }

    pub(super) async fn prune_movements(self: Arc<Self>) -> Result<Again> {
        sql::prune_match_log(&self.db).await?;
        Ok(Again::Within(Duration::from_hours(6)))
    }
}
