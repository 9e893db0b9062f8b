//! Teaching the categories of trends: labelled trends, and the models fitted on them.

use std::sync::Arc;

use rayon::prelude::*;
use tokio::sync::{Mutex, OnceCell};

use super::{Error, Result, Service, Upload, UploadReport, codes};

use crate::formats;
use crate::records::Tweet;
use crate::store::{LabelledTrendSummary, UploadKind};
use crate::trends::{Categories, Evaluation, Example, LabelledTrend, MAX_CLASSES, MAX_LABELLED_TRENDS};

/// A trend may hold thousands of tweets, so only this many are in memory at once.
const READ_AT_ONCE: usize = 50;

/// Nothing fitted is stored, so what is deleted from the tables is in no model either.
#[derive(Default)]
pub(super) struct LearnedCache(Mutex<Arc<Learned>>);

#[derive(Default)]
pub(super) struct Learned {
    revision: i64,
    examples: Vec<Example>,
    pub categories: Categories,
    evaluation: OnceCell<Evaluation>,
}

impl Service {
    pub async fn upload_labelled_trends(&self, upload: Upload) -> Result<UploadReport> {
        let weight = |trend: &LabelledTrend| {
            16 * trend.authors.len() + trend.tweets.iter().map(Tweet::weight).sum::<usize>()
        };
        let mut chunks = self.read_in_chunks(upload, move |input, options, chunker| {
            formats::read_labelled_trends(input, options, |record| {
                chunker.push(record.map(|(_, trend)| trend.into()), weight)
            })
        })?;
        while let Some(chunk) = chunks.next().await? {
            let id = self.upload_id(&chunks.receipt, UploadKind::LabelledTrends).await?;
            let saved = self.store.save_labelled_trends(id, chunk).await?.ok_or_else(|| {
                let limits = format!("{MAX_LABELLED_TRENDS} labelled trends in {MAX_CLASSES} classes");
                Error::new(
                    codes::TOO_MANY_ITEMS,
                    format!("at most {limits} are kept: send fewer, or delete some"),
                )
            })?;
            chunks.report.add(saved);
        }
        Ok(chunks.finish())
    }

    pub async fn labelled_trends(&self) -> Result<Vec<LabelledTrendSummary>> {
        Ok(self.store.labelled_trend_summaries().await?)
    }

    pub async fn delete_labelled_trends(
        &self,
        topic: Option<&str>,
        day: Option<&str>,
        label: Option<&str>,
    ) -> Result<u64> {
        Ok(self.store.delete_labelled_trends(topic, day, label).await?)
    }

    pub async fn evaluate_trend_categories(&self) -> Result<Evaluation> {
        let learned = self.learned().await?;
        let same = learned.clone();
        learned
            .evaluation
            .get_or_try_init(|| self.compute(move || Evaluation::of(&same.examples)))
            .await
            .cloned()
    }

    pub(super) async fn learned(&self) -> Result<Arc<Learned>> {
        let revision = self.store.trends_revision().await?;
        let mut known = self.learned.0.lock().await;
        if known.revision < revision {
            let examples = self.trend_examples().await?;
            let fit = move || {
                let categories = Categories::fit(&examples.iter().collect::<Vec<_>>());
                Learned { revision, examples, categories, evaluation: OnceCell::new() }
            };
            *known = Arc::new(self.compute(fit).await?);
        }
        Ok(known.clone())
    }

    async fn trend_examples(&self) -> Result<Vec<Example>> {
        let (mut examples, mut after) = (Vec::new(), Default::default());
        loop {
            let trends = self.store.labelled_trends(&after, READ_AT_ONCE).await?;
            let Some(last) = trends.last() else { return Ok(examples) };
            after = (last.topic.clone(), last.day.clone());
            let authors: Vec<_> = trends.iter().flat_map(LabelledTrend::all_authors).collect();
            let follows = self.store.follows_among(authors).await?;
            let read =
                move || trends.into_par_iter().map(|trend| trend.example(&follows)).collect::<Vec<_>>();
            examples.extend(self.compute(read).await?);
        }
    }
}
