//! Classifiers: the built-in ones and users' own, good and bad news, and each article's category, tone and vector.

pub mod article_readings;
pub mod details;
pub mod news;
pub mod predictions;
pub mod routes;
pub mod sql;
pub mod training;
pub mod training_requests;

use std::sync::Arc;

use newsecho_core::classify::{CustomClassifier, NewsVerdict};

use self::sql::{ArticleProgress, TRAINING_JOB};
use crate::encoder::SharedEncoder;
use crate::runtime::{Admission, Cache, Changes, Database, Runtime, queue};
use crate::tweets::Tweets;

pub struct Classifiers {
    db: Database,
    changes: Changes,
    admission: Admission,
    tweets: Arc<Tweets>,
    encoder: SharedEncoder,
    /// By name. A new training gives a model another number.
    models: Cache<String, Option<i64>, Arc<CustomClassifier>>,
    /// By a hash of the text, so that the next page of `/news` encodes only what is new.
    verdicts: Cache<u64, (), NewsVerdict>,
    /// How many articles lack a vector, and the last revision at which none did.
    unread: Cache<bool, ArticleProgress, (i64, i64)>,
}

impl Classifiers {
    pub fn new(runtime: &Runtime, tweets: &Arc<Tweets>, encoder: &SharedEncoder) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            changes: runtime.changes.clone(),
            admission: runtime.admission.clone(),
            tweets: tweets.clone(),
            encoder: encoder.clone(),
            models: Cache::new(32),
            verdicts: Cache::new(100_000),
            unread: Cache::new(2),
        })
    }

    pub fn start_work(self: &Arc<Self>, runtime: &Runtime) {
        self.start_reading_articles(runtime);
        let (classifiers, shared) = (self.clone(), runtime.clone());
        runtime.tasks.spawn(async move {
            classifiers.encoder.wait_while_loading().await;
            queue::serve(&shared, &TRAINING_JOB, &classifiers, Self::train_queued);
        });
    }
}
