//! How many articles the encoder has yet to read, at a cost that suits a polled `/status`.

use std::sync::Mutex;
use std::time::Instant;

use super::article_readings::reader;
use super::encoder::{EncoderSlot, EncoderState};
use super::{Result, Service, locked};
use crate::store::ArticleProgress;

/// While articles are pending, a count serves this many times as long as it took.
const REUSE: u32 = 20;

#[derive(Default)]
pub(super) struct PendingVectors(Mutex<Count>);

#[derive(Clone, Copy, Default)]
struct Count {
    pending: i64,
    as_of: ArticleProgress,
    serves_until: Option<Instant>,
    /// The last revision of the catalog at which nothing was pending.
    read_through: i64,
}

impl Service {
    /// Zero is never out of date. Until the encoder has loaded, it is not known whose vectors count, so every
    /// article does.
    pub(super) async fn vectors_pending(&self, slot: &EncoderSlot, articles: i64) -> Result<i64> {
        let Some(encoder) = &slot.encoder else {
            return Ok(if slot.state == EncoderState::Loading { articles } else { 0 });
        };
        let (as_of, began) = (self.store.article_progress().await?, Instant::now());
        let last = *locked(&self.pending_vectors.0);
        if last.as_of == as_of || last.serves_until.is_some_and(|until| began < until) {
            return Ok(last.pending);
        }
        let pending = self.store.count_unread_articles(reader(Some(encoder)), last.read_through).await?;
        *locked(&self.pending_vectors.0) = Count {
            pending,
            as_of,
            serves_until: (pending > 0).then(|| began + REUSE * began.elapsed()),
            read_through: if pending == 0 { as_of.revision } else { last.read_through },
        };
        Ok(pending)
    }
}
