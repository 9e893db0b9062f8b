//! Teaching the categories of trends: labelled trends, and the models fitted on them.

use std::sync::Arc;

use newsecho_core::formats;
use newsecho_core::records::Tweet;
use newsecho_core::trends::{
    Categories, Evaluation, Example, LabelledTrend, MAX_CLASSES, MAX_LABELLED_TRENDS,
};
use rayon::prelude::*;
use tokio::sync::OnceCell;

use super::learned::Learned;
use super::{Trends, sql};
use crate::follows;
use crate::ingest::{Chunks, Upload, UploadKind, UploadReport};
use crate::runtime::{Error, Result, codes};

/// A trend may hold thousands of tweets, so only this many are in memory at once.
const READ_AT_ONCE: usize = 50;

impl Trends {
    pub async fn upload_labelled_trends(&self, upload: Upload) -> Result<UploadReport> {
        let weight = |trend: &LabelledTrend| {
            16 * trend.authors.len() + trend.tweets.iter().map(Tweet::weight).sum::<usize>()
        };
        let mut chunks = Chunks::read(&self.admission, upload, move |input, options, chunker| {
            formats::read_labelled_trends(input, options, |record| {
                chunker.push(record.map(|(_, trend)| trend.into()), weight)
            })
        })?;
        while let Some(chunk) = chunks.next().await? {
            let id = chunks.receipt.id(&self.db, UploadKind::LabelledTrends).await?;
            let saved = sql::save_labelled_trends(&self.db, id, chunk).await?.ok_or_else(|| {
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

    pub async fn evaluate_trend_categories(&self) -> Result<Evaluation> {
        let learned = self.learned().await?;
        let same = learned.clone();
        learned
            .evaluation
            .get_or_try_init(|| self.admission.compute(move || Evaluation::of(&same.examples)))
            .await
            .cloned()
    }

    pub async fn learned(&self) -> Result<Arc<Learned>> {
        let fit = |_| async {
            let examples = self.trend_examples().await?;
            let fit = move || {
                let categories = Categories::fit(&examples.iter().collect::<Vec<_>>());
                Arc::new(Learned { examples, categories, evaluation: OnceCell::new() })
            };
            self.admission.compute(fit).await
        };
        self.learned
            .get_if(
                &(),
                follows::sql::trends_revision(&self.db).await?,
                |last, &wanted| last.basis >= wanted,
                fit,
            )
            .await
    }

    async fn trend_examples(&self) -> Result<Vec<Example>> {
        let (mut examples, mut after) = (Vec::new(), Default::default());
        loop {
            let trends = sql::labelled_trends(&self.db, &after, READ_AT_ONCE).await?;
            let Some(last) = trends.last() else { return Ok(examples) };
            after = (last.topic.clone(), last.day.clone());
            let authors: Vec<_> = trends.iter().flat_map(LabelledTrend::all_authors).collect();
            let follows = follows::sql::follows_among(&self.db, authors).await?;
            let read =
                move || trends.into_par_iter().map(|trend| trend.example(&follows)).collect::<Vec<_>>();
            examples.extend(self.admission.compute(read).await?);
        }
    }
}
