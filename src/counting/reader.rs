//! What matching needs besides the index: the encoder, and the texts of the few tweets that it reads in full.

use std::sync::{Arc, Mutex};

use newsecho_core::corpus::Doc;
use newsecho_core::matching::second_stage::{Meanings, Means, Weights};
use rustc_hash::FxHashMap;
use tokio::runtime::Handle;

use super::Counting;
use crate::runtime::{Database, Result, locked};
use crate::tweets;

pub struct Reader {
    db: Database,
    runtime: Handle,
    pub meanings: Option<Arc<Meanings>>,
}

impl Counting {
    pub fn reader(&self) -> Reader {
        Reader { db: self.db.clone(), runtime: Handle::current(), meanings: self.encoder.meanings() }
    }

    /// Runs a request's matching off the async threads.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(Means) -> T + Send + 'static,
    ) -> Result<T> {
        let reader = self.reader();
        self.admission.compute(move || reader.lend(work)).await?
    }
}

impl Reader {
    /// Blocks if `work` reads a tweet. If that fails, so does this, since the result would rest on words alone.
    pub fn lend<T>(&self, work: impl FnOnce(Means) -> T) -> Result<T> {
        let failure = Mutex::new(None);
        let texts = |docs: &[Doc]| {
            let ids = Vec::from_iter(docs.iter().map(|doc| doc.id()));
            let mut found = FxHashMap::default();
            if locked(&failure).is_none() {
                match self.runtime.block_on(tweets::sql::texts(&self.db, &ids)) {
                    Ok(texts) => found.extend(texts),
                    Err(error) => *locked(&failure) = Some(error),
                }
            }
            ids.iter().map(|&id| found.get(id).cloned()).collect()
        };
        let made =
            work(Means { weights: Weights::built_in(), meanings: self.meanings.as_deref(), texts: &texts });
        locked(&failure).take().map_or(Ok(made), |error| Err(error.into()))
    }
}
