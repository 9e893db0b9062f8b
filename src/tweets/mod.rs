//! Tweets: uploading, reading and deleting them, and this server's index of them.

pub mod accounts;
pub mod collected;
pub mod deletion;
pub mod fresh_chunks;
pub mod index;
pub mod index_files;
pub mod routes;
pub mod search;
pub mod sql;
pub mod upload;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use newsecho_core::corpus::Corpus;
use newsecho_core::records::{Tweet, TweetId};

use self::index::Index;
use crate::articles::Articles;
use crate::runtime::{Admission, Again, Changes, Database, Error, Result, Runtime, codes};

/// A trickle of uploads is indexed in steps of this length, unless a request needs it sooner.
const INDEXING_PAUSE: Duration = Duration::from_millis(200);

const SAVE_EVERY: Duration = Duration::from_mins(1);

pub struct Tweets {
    db: Database,
    changes: Changes,
    admission: Admission,
    articles: Arc<Articles>,
    pub index: Arc<Index>,
    removals: AtomicU64,
}

impl Tweets {
    pub fn new(runtime: &Runtime, articles: &Arc<Articles>, data_dir: PathBuf) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            changes: runtime.changes.clone(),
            admission: runtime.admission.clone(),
            articles: articles.clone(),
            index: Arc::new(Index::new(runtime.db.clone(), data_dir)),
            removals: AtomicU64::new(0),
        })
    }

    pub fn start_indexing(self: &Arc<Self>, runtime: &Runtime) {
        runtime.tasks.follow(
            "indexing",
            self,
            |progress| progress.tweet_version,
            |tweets| async move {
                // Many chunks at once make a segment that needs no merging.
                if tweets.admission.is_uploading() && tweets.index.fresh_chunks.is_filling() {
                    return Ok(Again::Within(INDEXING_PAUSE));
                }
                tweets.corpus().await?;
                tokio::time::sleep(INDEXING_PAUSE).await;
                Ok(Again::OnChange)
            },
        );
        runtime.tasks.follow(
            "saving the index",
            &self.index,
            |_| (),
            |index| async move {
                tokio::time::sleep(SAVE_EVERY).await;
                index.save().await.map(|()| Again::Now)
            },
        );
    }

    pub fn start_work(self: &Arc<Self>, runtime: &Runtime) {
        runtime.tasks.work(
            "pruning the log of tweets",
            self,
            |_| (),
            |tweets| async move {
                sql::prune_tweet_log(&tweets.db, tweets.index.saved_version()).await?;
                Ok(Again::Within(Duration::from_mins(1)))
            },
        );
    }

    /// The index with every tweet that has been acknowledged.
    pub async fn corpus(&self) -> Result<Arc<Corpus>> {
        self.index.current().await
    }

    /// Counts the times that this server has removed tweets. A cache that shows their text depends on it.
    pub fn removals(&self) -> u64 {
        self.removals.load(Ordering::SeqCst)
    }

    pub fn announce_removal(&self) {
        self.removals.fetch_add(1, Ordering::SeqCst);
        self.changes.announce();
    }

    pub async fn tweet(&self, id: &TweetId) -> Result<Tweet> {
        sql::tweets(&self.db, &[id.as_str()]).await?.pop().ok_or_else(|| unknown_tweet(id.as_str()))
    }
}

pub fn unknown_tweet(id: &str) -> Error {
    Error::new(
        codes::UNKNOWN_TWEET,
        format!(
            "there is no tweet `{id}`: it was never uploaded to POST /tweets, was deleted, or has expired"
        ),
    )
}
