//! Mastodon: an instance's timelines by paging, its stream where there is a token, and a look at what has been deleted.

mod checks;
mod stream;
mod timelines;

use chrono::{TimeDelta, Utc};
use newsecho_core::formats::read_platform_posts;
use newsecho_core::records::{Time, Tweet, TweetId};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::batch::Batch;
use super::collector::Collector;
use super::sql;
use crate::runtime::Result;

/// A status can take this long to get from its own instance to another.
const FEDERATION_DELAY: TimeDelta = TimeDelta::hours(1);

impl Collector {
    pub(super) async fn follow_mastodon(&self) {
        let streaming = async {
            if self.token().is_some() {
                self.repeat(Some("the stream"), || self.listen_to_instance()).await;
            }
        };
        tokio::join!(
            self.repeat(None, || self.read_timelines()),
            self.repeat(Some("looking for deletions"), || self.check_statuses()),
            streaming
        );
    }

    /// `deleted` are the instance's numbers. It had none of `statuses` before `unseen_at`.
    async fn batch_of(&self, statuses: &[Value], deleted: &[String], unseen_at: Time) -> Result<Batch> {
        let (mut batch, db) = (Batch::default(), &self.sources.db);
        let parents = statuses.iter().filter_map(|status| number(&status["in_reply_to_id"]));
        let asked = Vec::from_iter(parents.chain(deleted.iter().cloned()));
        let mut ids = FxHashMap::from_iter(sql::statuses(db, self.turn.source, &asked).await?);
        let mut posts = Vec::new();
        for status in statuses {
            match number(&status["id"]).zip(read_platform_posts(&status.to_string()).pop().flatten()) {
                Some((number, post)) => {
                    ids.insert(number.clone(), post.id.to_string());
                    posts.push((status, number, post));
                }
                None => batch.skipped += 1,
            }
        }
        let id_of = |number: &String| TweetId::new(ids.get(number)?).ok();
        for (status, own, post) in posts {
            if [status, &status["reblog"]]
                .iter()
                .any(|status| !status.is_null() && status["visibility"] != "public")
            {
                continue;
            }
            batch.statuses.push((own, post.id.to_string()));
            let post = Tweet {
                // Other instances have other numbers for the parent, and leave out of the handle another host.
                reply_to: number(&status["in_reply_to_id"]).as_ref().and_then(id_of),
                author: post.byline().handle(),
                restricted: post.restricted
                    || status["account"]["noindex"] == true
                    || status["account"]["indexable"] == false,
                ..post
            };
            // An edit brings an old status again, which is no new talk.
            let earliest =
                if status["edited_at"].is_string() { Time::UNIX_EPOCH } else { unseen_at - FEDERATION_DELAY };
            batch.add(post, earliest, Utc::now());
        }
        deleted.iter().filter_map(id_of).for_each(|id| batch.delete(id));
        Ok(batch)
    }
}

/// An instance's id for a status. Other servers than Mastodon's have letters in it.
fn number(id: &Value) -> Option<String> {
    id.as_str()
        .filter(|id| id.len() <= 64 && id.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        .map(str::to_owned)
}
