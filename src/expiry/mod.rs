//! Removing the text and the authors of old tweets. What they counted for stays.

mod sql;

use std::sync::Arc;
use std::time::Duration;

use chrono::{TimeDelta, Utc};
use newsecho_core::audience;
use newsecho_core::records::Period;

use crate::runtime::admission::low_priority::LONG_WAIT;
use crate::runtime::{Admission, Again, Changes, Database, Result, Runtime};
use crate::tweets::{self, Tweets};

const EXPIRED_AT_ONCE: usize = 50_000;

pub struct Expiry {
    db: Database,
    changes: Changes,
    admission: Admission,
    tweets: Arc<Tweets>,
    age: TimeDelta,
}

impl Expiry {
    pub fn new(runtime: &Runtime, tweets: &Arc<Tweets>, age: Duration) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            changes: runtime.changes.clone(),
            admission: runtime.admission.clone(),
            tweets: tweets.clone(),
            age: TimeDelta::from_std(age).unwrap_or(TimeDelta::MAX),
        })
    }

    pub fn start_work(self: &Arc<Self>, runtime: &Runtime) {
        runtime.tasks.work(
            "expiring tweets",
            self,
            |_| (),
            |expiry| async move {
                expiry.expire_old_tweets().await.map(|()| Again::Within(Duration::from_mins(1)))
            },
        );
    }

    async fn expire_old_tweets(&self) -> Result<()> {
        let Some(cutoff) = Utc::now().checked_sub_signed(self.age) else { return Ok(()) };
        let priority = self.admission.low_priority(LONG_WAIT);
        loop {
            // The verdict on an expired tweet is final, so it should be that of a settled fit.
            self.changes.refresh().await?;
            priority.wait().await;
            let corpus = self.tweets.corpus().await?;
            self.changes.matched_through(corpus.version).await?;
            let old = corpus.dated(Period { from: None, to: Some(cutoff) });
            let ids = Vec::from_iter(old.docs().take(EXPIRED_AT_ONCE).map(|doc| doc.id()));
            if ids.is_empty() {
                return Ok(());
            }
            let (articles, index) = (sql::tweets_beside(&self.db, &ids).await?, corpus.clone());
            let interacting = move || {
                let docs = articles
                    .iter()
                    .flat_map(|keys| audience::interactions_among(&audience::docs(keys, &index), &index));
                docs.map(|doc| doc.id().to_owned()).collect::<Vec<_>>()
            };
            sql::note_interactions(&self.db, &self.admission.compute(interacting).await?).await?;
            let expired = tweets::sql::expire_tweets(&self.db, &ids, cutoff).await?;
            self.tweets.announce_removal();
            tracing::info!(expired, "expired old tweets");
        }
    }
}
