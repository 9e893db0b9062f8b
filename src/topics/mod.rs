//! The topics of a period, ranked.

pub mod item;
pub mod routes;
pub mod sql;

use std::sync::Arc;

use newsecho_core::corpus::{Corpus, Version};
use newsecho_core::records::Period;
use newsecho_core::topics::{self, Article, Factor, Method, Topic};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::item::TopicItem;
use crate::articles::sql::ArticleFilter;
use crate::classifiers;
use crate::http::Page;
use crate::popularity::steps::TimelineRequest;
use crate::runtime::{Admission, Cache, Changes, Database, Result, Runtime};
use crate::tweets::{self, Tweets};

/// Each takes about 10 kB and 50 µs. A period with more is ranked by those that have the most tweets.
const MAX_ARTICLES: usize = 20_000;

#[derive(Clone)]
pub struct TopicsRequest {
    pub method: Method,
    pub order: Factor,
    pub articles: ArticleFilter,
    pub timeline: TimelineRequest,
}

/// The versions of the tweets, of the articles with their classes, and of the matches.
type Versions = (Version, (i64, i64), i64);

struct Answer {
    articles: Vec<Article>,
    topics: Vec<Topic>,
}

pub struct Topics {
    db: Database,
    changes: Changes,
    admission: Admission,
    tweets: Arc<Tweets>,
    /// So that the next page, or another order, does not group the articles again.
    answers: Cache<(Method, Period, ArticleFilter), Versions, Arc<Answer>>,
}

impl Topics {
    pub fn new(runtime: &Runtime, tweets: &Arc<Tweets>) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            changes: runtime.changes.clone(),
            admission: runtime.admission.clone(),
            tweets: tweets.clone(),
            answers: Cache::new(4),
        })
    }

    pub async fn topics(
        self: Arc<Self>,
        request: TopicsRequest,
        after: Option<usize>,
        limit: usize,
    ) -> Result<Page<TopicItem, usize>> {
        let corpus = self.tweets.corpus().await?;
        let TimelineRequest { interval, zone, .. } = request.timeline;
        let buckets = if interval.is_some() { request.timeline.buckets_for_lists(&corpus)? } else { None };
        let (progress, stamp) = (
            classifiers::sql::article_progress(&self.db).await?,
            self.changes.refresh().await?.counts_version,
        );
        let classified = if request.articles.classes == Default::default() { 0 } else { progress.readings };
        let question = (request.method, request.timeline.period, request.articles.clone());
        let versions = (corpus.version, (progress.revision, classified), stamp);
        let answer =
            self.answers.get(&question, versions, |_| self.find_topics(&request, corpus.clone())).await?;
        let describe = move || {
            let ranked = topics::ranked(&answer.topics, request.order).into_iter().zip(0..);
            let page: Vec<_> = ranked.filter(|&(_, at)| Some(at) > after).take(limit).collect();
            let item =
                |(topic, at)| (TopicItem::new(topic, &answer.articles, &corpus, buckets.as_ref(), zone), at);
            page.into_par_iter().map(item).collect::<Vec<_>>()
        };
        let page = self.admission.compute(describe).await?;
        let ids: Vec<&str> =
            page.iter().flat_map(|((_, examples), _)| examples).map(String::as_str).collect();
        let stored = tweets::sql::tweets(&self.db, &ids).await?;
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
        let keys = sql::articles_during(&self.db, period, &request.articles, MAX_ARTICLES).await?;
        let articles = sql::topic_articles(&self.db, &keys, period).await?;
        self.admission
            .compute(move || {
                Arc::new(Answer { topics: topics::find(method, &articles, &corpus, period), articles })
            })
            .await
    }
}
