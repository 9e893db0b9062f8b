//! Sources: collecting posts from Bluesky, Mastodon and X. `docs/sources.md` explains.

mod batch;
mod bluesky;
mod collector;
pub mod definition;
mod demo;
mod mastodon;
mod retention;
pub mod routes;
pub mod sql;
mod x;

use std::sync::Arc;
use std::time::Duration;

use self::sql::SOURCE_JOB;
use crate::runtime::{Admission, Again, Changes, Database, Fetcher, Runtime, Tasks, queue};
use crate::tweets::Tweets;

pub struct Sources {
    db: Database,
    changes: Changes,
    admission: Admission,
    tasks: Tasks,
    fetcher: Fetcher,
    tweets: Arc<Tweets>,
}

impl Sources {
    pub fn new(runtime: &Runtime, tweets: &Arc<Tweets>) -> Arc<Self> {
        let Runtime { db, changes, admission, tasks, fetcher } = runtime.clone();
        Arc::new(Self { db, changes, admission, tasks, fetcher, tweets: tweets.clone() })
    }

    /// Collected posts that count for nothing stay for `keep`.
    pub fn start_work(self: &Arc<Self>, runtime: &Runtime, keep: Duration) {
        queue::serve(runtime, &SOURCE_JOB, self, Self::collect);
        runtime.tasks.work(
            "dropping collected posts",
            self,
            |_| (),
            move |sources| async move {
                sources.drop_old_posts(keep).await.map(|()| Again::Within(Duration::from_mins(1)))
            },
        );
    }
}
