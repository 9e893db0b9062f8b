//! The articles that cover a trend.

use std::cmp::Reverse;
use std::sync::Arc;

use chrono::TimeDelta;
use newsecho_core::audience;
use newsecho_core::corpus::Corpus;
use newsecho_core::records::{Headline, Period};
use newsecho_core::stories::Vocabulary;
use newsecho_core::trends::Trend;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Trends, sql};
use crate::counting::scorer::ScoreRequest;
use crate::runtime::{Result, codes};
use crate::tweets;

/// An article covers a trend if one in so many of its tweets count for it, and two at least.
const COVERING_ONE_IN: usize = 10;

const LEAST_COVERING_TWEETS: usize = 2;

const ARTICLES_SHOWN: usize = 10;

/// People write about what they saw trending, for this long after it.
const WRITING_TIME: TimeDelta = TimeDelta::days(7);

/// This many of a trend's tweets are scored against a later article. Scoring is more lenient than counting, so it
/// must accept one in so many.
const TWEETS_SCORED: usize = 30;
const LATER_ONE_IN: usize = 3;

#[derive(Serialize, ToSchema)]
pub struct CoveringArticle {
    #[serde(flatten)]
    pub article: Headline,
    /// Of the trend's tweets, the share that are on the article's story.
    pub share: f32,
}

impl Trends {
    /// The closest first.
    pub async fn coverage(&self, trend: &Trend, corpus: &Corpus) -> Result<Vec<CoveringArticle>> {
        let docs = audience::docs(trend.sample(), corpus);
        let ids = Vec::from_iter(docs.iter().map(|doc| doc.id()));
        let least = ids.len().div_ceil(COVERING_ONE_IN).max(LEAST_COVERING_TWEETS);
        let counting = sql::articles_counting(&self.db, &ids, least, ARTICLES_SHOWN).await?;
        let covering =
            |(article, tweets)| CoveringArticle { article, share: tweets as f32 / ids.len() as f32 };
        let mut found = Vec::from_iter(counting.into_iter().map(covering));
        let (first, last) =
            (docs.iter().filter_map(|doc| doc.time()).min(), docs.iter().filter_map(|doc| doc.time()).max());
        if let Some((first, last)) = first.zip(last) {
            let published = Period::between(first, last + WRITING_TIME);
            found.extend(
                self.later_articles(trend, &ids[..ids.len().min(TWEETS_SCORED)], published, &found).await?,
            );
        }
        found.sort_by(|a, b| b.share.total_cmp(&a.share));
        found.truncate(ARTICLES_SHOWN);
        Ok(found)
    }

    /// Their windows open too late for the trend's tweets, so those are scored as bare texts.
    async fn later_articles(
        &self,
        trend: &Trend,
        ids: &[&str],
        published: Period,
        known: &[CoveringArticle],
    ) -> Result<Vec<CoveringArticle>> {
        let days = sql::whole_days(published);
        let read = |_| async { Ok(Arc::new(sql::vocabularies(&self.db, days).await?)) };
        let articles = self.vocabularies.get(&days, self.changes.latest().revision, read).await?;
        let is_new = |article: &Headline| {
            published.selects(article.published_at)
                && known.iter().all(|known| known.article.id != article.id)
        };
        let shared = |vocabulary: &Vocabulary| trend.terms().filter(|&term| vocabulary.has(term)).count();
        let is_likely = |vocabulary: &Vocabulary| vocabulary.has(trend.lead.term) || shared(vocabulary) > 1;
        let mut ranked = Vec::from_iter(
            articles.iter().filter(|(article, vocabulary)| is_likely(vocabulary) && is_new(article)),
        );
        ranked.sort_by_cached_key(|(_, vocabulary)| Reverse(shared(vocabulary)));
        ranked.truncate(ARTICLES_SHOWN.saturating_sub(known.len()));
        if ranked.is_empty() {
            return Ok(Vec::new());
        }
        let texts =
            Vec::from_iter(tweets::sql::texts(&self.db, ids).await?.into_iter().map(|(_, text)| text));
        let mut found = Vec::new();
        for (article, _) in ranked {
            let request = ScoreRequest::of_texts(article.id.to_string(), texts.clone());
            let relevant = match self.counting.score(request).await {
                Ok(scores) => scores.scores.iter().filter(|score| score.relevant).count(),
                // It has just been deleted, or has nothing to match by.
                Err(error)
                    if [codes::UNKNOWN_ARTICLE.name, codes::TOO_LITTLE_TO_TRAIN.name]
                        .contains(&error.code.name) =>
                {
                    0
                }
                Err(error) => return Err(error),
            };
            if relevant >= texts.len().div_ceil(LATER_ONE_IN).max(LEAST_COVERING_TWEETS) {
                found.push(CoveringArticle {
                    article: article.clone(),
                    share: relevant as f32 / texts.len() as f32,
                });
            }
        }
        Ok(found)
    }
}
