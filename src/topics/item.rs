//! A topic as a reader sees it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use chrono_tz::Tz;
use newsecho_core::audience::{self, Timeline};
use newsecho_core::corpus::Corpus;
use newsecho_core::records::{ArticleId, Buckets, Headline, Tweet};
use newsecho_core::stories::StoryId;
use newsecho_core::topics::{Article, Factors, Topic};
use serde::Serialize;
use utoipa::ToSchema;

const HEADLINES_SHOWN: usize = 5;

const TERMS_IN_LABEL: usize = 4;

#[derive(Serialize, ToSchema)]
#[schema(as = Topic)]
pub struct TopicItem {
    /// Null for the method `term_graph`.
    pub story_id: Option<StoryId>,
    /// The title of its most typical article, or else its first terms.
    #[schema(example = "Harbour ferry runs aground off Kestrel Point")]
    pub label: String,
    /// The most telling first.
    pub terms: Vec<String>,
    #[serde(flatten)]
    pub factors: Factors,
    /// All of them, the most typical first.
    pub articles: Vec<ArticleId>,
    /// The first five of `articles`.
    pub headlines: Vec<Headline>,
    /// The most articles first.
    pub outlets: Vec<Outlet>,
    /// Each counted once.
    pub tweets: usize,
    /// Distinct accounts, among the tweets that name theirs. For `user_attention`, each other tweet counts as one.
    pub authors: usize,
    /// The tweets that retweet, answer, quote or mention another of those authors.
    pub interactions: usize,
    #[serde(flatten)]
    pub timeline: Timeline,
    pub examples: Vec<Tweet>,
}

#[derive(Serialize, ToSchema)]
pub struct Outlet {
    pub domain: String,
    pub articles: usize,
}

impl TopicItem {
    /// With the ids of its examples, which are still to be read.
    pub fn new(
        topic: &Topic,
        articles: &[Article],
        corpus: &Corpus,
        buckets: Option<&Buckets>,
        zone: Tz,
    ) -> (Self, Vec<String>) {
        let headlines = || topic.articles.iter().map(|&at| &articles[at].headline);
        let (terms, tweets) = (topic.words(articles), audience::docs(&topic.tweets, corpus));
        let named_by_terms =
            || Some(terms[..terms.len().min(TERMS_IN_LABEL)].join(", ")).filter(|label| !label.is_empty());
        let label = headlines().find_map(|headline| headline.title.clone()).or_else(named_by_terms);
        let times = tweets.iter().filter_map(|doc| doc.time()).chain(topic.expired.iter().copied());
        let item = Self {
            story_id: topic.story,
            label: label
                .or_else(|| headlines().next().map(|headline| headline.url.clone()))
                .unwrap_or_default(),
            terms,
            factors: topic.factors,
            articles: headlines().map(|headline| headline.id.clone()).collect(),
            headlines: headlines().take(HEADLINES_SHOWN).cloned().collect(),
            outlets: outlets(headlines()),
            tweets: tweets.len() + topic.expired.len(),
            authors: topic.authors - tweets.iter().filter(|doc| doc.author().is_none()).count(),
            interactions: topic.interactions,
            timeline: match buckets {
                Some(_) => Timeline::of(times, buckets),
                None => Timeline::fitted(times, zone),
            },
            examples: Vec::new(),
        };
        (item, audience::examples(&tweets).into_iter().map(|doc| doc.id().to_owned()).collect())
    }
}

fn outlets<'a>(headlines: impl Iterator<Item = &'a Headline>) -> Vec<Outlet> {
    let mut counts = BTreeMap::<&str, usize>::new();
    headlines.for_each(|headline| *counts.entry(&headline.domain).or_default() += 1);
    let mut outlets: Vec<_> =
        counts.into_iter().map(|(domain, articles)| Outlet { domain: domain.into(), articles }).collect();
    outlets.sort_by_key(|outlet| Reverse(outlet.articles));
    outlets
}
