//! What an article's tweets feel.

use serde::Serialize;
use utoipa::ToSchema;

use super::digests::Digests;
use super::{Result, Service};
use crate::classify::{Builtin, Reading};
use crate::corpus::TweetKey;
use crate::records::{Period, Tweet};
use crate::store::Tallies;
use crate::text::Language;

/// Gives each share within five points, 19 times in 20.
const SAMPLE: usize = 400;

/// Counts of tweets, judged by their words: the encoder would take seconds.
#[derive(Debug, Clone, Copy, Default, Serialize, ToSchema)]
pub struct Sentiment {
    /// How many were judged: those in English or Turkish among all the tweets, or among a random 400.
    pub sample: usize,
    pub positive: usize,
    pub neutral: usize,
    pub negative: usize,
}

pub(super) type SentimentCache = Digests<Sentiment>;

impl Service {
    pub(super) async fn sentiment(&self, tallies: &Tallies, period: Period) -> Result<Sentiment> {
        let judge = |keys: Vec<TweetKey>| async move {
            let corpus = self.corpus().await?;
            let ids: Vec<_> =
                keys.iter().take(SAMPLE).filter_map(|&key| Some(corpus.find(key)?.id())).collect();
            let tweets = self.store.tweets(&ids).await?;
            self.compute(move || count(&tweets)).await
        };
        self.sentiments.of(tallies, period, (), judge).await
    }
}

fn count(tweets: &[Tweet]) -> Sentiment {
    let texts =
        tweets.iter().map(|tweet| (&tweet.text, Language::of(tweet.language.as_deref(), &tweet.text)));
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
