//! What an article's tweets feel.

use newsecho_core::classify::{Builtin, Reading};
use newsecho_core::corpus::TweetKey;
use newsecho_core::records::{Period, Tweet};
use newsecho_core::text::Language;

use super::Popularity;
use super::digests::Sentiment;
use super::sql::Tallies;
use crate::runtime::Result;
use crate::tweets;

/// Gives each share within five points, 19 times in 20.
const SAMPLE: usize = 400;

impl Popularity {
    pub async fn sentiment(&self, tallies: &Tallies, period: Period) -> Result<Sentiment> {
        let judge = |keys: Vec<TweetKey>| async move {
            let corpus = self.tweets.corpus().await?;
            let ids: Vec<_> =
                keys.iter().take(SAMPLE).filter_map(|&key| Some(corpus.find(key)?.id())).collect();
            let tweets = tweets::sql::tweets(&self.db, &ids).await?;
            self.admission.compute(move || count(&tweets)).await
        };
        self.sentiments.of(tallies, period, 0, judge).await
    }
}

fn count(tweets: &[Tweet]) -> Sentiment {
    let texts =
        tweets.iter().map(|tweet| (&tweet.text, Language::of(tweet.language.as_deref(), &tweet.text)));
    let known = texts.filter(|&(_, language)| language.has_own_rules());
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
