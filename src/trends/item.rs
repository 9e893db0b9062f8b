//! The list of trends, as a reader sees it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use chrono::Utc;
use newsecho_core::audience::{self, Influence, Influencer, Timeline};
use newsecho_core::classify::{Builtin, Reading};
use newsecho_core::corpus::{Corpus, SearchPlace};
use newsecho_core::learn::encoder::Encoders;
use newsecho_core::records::{Buckets, Period, Tweet};
use newsecho_core::text::Language;
use newsecho_core::trends::{self, Category, Evidence, Rise, Trend, Window, Wording};
use serde::Serialize;
use utoipa::ToSchema;

use super::Trends;
use super::coverage::CoveringArticle;
use crate::http::Page;
use crate::popularity::steps::TimelineRequest;
use crate::runtime::{Error, Result, codes};
use crate::{follows, tweets};

const LEAST_HISTORY: usize = 100;

#[derive(Serialize, ToSchema)]
#[schema(as = Trend)]
pub struct TrendItem {
    /// The same in every period in which the same term leads.
    pub id: String,
    #[serde(flatten)]
    pub wording: Wording,
    #[serde(flatten)]
    pub rise: Rise,
    /// False if under 100 tweets are stored from the time before. `growth` is then against everyday language.
    pub has_baseline: bool,
    /// The period that was looked at.
    pub period: Period,
    pub tweets: usize,
    /// Distinct accounts, among the tweets that name theirs.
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
pub struct TrendCategories {
    /// From labelled trends' tweets or, without any, from the built-in `category` classifier.
    pub by_text: Option<Category>,
    /// Null unless it shares influential authors with a labelled trend.
    pub by_network: Option<Category>,
}

#[derive(Clone, Copy, Default)]
pub struct TrendsRequest {
    pub timeline: TimelineRequest,
    /// Only the trends that some article covers, or only the others.
    pub covered: Option<bool>,
}

impl Trends {
    pub async fn trends(
        self: Arc<Self>,
        request: TrendsRequest,
        after: Option<usize>,
        limit: usize,
    ) -> Result<Page<TrendItem, usize>> {
        let corpus = self.tweets.corpus().await?;
        let window = Window::new(request.timeline.period, &corpus, Utc::now());
        let timeline = TimelineRequest { period: window.period(), ..request.timeline };
        let Some(buckets) = timeline.buckets_for_lists(&corpus)?.map(Arc::new) else { return Ok(Vec::new()) };
        let tweets = corpus.clone();
        let found = self.admission.compute(move || trends::find(&tweets, window)).await?;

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

    /// The newest first.
    pub async fn trend_tweets(
        self: Arc<Self>,
        id: String,
        period: Period,
        after: Option<SearchPlace>,
        limit: usize,
    ) -> Result<Page<Tweet, SearchPlace>> {
        let corpus = self.tweets.corpus().await?;
        let find = move || {
            let trend = trends::find(&corpus, Window::new(period, &corpus, Utc::now()))
                .into_iter()
                .find(|trend| id_of(trend) == id)?;
            let places = audience::docs(&trend.tweets, &corpus)
                .into_iter()
                .map(|doc| (doc.time(), doc.id().to_owned()));
            let places =
                BTreeSet::from_iter(places.filter(|place| after.as_ref().is_none_or(|after| place < after)));
            Some(Vec::from_iter(places.into_iter().rev().take(limit).map(|(_, id)| id)))
        };
        let unknown = || {
            Error::new(codes::UNKNOWN_TREND, "there is no such trend in this period: GET /trends lists them")
        };
        let ids = self.admission.compute(find).await?.ok_or_else(unknown)?;
        let stored = tweets::sql::tweets(&self.db, &Vec::from_iter(ids.iter().map(String::as_str))).await?;
        Ok(stored
            .into_iter()
            .map(|tweet| ((tweet.created_at, tweet.id.to_string()), tweet))
            .map(|(place, tweet)| (tweet, place))
            .collect())
    }

    pub async fn describe_trend(
        &self,
        trend: Trend,
        window: Window,
        articles: Vec<CoveringArticle>,
        corpus: Arc<Corpus>,
        buckets: Arc<Buckets>,
    ) -> Result<TrendItem> {
        let ids: Vec<&str> =
            audience::docs(trend.sample(), &corpus).into_iter().map(|doc| doc.id()).collect();
        let (sample, learned) = (tweets::sql::tweets(&self.db, &ids).await?, self.learned().await?);
        let follows = follows::sql::follows_among(
            &self.db,
            trend.tweets.iter().filter_map(|&key| corpus.find(key)?.author()),
        )
        .await?;
        let encoder = self.encoder.get();
        self.admission
            .compute(move || {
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
                    id: id_of(&trend),
                    has_baseline: corpus.dated(window.history()).len() >= LEAST_HISTORY,
                    wording: Wording::of(trend.terms(), &sample),
                    rise: trend.lead.rise(),
                    period: window.period(),
                    tweets: tweets.len(),
                    authors: audience::count_named_authors(tweets.iter().copied()),
                    covered: !articles.is_empty(),
                    articles,
                    category: TrendCategories {
                        by_text,
                        by_network: learned.categories.by_network(&evidence),
                    },
                    top_authors: Influencer::among(&leaders),
                    timeline: Timeline::of(tweets.iter().filter_map(|doc| doc.time()), Some(&buckets)),
                    examples,
                })
            })
            .await?
    }
}

fn id_of(trend: &Trend) -> String {
    format!("{:016x}", trend.lead.term.0)
}

/// The likeliest by the mean over the tweets. `None` if none is in a language that the classifier knows.
fn builtin_category(tweets: &[Tweet], encoder: Option<&Encoders>) -> Result<Option<Category>> {
    let texts =
        tweets.iter().map(|tweet| (&*tweet.text, Language::of(tweet.language.as_deref(), &tweet.text)));
    let mut readings = Reading::all(&Vec::from_iter(texts), encoder).map_err(Error::internal)?;
    readings.retain(Reading::suits_builtins);
    let mut means = BTreeMap::<String, f32>::new();
    for reading in &readings {
        for (label, probability) in Builtin::Category.predict(reading).probabilities {
            *means.entry(label).or_default() += probability / readings.len() as f32;
        }
    }
    let likeliest = audience::heaviest(means, 1).pop();
    Ok(likeliest.map(|(label, probability)| Category { label, probability, similar: Vec::new() }))
}
