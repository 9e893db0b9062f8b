//! Links in tweets: what short ones stand for, and which addresses are shared most.

pub mod following;
pub mod order;
pub mod ranking;
pub mod rekeying;
pub mod routes;
pub mod short_links;
pub mod sql;

use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use newsecho_core::corpus::Version;
use newsecho_core::records::Period;

use self::order::LinkOrder;
use self::sql::LINK_JOB;
use crate::articles::Articles;
use crate::runtime::{Admission, Cache, Changes, Database, Fetcher, Runtime, queue};
use crate::tweets::Tweets;

pub struct Links {
    db: Database,
    changes: Changes,
    admission: Admission,
    fetcher: Fetcher,
    articles: Arc<Articles>,
    tweets: Arc<Tweets>,
    /// The version of the tweets up to which short links have been queued.
    searched_through: AtomicI64,
    /// By the revision of the short links, the period and the outlet.
    rankings: Cache<(i64, Period, Option<String>), Version, Arc<LinkOrder>>,
}

impl Links {
    pub fn new(runtime: &Runtime, articles: &Arc<Articles>, tweets: &Arc<Tweets>) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            changes: runtime.changes.clone(),
            admission: runtime.admission.clone(),
            fetcher: runtime.fetcher.clone(),
            articles: articles.clone(),
            tweets: tweets.clone(),
            searched_through: AtomicI64::new(-1),
            rankings: Cache::new(8),
        })
    }

    pub fn start_following(self: &Arc<Self>, runtime: &Runtime) {
        runtime.tasks.work(
            "finding short links",
            self,
            |progress| progress.tweet_version,
            Self::find_short_links,
        );
        queue::serve(runtime, &LINK_JOB, self, Self::follow_link);
    }
}
