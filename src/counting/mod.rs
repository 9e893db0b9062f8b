//! Which tweets count for an article: its matchers and labels, the worker that applies them, and `/score`.

pub mod analysis;
pub mod fitting;
pub mod freshness;
pub mod labels;
pub mod matchers;
pub mod models;
pub mod movements;
pub mod reader;
pub mod routes;
pub mod scorer;
pub mod scoring;
pub mod sql;
pub mod worker;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use self::freshness::Freshness;
use self::models::STORED_FORMAT;
use self::scorer::Scorer;
use crate::articles::Articles;
use crate::articles::sql::Catalog;
use crate::encoder::SharedEncoder;
use crate::runtime::{Admission, Cache, Changes, Database, Result, Runtime};
use crate::tweets::Tweets;

pub struct Counting {
    db: Database,
    changes: Changes,
    admission: Admission,
    articles: Arc<Articles>,
    tweets: Arc<Tweets>,
    encoder: SharedEncoder,
    /// For the English encoder and the multilingual one: this server counts, and has not yet refitted with it.
    must_refit: [AtomicBool; 2],
    /// Some fit does. A request may fetch it too, but no count waits for that.
    needs_multilingual: AtomicBool,
    /// By the id or address that the caller used.
    scorers: Cache<String, u64, Arc<Scorer>>,
    freshness: Freshness,
    fits: AtomicU64,
    kept: worker::Kept,
}

impl Counting {
    pub fn new(
        runtime: &Runtime,
        articles: &Arc<Articles>,
        tweets: &Arc<Tweets>,
        encoder: &SharedEncoder,
    ) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            changes: runtime.changes.clone(),
            admission: runtime.admission.clone(),
            articles: articles.clone(),
            tweets: tweets.clone(),
            encoder: encoder.clone(),
            must_refit: Default::default(),
            needs_multilingual: AtomicBool::new(false),
            scorers: Cache::new(20_000),
            freshness: Freshness::default(),
            fits: AtomicU64::new(0),
            kept: worker::Kept::default(),
        })
    }

    /// How many this process has made in the background.
    pub fn fits(&self) -> u64 {
        self.fits.load(Ordering::Relaxed)
    }

    /// How many articles this process has in memory for matching.
    pub fn articles_held(&self) -> usize {
        self.kept.articles()
    }

    /// Queues the articles whose models another release has stored in another format.
    pub async fn refit_other_formats(&self) -> Result<()> {
        let mut catalog = Catalog::open(&self.db).await?;
        catalog.regroup_other_formats(STORED_FORMAT).await?;
        Ok(catalog.publish(&self.changes).await?)
    }

    pub async fn rebuild(&self) -> Result<()> {
        let mut catalog = Catalog::open(&self.db).await?;
        catalog.regroup_all().await?;
        Ok(catalog.publish(&self.changes).await?)
    }
}
