//! A trend as a reader sees it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Error, Result, Service};
use crate::audience::{self, Influence, Influencer, Timeline};
use crate::classify::{Builtin, Reading};
use crate::corpus::Corpus;
use crate::learn::encoder::Encoder;
use crate::records::{Buckets, Headline, Period, Tweet};
use crate::text::Language;
use crate::trends::{Category, Evidence, Rise, Trend, Window, Wording};

#[derive(Serialize, ToSchema)]
#[schema(as = Trend)]
pub struct TrendItem {
    #[serde(flatten)]
    pub wording: Wording,
    #[serde(flatten)]
    pub rise: Rise,
    /// The period that was looked at.
    pub period: Period,
    pub tweets: usize,
    /// Distinct. A tweet that names no author counts as one.
    pub authors: usize,
    /// Whether `articles` has any.
    pub covered: bool,
    /// Up to ten, the closest first.
    pub articles: Vec<CoveringArticle>,
    pub category: TrendCategories,
    /// The most influential first.
    pub top_authors: Vec<Influencer>,
    #[serde(flatten)]
    pub timeline: Timeline,
    pub examples: Vec<Tweet>,
}

#[derive(Serialize, ToSchema)]
pub struct CoveringArticle {
    #[serde(flatten)]
    pub article: Headline,
    /// Of the trend's tweets, the share that count for the article.
    pub share: f32,
}

#[derive(Serialize, ToSchema)]
pub struct TrendCategories {
    /// From labelled trends' tweets or, without any, from the built-in `category` classifier.
    pub by_text: Option<Category>,
    /// Null unless it shares influential authors with a labelled trend.
    pub by_network: Option<Category>,
}

impl Service {
    pub(super) async fn describe_trend(
        &self,
        trend: Trend,
        window: Window,
        articles: Vec<CoveringArticle>,
        corpus: Arc<Corpus>,
        buckets: Arc<Buckets>,
    ) -> Result<TrendItem> {
        let ids: Vec<&str> =
            audience::docs(trend.sample(), &corpus).into_iter().map(|doc| doc.id()).collect();
        let (sample, learned) = (self.store.tweets(&ids).await?, self.learned().await?);
        let follows = self
            .store
            .follows_among(trend.tweets.iter().filter_map(|&key| corpus.find(key)?.author()))
            .await?;
        let encoder = self.encoder.load().encoder.clone();
        self.compute(move || {
            let tweets = audience::docs(&trend.tweets, &corpus);
            let leaders = Evidence::leaders(Influence::of(&tweets, &corpus), &follows);
            let evidence = Evidence::of(&tweets, &leaders);
            let examples = audience::examples(&audience::docs(trend.sample(), &corpus));
            let text_of = |id: &str| sample.iter().find(|tweet| tweet.id.as_str() == id).cloned();
            let examples: Vec<_> = examples.into_iter().filter_map(|doc| text_of(doc.id())).collect();
            let by_text = if learned.categories.reads_text() {
                learned.categories.by_text(&evidence)
            } else {
                builtin_category(&examples, encoder.as_deref())?
            };
            Ok(TrendItem {
                wording: Wording::of(trend.terms(), &sample),
                rise: trend.lead.rise(),
                period: window.period(),
                tweets: tweets.len(),
                authors: audience::count_voices(tweets.iter().copied()),
                covered: !articles.is_empty(),
                articles,
                category: TrendCategories { by_text, by_network: learned.categories.by_network(&evidence) },
                top_authors: Influencer::among(&leaders),
                timeline: Timeline::of(tweets.iter().filter_map(|doc| doc.time()), Some(&buckets)),
                examples,
            })
        })
        .await?
    }
}

/// The likeliest by the mean over the tweets. `None` if none is in a language that the classifier knows.
fn builtin_category(tweets: &[Tweet], encoder: Option<&Encoder>) -> Result<Option<Category>> {
    let texts =
        tweets.iter().map(|tweet| (&*tweet.text, Language::of(tweet.language.as_deref(), &tweet.text)));
    let texts: Vec<_> = texts.filter(|&(_, language)| language != Language::Other).collect();
    let mut means = BTreeMap::<String, f32>::new();
    for reading in Reading::all(&texts, encoder).map_err(Error::internal)? {
        for (label, probability) in Builtin::Category.predict(&reading).probabilities {
            *means.entry(label).or_default() += probability / texts.len() as f32;
        }
    }
    let likeliest = audience::heaviest(means, 1).pop();
    Ok(likeliest.map(|(label, probability)| Category { label, probability, similar: Vec::new() }))
}
