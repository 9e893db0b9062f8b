//! Verification: which articles cover a claim.

pub mod claims;
pub mod index;
pub mod routes;
pub mod which;

use std::sync::Arc;

use self::index::ClaimIndex;
use crate::articles::Articles;
use crate::classifiers;
use crate::classifiers::sql::ArticleProgress;
use crate::counting::Counting;
use crate::encoder::SharedEncoder;
use crate::runtime::{Admission, Cache, Database, Kept, Result, Runtime};

pub struct Verifier {
    db: Database,
    admission: Admission,
    articles: Arc<Articles>,
    counting: Arc<Counting>,
    encoder: SharedEncoder,
    /// By the encoder. It is made when a claim is first verified.
    index: Cache<Option<i64>, ArticleProgress, Arc<ClaimIndex>>,
}

impl Verifier {
    pub fn new(
        runtime: &Runtime,
        articles: &Arc<Articles>,
        counting: &Arc<Counting>,
        encoder: &SharedEncoder,
    ) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            admission: runtime.admission.clone(),
            articles: articles.clone(),
            counting: counting.clone(),
            encoder: encoder.clone(),
            index: Cache::new(1),
        })
    }

    /// With every article that has been acknowledged.
    async fn current_index(self: Arc<Self>) -> Result<Arc<ClaimIndex>> {
        let (encoder, now) = (
            self.encoder.get().map(|encoder| encoder.id()),
            classifiers::sql::article_progress(&self.db).await?,
        );
        let db = &self.db;
        let update = |last: Option<Kept<ArticleProgress, Arc<ClaimIndex>>>| async move {
            // A revision that went back may only be an earlier request's. If the database still has it, that was restored.
            let revision = classifiers::sql::article_progress(db).await?.revision;
            let last = last.filter(|last| last.basis.revision <= revision);
            let (since, index) = last.map(|last| (last.basis, last.value.clone())).unwrap_or_default();
            index.update(db, encoder, since, now).await.map(|()| index)
        };
        self.index.get(&encoder.map(|id| id.0), now, update).await
    }
}
