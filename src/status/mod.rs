//! The server's own state: whether it is alive and ready, and how much work is left.

pub mod fetches;
pub mod metrics;
pub mod obstacle;
pub mod readiness;
pub mod report;
pub mod routes;
pub mod sql;

use std::sync::{Arc, Mutex};

use self::obstacle::Obstacle;
use crate::classifiers::Classifiers;
use crate::counting::Counting;
use crate::encoder::SharedEncoder;
use crate::runtime::{Admission, Changes, Database, Runtime, Tasks};
use crate::tweets::Tweets;

pub struct Monitor {
    db: Database,
    changes: Changes,
    admission: Admission,
    tasks: Tasks,
    tweets: Arc<Tweets>,
    counting: Arc<Counting>,
    classifiers: Arc<Classifiers>,
    encoder: SharedEncoder,
    /// What the log last said.
    logged: Mutex<Option<Vec<Obstacle>>>,
}

impl Monitor {
    pub fn new(
        runtime: &Runtime,
        tweets: &Arc<Tweets>,
        counting: &Arc<Counting>,
        classifiers: &Arc<Classifiers>,
        encoder: &SharedEncoder,
    ) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            changes: runtime.changes.clone(),
            admission: runtime.admission.clone(),
            tasks: runtime.tasks.clone(),
            tweets: tweets.clone(),
            counting: counting.clone(),
            classifiers: classifiers.clone(),
            encoder: encoder.clone(),
            logged: Mutex::default(),
        })
    }
}
