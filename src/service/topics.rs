//! The topics of a period, ranked.

use std::sync::Arc;

use quick_cache::sync::Cache;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::topic_item::TopicItem;
use super::{ArticleFilter, Error, Page, Result, Service, TimelineRequest, codes};
use crate::corpus::{Corpus, Version};
use crate::records::Period;
use crate::topics::{self, Article, Factor, Method, Topic};

/// Grouping holds about 10 kB for each.
const MAX_ARTICLES: usize = 100_000;

/// So that the next page, or another order, does not group the articles again.
const CACHED_ANSWERS: usize = 4;

#[derive(Clone)]
pub struct TopicsRequest {
    pub method: Method,
    pub order: Factor,
    pub articles: ArticleFilter,
    pub timeline: TimelineRequest,
}

/// The versions of the tweets, the articles with their classes, and the matches, then what was asked.
type Question = (Version, (i64, i64), (i64, i64), Method, Period, ArticleFilter);

struct Answer {
    articles: Vec<Article>,
    topics: Vec<Topic>,
}

pub(super) struct TopicCache(Cache<Question, Arc<Answer>>);

impl Default for TopicCache {
    fn default() -> Self {
        Self(Cache::new(CACHED_ANSWERS))
    }
}

impl Service {
    pub async fn topics(
        self,
        request: TopicsRequest,
        after: Option<usize>,
        limit: usize,
    ) -> Result<Page<TopicItem, usize>> {
        let corpus = self.corpus().await?;
        let TimelineRequest { interval, zone, .. } = request.timeline;
        let buckets = if interval.is_some() { request.timeline.buckets_for_lists(&corpus)? } else { None };
        let (progress, stamp) = (self.store.article_progress().await?, self.store.all_matches_stamp().await?);
        let classified = if request.articles.classes == Default::default() { 0 } else { progress.readings };
        let question = (
            corpus.version,
            (progress.revision, classified),
            stamp,
            request.method,
            request.timeline.period,
            request.articles.clone(),
        );
        let answer =
            self.topics.0.get_or_insert_async(&question, self.find_topics(&request, corpus.clone())).await?;

        let describe = move || {
            let ranked = topics::ranked(&answer.topics, request.order).into_iter().zip(0..);
            let page: Vec<_> = ranked.filter(|&(_, at)| Some(at) > after).take(limit).collect();
            let item =
                |(topic, at)| (TopicItem::new(topic, &answer.articles, &corpus, buckets.as_ref(), zone), at);
            page.into_par_iter().map(item).collect::<Vec<_>>()
        };
        let page = self.compute(describe).await?;
        let ids: Vec<&str> =
            page.iter().flat_map(|((_, examples), _)| examples).map(String::as_str).collect();
        let stored = self.store.tweets(&ids).await?;
        let stored: FxHashMap<_, _> = stored.iter().map(|tweet| (tweet.id.as_str(), tweet)).collect();
        let with_examples = |((item, examples), at): ((TopicItem, Vec<String>), usize)| {
            (
                TopicItem {
                    examples: examples
                        .iter()
                        .filter_map(|id| stored.get(id.as_str()).copied().cloned())
                        .collect(),
                    ..item
                },
                at,
            )
        };
        Ok(page.into_iter().map(with_examples).collect())
    }

    async fn find_topics(&self, request: &TopicsRequest, corpus: Arc<Corpus>) -> Result<Arc<Answer>> {
        let (method, period) = (request.method, request.timeline.period);
        let keys = self.store.articles_during(period, &request.articles, MAX_ARTICLES + 1).await?;
        if keys.len() > MAX_ARTICLES {
            let detail =
                format!("topics are found among at most {MAX_ARTICLES} articles: narrow `from` and `to`");
            return Err(Error::new(codes::TOO_MANY_ARTICLES, detail));
        }
        let articles = self.store.topic_articles(&keys, period).await?;
        self.compute(move || {
            Arc::new(Answer { topics: topics::find(method, &articles, &corpus, period), articles })
        })
        .await
    }
}
