//! What is trending, and whether any article covers it.

use std::sync::Arc;

use chrono::Utc;

use super::trend_item::{CoveringArticle, TrendItem};
use super::{Page, Result, Service, TimelineRequest};
use crate::audience;
use crate::corpus::Corpus;
use crate::trends::{self, Trend, Window};

/// An article covers a trend if one in so many of its tweets count for it, and two at least.
const COVERING_ONE_IN: usize = 10;
const LEAST_COVERING_TWEETS: usize = 2;

const ARTICLES_SHOWN: usize = 10;

#[derive(Clone, Copy, Default)]
pub struct TrendsRequest {
    pub timeline: TimelineRequest,
    /// Only the trends that some article covers, or only the others.
    pub covered: Option<bool>,
}

impl Service {
    pub async fn trends(
        self,
        request: TrendsRequest,
        after: Option<usize>,
        limit: usize,
    ) -> Result<Page<TrendItem, usize>> {
        let corpus = self.corpus().await?;
        let window = Window::new(request.timeline.period, &corpus, Utc::now());
        let timeline = TimelineRequest { period: window.period(), ..request.timeline };
        let Some(buckets) = timeline.buckets_for_lists(&corpus)?.map(Arc::new) else { return Ok(Vec::new()) };
        let tweets = corpus.clone();
        let found = self.compute(move || trends::find(&tweets, window)).await?;

        let mut page = Vec::new();
        for (trend, at) in found.into_iter().zip(0..).filter(|&(_, at)| Some(at) > after) {
            let articles = self.coverage(&trend, &corpus).await?;
            if request.covered.is_none_or(|covered| covered != articles.is_empty()) {
                page.push((
                    self.describe_trend(trend, window, articles, corpus.clone(), buckets.clone()).await?,
                    at,
                ));
            }
            if page.len() == limit {
                break;
            }
        }
        Ok(page)
    }

    pub(super) async fn coverage(&self, trend: &Trend, corpus: &Corpus) -> Result<Vec<CoveringArticle>> {
        let ids: Vec<&str> = audience::docs(trend.sample(), corpus).into_iter().map(|doc| doc.id()).collect();
        let least = ids.len().div_ceil(COVERING_ONE_IN).max(LEAST_COVERING_TWEETS);
        let counting = self.store.articles_counting(&ids, least, ARTICLES_SHOWN).await?;
        Ok(counting
            .into_iter()
            .map(|(article, tweets)| CoveringArticle { article, share: tweets as f32 / ids.len() as f32 })
            .collect())
    }
}
