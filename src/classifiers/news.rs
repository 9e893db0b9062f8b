//! The good news or the bad among the stored tweets.

use std::cmp::Reverse;
use std::sync::Arc;

use newsecho_core::classify::{self, NewsVerdict, Reading, Tone};
use newsecho_core::corpus::Corpus;
use newsecho_core::learn::encoder::{Encoders, is_multilingual, knows};
use newsecho_core::records::{Period, PostType, Tweet};
use newsecho_core::text::Language;
use rustc_hash::FxHashSet;
use serde::Serialize;
use utoipa::ToSchema;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Classifiers;
use crate::runtime::{Error, Result};
use crate::tweets;

pub struct NewsRequest {
    pub period: Period,
    /// Both, if none.
    pub tone: Option<Tone>,
    /// How many of the period's latest tweets are looked at.
    pub latest: usize,
    pub threshold: f32,
}

#[derive(Serialize, ToSchema)]
pub struct NewsTweet {
    #[serde(flatten)]
    tweet: Tweet,
    #[serde(flatten)]
    verdict: NewsVerdict,
}

impl Classifiers {
    /// The newest first.
    pub async fn news(self: &Arc<Self>, request: NewsRequest) -> Result<Vec<NewsTweet>> {
        let (corpus, NewsRequest { period, tone, latest, threshold }) =
            (self.tweets.corpus().await?, request);
        let ids = self.admission.compute(move || latest_ids(&corpus, period, latest)).await?;
        let tweets = tweets::sql::tweets(&self.db, &Vec::from_iter(ids.iter().map(String::as_str))).await?;
        let (classifiers, encoder) = (self.clone(), self.encoder.get());
        self.admission
            .compute(move || {
                let language_of = |tweet: &Tweet| Language::of(tweet.language.as_deref(), &tweet.text);
                let is_multilingual = is_multilingual(tweets.iter().map(|tweet| (language_of(tweet), 1)))
                    && encoder.as_ref().is_some_and(|encoders| encoders.request_multilingual());
                let (mut openings, mut news) = (FxHashSet::default(), Vec::new());
                // From the oldest, since the first of its kind is the one that stays.
                for tweet in tweets.into_iter().rev() {
                    let language = language_of(&tweet);
                    let encoder =
                        encoder.as_deref().filter(|_| is_multilingual || language == Language::English);
                    if (language.has_own_rules() || is_multilingual && knows(language))
                        && openings.insert(classify::opening_words(&tweet.text, language))
                    {
                        let verdict = classifiers.judge(&tweet.text, language, encoder)?;
                        if verdict.news_probability >= threshold
                            && tone.is_none_or(|tone| tone == verdict.tone && verdict.sure)
                        {
                            news.push(NewsTweet { tweet, verdict });
                        }
                    }
                }
                news.reverse();
                Ok(news)
            })
            .await?
    }

    fn judge(&self, text: &str, language: Language, encoder: Option<&Encoders>) -> Result<NewsVerdict> {
        let key = xxh3_64_with_seed(text.as_bytes(), 2 * language as u64 + u64::from(encoder.is_some()));
        self.verdicts.get_blocking(&key, || {
            let embedding =
                Encoders::embed_if_any(encoder, &[(text, language)]).map_err(Error::internal)?.pop();
            Ok(NewsVerdict::of(&Reading::new(text, language, embedding.flatten())))
        })
    }
}

/// The newest first, and undated ones last. Retweets are left out.
fn latest_ids(corpus: &Corpus, period: Period, count: usize) -> Vec<String> {
    let pool = corpus.during(period);
    let own = pool.docs().filter(|doc| doc.post_type() != PostType::Repost);
    let mut latest: Vec<_> = own.map(|doc| Reverse((doc.time(), doc.id()))).collect();
    if latest.len() > count {
        latest.select_nth_unstable(count);
        latest.truncate(count);
    }
    latest.sort_unstable();
    latest.into_iter().map(|Reverse((_, id))| id.to_owned()).collect()
}
