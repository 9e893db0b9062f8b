//! Giving each article its vector, category and tone, in the background.

use std::sync::{Arc, Mutex};

use tokio::task::spawn_blocking;

use super::courtesy::{Courtesy, PATIENCE};
use super::texts::language_of;
use super::upkeep::FOLLOW_EVERY;
use super::{Error, Result, Service, locked};
use crate::classify::{self, ArticleClasses};
use crate::learn::encoder::{Embedding, Encoder, EncoderError};
use crate::records::Article;
use crate::store::Reader;
use crate::verify::embedded_text;

/// Looked up at once. An article that is registered meanwhile waits for no more than these.
const LISTED: usize = 1024;
/// Read in one transaction: some tenths of a second with the encoder.
const BATCH: usize = 64;
/// Read between two looks at whether an upload has begun: some hundredths of a second.
const STEP: usize = 8;

struct Progress {
    courtesy: Courtesy,
    /// The last revision of the catalog at which this reader had nothing left to read.
    finished: Mutex<Option<(i64, Reader)>>,
}

pub(super) fn reader(encoder: Option<&Encoder>) -> Reader {
    Reader { format: classify::STORED_FORMAT, encoder: encoder.map(Encoder::id) }
}

impl Service {
    pub(super) fn start_reading_articles(&self) {
        let progress = Arc::new(Progress { courtesy: Courtesy::new(PATIENCE), finished: Mutex::new(None) });
        self.repeat_work("reading articles", FOLLOW_EVERY, move |service| {
            service.read_articles(progress.clone())
        });
    }

    async fn read_articles(self, progress: Arc<Progress>) -> Result<bool> {
        progress.courtesy.give_way(&self).await;
        let encoder = self.encoder.load().encoder.clone();
        let (reader, revision) = (reader(encoder.as_deref()), self.store.catalog_revision().await?);
        let finished = locked(&progress.finished).filter(|&(_, then)| then == reader);
        let since = finished.map_or(0, |(since, _)| since);
        if since == revision {
            return Ok(false);
        }
        // The backlog from a moment ago may not show the change that woke us.
        self.backlog().await?;
        progress.courtesy.give_way(&self).await;
        let unread = self.store.unread_articles(reader, since, LISTED).await?;
        for keys in unread.chunks(BATCH) {
            progress.courtesy.give_way(&self).await;
            let Some((turn, articles)) = self.store.reading_turn(reader, keys).await? else {
                return Ok(false);
            };
            let (service, progress, encoder) = (self.clone(), progress.clone(), encoder.clone());
            let readings = spawn_blocking(move || {
                let steps = articles.chunks(STEP).take_while(|_| !progress.courtesy.must_wait(&service));
                steps.map(|articles| read(articles, encoder.as_deref())).collect::<Result<Vec<_>, _>>()
            });
            turn.commit(&readings.await?.map_err(Error::internal)?.concat()).await?;
        }
        if unread.is_empty() {
            *locked(&progress.finished) = Some((revision, reader));
        }
        Ok(!unread.is_empty())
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
