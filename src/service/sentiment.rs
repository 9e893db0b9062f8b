//! What an article's tweets feel.

use quick_cache::sync::Cache;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Result, Service};
use crate::classify::{Builtin, Reading};
use crate::records::{ArticleKey, Period};
use crate::text::Language;

/// Gives each share within five points, 19 times in 20.
const SAMPLE: usize = 400;
const CACHED: usize = 4096;

/// Counts of tweets, judged by their words: the encoder would take seconds.
#[derive(Debug, Clone, Copy, Default, Serialize, ToSchema)]
pub struct Sentiment {
    /// How many were judged: those in English or Turkish among all the tweets, or among a random 400.
    pub sample: usize,
    pub positive: usize,
    pub neutral: usize,
    pub negative: usize,
}

/// By the stamp of an article's matches, which no other article has, and the period asked for.
pub(super) struct SentimentCache(Cache<(i64, Period), Sentiment>);

impl Default for SentimentCache {
    fn default() -> Self {
        Self(Cache::new(CACHED))
    }
}

impl Service {
    pub(super) async fn sentiment(&self, article: ArticleKey, period: Period) -> Result<Sentiment> {
        let Some(stamp) = self.store.matches_stamp(article).await? else { return Ok(Sentiment::default()) };
        if let Some(known) = self.sentiments.0.get(&(stamp, period)) {
            return Ok(known);
        }
        let tweets = self.store.sample_of_matches(article, period, SAMPLE).await?;
        let sentiment = self.compute(move || count(&tweets)).await?;
        self.sentiments.0.insert((stamp, period), sentiment);
        Ok(sentiment)
    }
}

fn count(tweets: &[(String, Option<String>)]) -> Sentiment {
    let texts = tweets.iter().map(|(text, language)| (text, Language::of(language.as_deref(), text)));
    let known = texts.filter(|&(_, language)| language != Language::Other);
    let labels: Vec<_> = known
        .map(|(text, language)| Builtin::Sentiment.predict(&Reading::new(text, language, None)).label)
        .collect();
    let of = |wanted: &str| labels.iter().filter(|label| *label == wanted).count();
    Sentiment {
        sample: labels.len(),
        positive: of("positive"),
        neutral: of("neutral"),
        negative: of("negative"),
    }
}
