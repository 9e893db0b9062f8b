//! Giving each article its vector, category and tone, in the background.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::task::spawn_blocking;

use super::courtesy::Courtesy;
use super::encoder::{EncoderSlot, EncoderState};
use super::models::language_of;
use super::upkeep::FOLLOW_EVERY;
use super::{Error, Result, Service, locked};
use crate::classify::{self, ArticleClasses};
use crate::learn::encoder::{Embedding, Encoder, EncoderError};
use crate::records::Article;
use crate::store::{ArticleProgress, Reader};
use crate::verify::embedded_text;

/// Looked up at once. An article that is registered meanwhile waits for no more than these.
const LISTED: usize = 1024;
/// Read in one transaction: some tenths of a second with the encoder.
const BATCH: usize = 32;
/// Longer than the matching of any usual upload.
const PATIENCE: Duration = Duration::from_secs(20);

/// The last count of the articles without a vector, and the moment that it holds for.
#[derive(Default)]
pub(super) struct PendingVectors(Mutex<Option<(ArticleProgress, i64)>>);

struct Reading {
    courtesy: Courtesy,
    /// The revision of the catalog, and the reader, for which nothing was left to read.
    finished: Mutex<Option<(i64, Reader)>>,
}

fn reader(encoder: Option<&Encoder>) -> Reader {
    Reader { format: classify::STORED_FORMAT, encoder: encoder.map(Encoder::id) }
}

impl Service {
    pub(super) fn start_reading_articles(&self) {
        let reading = Arc::new(Reading { courtesy: Courtesy::new(PATIENCE), finished: Mutex::new(None) });
        self.repeat("reading articles", FOLLOW_EVERY, move |service| service.read_articles(reading.clone()));
    }

    async fn read_articles(self, reading: Arc<Reading>) -> Result<bool> {
        let encoder = self.encoder.load().encoder.clone();
        let reader = reader(encoder.as_deref());
        let now = Some((self.store.catalog_revision().await?, reader));
        if *locked(&reading.finished) == now {
            return Ok(false);
        }
        let give_way = || {
            let (service, reading) = (self.clone(), reading.clone());
            spawn_blocking(move || reading.courtesy.give_way(&service))
        };
        // The backlog from a moment ago may not show the upload that woke us.
        self.backlog().await?;
        give_way().await?;
        let unread = self.store.unread_articles(reader, LISTED).await?;
        for keys in unread.chunks(BATCH) {
            give_way().await?;
            let Some((turn, articles)) = self.store.reading_turn(reader, keys).await? else {
                return Ok(false);
            };
            let encoder = encoder.clone();
            let readings = spawn_blocking(move || read(&articles, encoder.as_deref())).await?;
            turn.commit(&readings.map_err(Error::internal)?).await?;
        }
        if unread.is_empty() {
            *locked(&reading.finished) = now;
        }
        Ok(!unread.is_empty())
    }

    /// Until the encoder has loaded, it is not known whose vectors count, so every article does.
    pub(super) async fn vectors_pending(&self, slot: &EncoderSlot, articles: i64) -> Result<i64> {
        let Some(encoder) = &slot.encoder else {
            return Ok(if slot.state == EncoderState::Loading { articles } else { 0 });
        };
        let now = self.store.article_progress().await?;
        let known = *locked(&self.pending_vectors.0);
        if let Some((_, count)) = known.filter(|&(then, _)| then == now) {
            return Ok(count);
        }
        let count = self.store.count_unread_articles(reader(Some(encoder))).await?;
        *locked(&self.pending_vectors.0) = Some((now, count));
        Ok(count)
    }
}

fn read(
    articles: &[Article],
    encoder: Option<&Encoder>,
) -> Result<Vec<(ArticleClasses, Option<Embedding>)>, EncoderError> {
    let texts: Vec<_> =
        articles.iter().map(|article| embedded_text(article.title(), article.body())).collect();
    let texts: Vec<_> = texts.iter().map(String::as_str).zip(articles.iter().map(language_of)).collect();
    let embeddings = Encoder::embed_if_any(encoder, &texts)?;
    let reading = |((article, &(_, language)), embedding): ((&Article, _), Option<Embedding>)| {
        (ArticleClasses::of(article.title(), article.body(), language, embedding.as_ref()), embedding)
    };
    Ok(articles.iter().zip(&texts).zip(embeddings).map(reading).collect())
}
