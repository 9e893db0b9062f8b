//! Training, listing, activating, deleting and evaluating an article's matchers.

use newsecho_core::matching::second_stage::Means;
use newsecho_core::matching::{self, Evaluation, Matcher, Method, Settings, Training};
use newsecho_core::records::{ArticleId, MatcherId};
use serde::Serialize;
use utoipa::ToSchema;

use super::Counting;
use super::fitting::Grounds;
use super::models::{count_threshold, unknown_matcher};
use super::scoring::check_threshold;
use super::sql::{self, Spec};
use crate::articles::sql::Catalog;
use crate::articles::unknown_article;
use crate::runtime::{Error, Result, codes};

/// Every method with every kind of training, and some more. All of them are refitted as tweets arrive.
const MAX_MATCHERS: usize = 32;

#[derive(Serialize, ToSchema)]
pub struct MatcherDetail {
    pub id: MatcherId,
    pub method: Method,
    pub training: Training,
    /// The one that counts tweets, and that `/score` uses by default.
    pub active: bool,
    /// From this score a text is relevant. Null, like the next two, while there is a `problem`.
    pub threshold: Option<f32>,
    /// From this score a stored tweet counts as related. For the built-in matcher the score is `own`.
    pub count_threshold: Option<f32>,
    pub training_size: Option<usize>,
    /// What it lacks to be trained.
    pub problem: Option<String>,
}

impl MatcherDetail {
    fn new(id: MatcherId, settings: &Settings, active: bool, matcher: Result<&Matcher>) -> Self {
        let trained = matcher.as_ref().ok();
        Self {
            id,
            method: settings.method,
            training: settings.training,
            active,
            threshold: trained.map(|matcher| matcher.threshold()),
            count_threshold: trained.map(|matcher| count_threshold(id, matcher)),
            training_size: trained.map(|matcher| matcher.training_size()),
            problem: matcher.err().map(|error| error.detail),
        }
    }
}

impl Counting {
    pub async fn train_matcher(
        &self,
        article: &ArticleId,
        settings: Settings,
        activate: bool,
    ) -> Result<MatcherDetail> {
        check_threshold(settings.threshold)?;
        let (spec, corpus) = (self.spec(article).await?, self.tweets.corpus().await?);
        if spec.matchers.len() >= MAX_MATCHERS {
            return Err(Error::new(
                codes::TOO_MANY_MATCHERS,
                format!("an article has at most {MAX_MATCHERS} matchers: delete one first"),
            ));
        }
        let key = spec.article.key;
        let fitted = self
            .admission
            .compute(move || matching::fit(&settings, &Grounds::of(&spec, &corpus).evidence))
            .await?;
        let matcher = fitted.map_err(|lack| Error::new(codes::TOO_LITTLE_TO_TRAIN, lack))?;
        let mut catalog = Catalog::open(&self.db).await?;
        if !activate {
            sql::keep_sample(&mut catalog, key, &[]).await?;
        }
        let id = sql::add_matcher(&mut catalog, key, &settings)
            .await?
            .ok_or_else(|| unknown_article(article.as_str()))?;
        if activate {
            sql::activate_matcher(&mut catalog, key, id).await?;
        }
        catalog.publish(&self.changes).await?;
        Ok(MatcherDetail::new(id, &settings, activate, Ok(&matcher)))
    }

    /// The built-in one first.
    pub async fn matchers(&self, article: &ArticleId) -> Result<Vec<MatcherDetail>> {
        self.changes.refresh().await?;
        let (spec, scorer) = (self.spec(article).await?, self.scorer(article.as_str()).await?);
        let detail = |(id, settings): &(MatcherId, Settings)| {
            MatcherDetail::new(*id, settings, *id == spec.article.active_matcher, scorer.models.matcher(*id))
        };
        Ok(spec.matchers.iter().map(detail).collect())
    }

    pub async fn matcher(&self, article: &ArticleId, id: MatcherId) -> Result<MatcherDetail> {
        self.matchers(article)
            .await?
            .into_iter()
            .find(|matcher| matcher.id == id)
            .ok_or_else(|| unknown_matcher(id))
    }

    pub async fn activate_matcher(&self, article: &ArticleId, id: MatcherId) -> Result<MatcherDetail> {
        let key = self.articles.article(article).await?.key;
        let mut catalog = Catalog::open(&self.db).await?;
        if !sql::activate_matcher(&mut catalog, key, id).await? {
            return Err(unknown_matcher(id));
        }
        catalog.publish(&self.changes).await?;
        self.matcher(article, id).await
    }

    pub async fn delete_matcher(&self, article: &ArticleId, id: MatcherId) -> Result<()> {
        let key = self.articles.article(article).await?.key;
        if id == MatcherId::BuiltIn {
            return Err(Error::new(
                codes::BUILT_IN_MATCHER,
                "the `default` matcher cannot be deleted: activate another instead",
            ));
        }
        let mut catalog = Catalog::open(&self.db).await?;
        if !sql::delete_matcher(&mut catalog, key, id).await? {
            return Err(unknown_matcher(id));
        }
        Ok(catalog.publish(&self.changes).await?)
    }

    /// On the article's labels, each judged by a model that has not seen it.
    pub async fn evaluate_matcher(&self, article: &ArticleId, id: MatcherId) -> Result<Evaluation> {
        let (spec, corpus) = (self.spec(article).await?, self.tweets.corpus().await?);
        let &(_, settings) =
            spec.matchers.iter().find(|(known, _)| *known == id).ok_or_else(|| unknown_matcher(id))?;
        let evaluate = move |means: Means| {
            let spec = Spec { sampled: Vec::new(), ..spec };
            let Grounds { evidence, context, .. } = Grounds::of(&spec, &corpus);
            matching::evaluate(&settings, &evidence, (id == MatcherId::BuiltIn).then_some((&context, means)))
        };
        let evaluation = self.compute(evaluate).await?;
        evaluation.map_err(|lack| Error::new(codes::TOO_FEW_LABELS, lack))
    }

    pub async fn spec(&self, id: &ArticleId) -> Result<Spec> {
        sql::spec(&self.db, self.articles.article(id).await?.key)
            .await?
            .ok_or_else(|| unknown_article(id.as_str()))
    }
}
