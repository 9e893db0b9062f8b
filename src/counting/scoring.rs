//! Scoring texts. Once an article has been scored, that takes no trip to the database.

use std::sync::Arc;

use chrono::Utc;
use newsecho_core::audience::end_of;
use newsecho_core::corpus::TweetKey;
use newsecho_core::formats::limits::MAX_TEXT_BYTES;
use newsecho_core::records::{Article, ArticleId, ArticleKey, ArticleRecord, Period, TweetId};

use super::models::{Models, STORED_FORMAT};
use super::scorer::{Draft, ScoreContext, ScoreRequest, ScoredArticle, Scorer, Scores};
use super::sql::{Spec, StoryPosts};
use super::{Counting, sql};
use crate::articles::submission::Submission;
use crate::articles::unknown_article;
use crate::http::texts::MAX_TEXTS;
use crate::runtime::{Entry, Error, Result, codes};
use crate::tweets;

/// Less text than this is scored by its words sooner than another thread could be woken for it.
const INLINE_BYTES: usize = 4096;

/// The cache keeps each name, and anyone may choose how to spell an address.
const CACHED_NAME_BYTES: usize = 1024;

pub fn check_threshold(threshold: Option<f32>) -> Result<()> {
    Error::unless_within(codes::INVALID_FIELD, "threshold", threshold.unwrap_or_default(), 0.0..=1.0)
        .map(drop)
}

impl Counting {
    pub async fn score(&self, request: ScoreRequest) -> Result<Scores> {
        check_threshold(request.threshold)?;
        match (&request.texts, &request.tweets) {
            (Some(_), None) => self.score_texts(request).await,
            (None, Some(_)) if request.context == Some(ScoreContext::Comment) => Err(Error::new(
                codes::INVALID_FIELD,
                "`context` is for `texts`: a stored tweet is judged as a comment if it answers one that links the article",
            )),
            (None, Some(_)) => Box::pin(self.score_tweets(request)).await,
            _ => Err(Error::new(
                codes::INVALID_FIELD,
                "give `texts`, or the ids of stored `tweets`, and not both",
            )),
        }
    }

    async fn score_texts(&self, request: ScoreRequest) -> Result<Scores> {
        let texts = request.texts.as_deref().unwrap_or_default();
        Error::unless_at_most(MAX_TEXTS, texts.len(), "texts")?;
        if let Some(at) = texts.iter().position(|text| text.len() > MAX_TEXT_BYTES) {
            let detail = format!("`texts[{at}]` has more than {} KiB: shorten it", MAX_TEXT_BYTES >> 10);
            return Err(Error::new(codes::TOO_LARGE, detail));
        }
        let (scorer, reader) = (self.scorer_of(&request.article).await?, self.reader());
        if reader.meanings.is_none() && texts.iter().map(String::len).sum::<usize>() <= INLINE_BYTES {
            return reader.lend(|means| scorer.score_texts(&request, means))?;
        }
        self.compute(move |means| scorer.score_texts(&request, means)).await?
    }

    async fn score_tweets(&self, request: ScoreRequest) -> Result<Scores> {
        let ids = request.tweets.clone().unwrap_or_default();
        Error::unless_at_most(MAX_TEXTS, ids.len(), "tweets")?;
        let (ids, scorer) =
            (Vec::from_iter(ids.iter().map(TweetId::as_str)), self.scorer_of(&request.article).await?);
        let (stored, corpus) = (tweets::sql::tweets(&self.db, &ids).await?, self.tweets.corpus().await?);
        let is_stored = |at: usize| {
            stored.get(at).is_some_and(|tweet| tweet.id.as_str() == ids[at])
                && corpus.find(TweetKey::of(ids[at])).is_some()
        };
        if let Some(at) = (0..ids.len()).find(|&at| !is_stored(at)) {
            let detail =
                format!("the tweet `{}` is not stored: upload it, or send its text in `texts`", ids[at]);
            return Err(Error::new(codes::UNKNOWN_TWEET, detail));
        }
        let kinds = StoryPosts { article: scorer.key, window: scorer.models.criteria.window }
            .kinds(&self.db, &ids)
            .await?;
        let mut scores =
            self.compute(move |means| scorer.score_tweets(&request, &stored, &corpus, means)).await??;
        scores.scores.iter_mut().zip(ids).for_each(|(score, id)| score.kind = Some(kinds.get(id).copied()));
        Ok(scores)
    }

    async fn scorer_of(&self, article: &ScoredArticle) -> Result<Arc<Scorer>> {
        match article {
            ScoredArticle::Named(name) => self.scorer(name).await,
            ScoredArticle::Draft(draft) => Box::pin(self.draft_scorer(draft)).await.map(Arc::new),
        }
    }

    /// A draft is taken for news of now, so it is fitted on the latest tweets.
    async fn draft_scorer(&self, Draft { title, body, language }: &Draft) -> Result<Scorer> {
        let corpus = self.tweets.corpus().await?;
        let record = ArticleRecord {
            title: Some(title.clone()),
            body: body.clone(),
            language: language.clone(),
            published_at: Some(end_of(Period::ALWAYS, &corpus, Utc::now())),
            ..ArticleRecord::default()
        };
        let id = ArticleId::new("draft").map_err(Error::internal)?;
        let mut article = Article::blank(ArticleKey(0), id.clone());
        Submission::new(record, false)?.apply_to(&mut article);
        let models = self.compute(move |means| Models::fit(&Spec::of_draft(article), &corpus, means)).await?;
        Ok(Scorer { article: id, key: ArticleKey(0), domain: String::new(), models })
    }

    /// `name` is an id or an address.
    pub async fn scorer(&self, name: &str) -> Result<Arc<Scorer>> {
        let load = |_| async {
            let article = self.articles.article_named(name).await?;
            Ok(Arc::new(Scorer {
                models: self.models(&article).await?,
                key: article.key,
                domain: article.domain,
                article: article.id,
            }))
        };
        if name.len() > CACHED_NAME_BYTES {
            return Box::pin(load(None)).await;
        }
        let generation = self.freshness.catch_up(&self.db, self.changes.models_generation()).await?;
        // An address gives way to an article that has it as its id.
        let serves = |entry: &Entry<u64, Arc<Scorer>>, _: &u64| {
            ![name, entry.value.article.as_str()]
                .iter()
                .any(|id| self.freshness.has_changed_since(entry.basis, id))
        };
        self.scorers.get_if(name, generation, serves, load).await
    }

    /// The stored models or, until the background work has made those, ones fitted on the spot.
    async fn models(&self, article: &Article) -> Result<Models> {
        let stored = sql::current_models(&self.db, article.key, STORED_FORMAT).await?;
        if let Some(models) = stored.as_deref().and_then(Models::from_bytes) {
            return Ok(models);
        }
        let spec =
            sql::spec(&self.db, article.key).await?.ok_or_else(|| unknown_article(article.id.as_str()))?;
        // The built-in matcher can do without the newest tweets; another may have nothing else to train on.
        let corpus =
            if spec.matchers.len() == 1 { self.tweets.index.latest() } else { self.tweets.corpus().await? };
        self.compute(move |means| Models::fit(&spec, &corpus, means)).await
    }
}
