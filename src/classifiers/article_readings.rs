//! Giving each article its vector, category and tone, in the background.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use newsecho_core::classify::{self, ArticleClasses};
use newsecho_core::learn::encoder::{Embedding, EncoderError, Encoders, is_multilingual};
use newsecho_core::records::Article;
use newsecho_core::verify::embedded_text;
use tokio::task::spawn_blocking;

use super::Classifiers;
use super::sql::{self, Reader};
use crate::encoder::EncoderState::{self, Loading, Ready, Unused};
use crate::runtime::admission::low_priority::{LONG_WAIT, LowPriority};
use crate::runtime::{Again, Entry, Error, Kept, Progress, Result, Runtime, locked};

/// Looked up at once. An article that is registered meanwhile waits for no more than these.
const LISTED: usize = 1024;

/// Read in one transaction: some tenths of a second with the encoder.
const BATCH: usize = 64;

/// Read between two looks at whether an upload has begun: some hundredths of a second.
const STEP: usize = 8;

struct Work {
    priority: LowPriority,
    /// The last revision of the catalog at which this reader had nothing left to read.
    finished: Mutex<Option<(i64, Reader)>>,
}

impl Classifiers {
    pub fn start_reading_articles(self: &Arc<Self>, runtime: &Runtime) {
        let work =
            Arc::new(Work { priority: self.admission.low_priority(LONG_WAIT), finished: Mutex::new(None) });
        let encoder = self.encoder.clone();
        let watched = move |progress: &Progress| {
            (progress.revision, encoder.get().is_some(), encoder.multilingual.state())
        };
        runtime.tasks.work("reading articles", &(self.clone(), work), watched, |(classifiers, work)| {
            classifiers.read_articles(work)
        });
    }

    /// The articles that the encoder has yet to read. While it loads, it is not known whose vectors count, so all do.
    pub async fn vectors_pending(&self, articles: i64) -> Result<i64> {
        let (is_loading, reader) =
            (self.encoder.english.state() == Loading, self.reader(&[Unused, Loading, Ready]));
        if reader.encoder.is_none() {
            return Ok(if is_loading { articles } else { 0 });
        }
        let now = sql::article_progress(&self.db).await?;
        let count = |last: Option<Kept<_, (i64, i64)>>| async move {
            let read_through = last.map_or(0, |last| last.value.1);
            let pending = sql::count_unread_articles(&self.db, reader, read_through).await?;
            Ok((pending, if pending == 0 { now.revision } else { read_through }))
        };
        // A client may wait for zero, so that is never outdated.
        let serves = |last: &Entry<_, (i64, i64)>, now: &_| {
            last.basis == *now || (last.value.0 > 0 && last.is_too_costly_to_remake())
        };
        Ok(self.unread.get_if(&reader.is_multilingual, now, serves, count).await?.0)
    }

    /// It reads other languages too, if the multilingual encoder is in one of these states.
    fn reader(&self, multilingual: &[EncoderState]) -> Reader {
        let encoders = self.encoder.get();
        let is_bridged = encoders.as_ref().is_some_and(|encoders| encoders.bridge().is_some());
        Reader {
            format: classify::STORED_FORMAT,
            encoder: encoders.map(|encoders| encoders.id()),
            is_multilingual: is_bridged && multilingual.contains(&self.encoder.multilingual.state()),
        }
    }

    async fn read_articles(self: Arc<Self>, work: Arc<Work>) -> Result<Again> {
        work.priority.wait().await;
        let (reader, revision) = (self.reader(&[Unused, Ready]), self.changes.latest().revision);
        let encoder = self.encoder.get().filter(|_| reader.encoder.is_some());
        let since = locked(&work.finished).filter(|&(_, then)| then == reader).map_or(0, |(since, _)| since);
        let unread = sql::unread_articles(&self.db, reader, since, LISTED).await?;
        for keys in unread.chunks(BATCH) {
            work.priority.wait().await;
            let Some((turn, articles)) = sql::reading_turn(&self.db, reader, keys).await? else {
                // Another server has the turn.
                return Ok(Again::Within(Duration::from_millis(200)));
            };
            let (work, encoder) = (work.clone(), encoder.clone());
            let readings = spawn_blocking(move || {
                let steps = articles.chunks(STEP).take_while(|_| !work.priority.must_wait());
                steps.map(|articles| read(articles, encoder.as_deref())).collect::<Result<Vec<_>, _>>()
            });
            turn.commit(&readings.await?.map_err(Error::internal)?.concat()).await?;
        }
        if unread.is_empty() {
            *locked(&work.finished) = Some((revision, reader));
        }
        Ok(if unread.is_empty() { Again::OnChange } else { Again::Now })
    }
}

fn read(
    articles: &[Article],
    encoder: Option<&Encoders>,
) -> Result<Vec<(ArticleClasses, Option<Embedding>)>, EncoderError> {
    let texts: Vec<_> =
        articles.iter().map(|article| embedded_text(article.title(), article.body())).collect();
    let texts: Vec<_> =
        texts.iter().map(String::as_str).zip(articles.iter().map(Article::language)).collect();
    // One article is no stray, however many English ones there are.
    if let Some(encoders) =
        encoder.filter(|_| texts.iter().any(|&(_, language)| is_multilingual([(language, 1)])))
    {
        encoders.request_multilingual();
    }
    let embeddings = Encoders::embed_if_any(encoder, &texts)?;
    let reading = |((article, &(_, language)), embedding): ((&Article, _), Option<Embedding>)| {
        (ArticleClasses::of(article.title(), article.body(), language, embedding.as_ref()), embedding)
    };
    Ok(articles.iter().zip(&texts).zip(embeddings).map(reading).collect())
}
