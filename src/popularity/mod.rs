//! Popularity: an article's counts with the tweets and people behind them, and articles ranked by those.

pub mod article;
pub mod digests;
pub mod momentum;
pub mod outlook;
pub mod ranking;
pub mod routes;
pub mod sentiment;
pub mod spread;
pub mod sql;
pub mod steps;
pub mod stories;
pub mod timeline;
pub mod tweets;

use std::sync::Arc;

use newsecho_core::audience::Influencer;
use newsecho_core::records::{ArticleKey, Period};

use self::digests::{Digests, Sentiment};
use self::sql::{EngagementTotals, PastArticle, Tallies};
use crate::articles::Articles;
use crate::counting::sql::StoryPosts;
use crate::counting::{self, Counting};
use crate::runtime::{Admission, Cache, Changes, Database, Kept, Result, Runtime};
use crate::tweets::Tweets;

/// About 100 MB.
const CACHED_TALLIES: u64 = 1_250_000;

/// With the stamp of the story's matches, and the catalog's revision.
type StoryBasis = (StoryPosts, (i64, i64), i64);

pub struct Popularity {
    db: Database,
    changes: Changes,
    admission: Admission,
    articles: Arc<Articles>,
    tweets: Arc<Tweets>,
    counting: Arc<Counting>,
    /// By the stamp of the article's counts.
    tallies: Cache<ArticleKey, i64, Arc<Tallies>>,
    story_counts: Cache<(ArticleKey, Period), StoryBasis, usize>,
    engagements: Cache<(ArticleKey, Period), i64, EngagementTotals>,
    /// By the hour at which they end, and the version of the counts.
    histories: Cache<i64, i64, Arc<Vec<PastArticle>>>,
    sharers: Digests<Vec<Influencer>>,
    sentiments: Digests<Sentiment>,
}

impl Popularity {
    pub fn new(
        runtime: &Runtime,
        articles: &Arc<Articles>,
        tweets: &Arc<Tweets>,
        counting: &Arc<Counting>,
    ) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            changes: runtime.changes.clone(),
            admission: runtime.admission.clone(),
            articles: articles.clone(),
            tweets: tweets.clone(),
            counting: counting.clone(),
            tallies: Cache::weighted(32, CACHED_TALLIES, |tallies| 1 + tallies.tweets.len() as u64),
            story_counts: Cache::new(4096),
            engagements: Cache::new(4096),
            histories: Cache::new(4),
            sharers: Digests::default(),
            sentiments: Digests::default(),
        })
    }

    /// The tweets that count for an article. While none leaves, only the new ones are read.
    async fn tallies(&self, article: ArticleKey) -> Result<Arc<Tallies>> {
        let read = |last: Option<Kept<_, Arc<Tallies>>>| async move {
            let mut read =
                sql::tallies(&self.db, article, last.as_ref().map(|last| last.value.added)).await?;
            match last {
                Some(last) if last.value.epoch != read.epoch => {
                    read = sql::tallies(&self.db, article, None).await?
                }
                Some(last) => read.tweets.extend_from_slice(&last.value.tweets),
                None => {}
            }
            Ok(Arc::new(read))
        };
        self.tallies.get(&article, counting::sql::stamped_counts(&self.db, article).await?.1, read).await
    }
}
