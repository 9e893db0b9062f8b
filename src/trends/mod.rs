//! Trends: what is rising, whether any article covers it, and its category.

pub mod coverage;
pub mod item;
pub mod labelled;
pub mod learned;
pub mod routes;
pub mod sql;

use std::sync::Arc;

use newsecho_core::records::{Headline, Period};
use newsecho_core::stories::Vocabulary;

use self::learned::Learned;
use crate::counting::Counting;
use crate::encoder::SharedEncoder;
use crate::runtime::{Admission, Cache, Changes, Database, Runtime};
use crate::tweets::Tweets;

pub struct Trends {
    db: Database,
    changes: Changes,
    admission: Admission,
    tweets: Arc<Tweets>,
    counting: Arc<Counting>,
    encoder: SharedEncoder,
    /// Of the articles of some days, by the catalog's revision.
    vocabularies: Cache<Period, i64, Arc<Vec<(Headline, Vocabulary)>>>,
    /// By the revision of labelled trends and follows.
    learned: Cache<(), i64, Arc<Learned>>,
}

impl Trends {
    pub fn new(
        runtime: &Runtime,
        tweets: &Arc<Tweets>,
        counting: &Arc<Counting>,
        encoder: &SharedEncoder,
    ) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            admission: runtime.admission.clone(),
            tweets: tweets.clone(),
            changes: runtime.changes.clone(),
            counting: counting.clone(),
            encoder: encoder.clone(),
            vocabularies: Cache::new(8),
            learned: Cache::new(1),
        })
    }
}
