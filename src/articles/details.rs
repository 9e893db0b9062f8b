//! Articles as the API shows them.

use std::sync::Arc;

use newsecho_core::classify::ArticleClasses;
use newsecho_core::matching::Window;
use newsecho_core::records::{
    Article, ArticleId, ArticleKey, EditorWords, MatcherId, Period, TextState, Time,
};
use newsecho_core::stories::StoryId;
use serde::Serialize;
use utoipa::ToSchema;

use super::Articles;
use super::sql::{self, ArticleFilter};
use crate::http::Page;
use crate::runtime::{Error, Result};

impl Articles {
    /// One that follows from linking tweets is as of the article's last fit.
    pub async fn windows(&self, articles: &[&Article]) -> Result<Vec<Period>> {
        let rules = Vec::from_iter(articles.iter().map(|article| (article.key, Window::of(article))));
        let open = rules.iter().filter(|(_, rule)| matches!(rule, Window::ByLinks { .. }));
        let fitted = sql::fitted_windows(&self.db, &Vec::from_iter(open.map(|&(key, _)| key))).await?;
        Ok(rules
            .iter()
            .map(|(key, rule)| fitted.get(key).copied().unwrap_or_else(|| rule.period(Vec::new)))
            .collect())
    }
}

/// An article without its body.
#[derive(Serialize, ToSchema)]
pub struct ArticleSummary {
    pub id: ArticleId,
    pub url: String,
    pub aliases: Vec<String>,
    /// The outlet.
    pub domain: String,
    pub title: Option<String>,
    pub section: Option<String>,
    pub byline: Option<String>,
    /// As given, else as detected.
    pub language: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub published_at: Option<Time>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub updated_at: Option<Time>,
    /// When a tweet's text can count for it.
    pub window: Period,
    pub text_state: TextState,
    /// Why it has no text, or only a headline or a summary.
    pub text_problem: Option<String>,
    /// The active one.
    pub matcher: MatcherId,
    /// Null for a moment after it is registered.
    pub story_id: Option<StoryId>,
    #[serde(flatten)]
    pub words: EditorWords,
    #[serde(flatten)]
    pub classes: ArticleClasses,
}

#[derive(Serialize, ToSchema)]
pub struct ArticleDetail {
    #[serde(flatten)]
    pub summary: ArticleSummary,
    pub body: Option<String>,
}

impl ArticleDetail {
    fn new(article: Article, window: Period, classes: ArticleClasses, story_id: Option<StoryId>) -> Self {
        let detected = || article.has_text().then(|| article.language().code().to_owned());
        let summary = ArticleSummary {
            language: article.language.clone().or_else(detected),
            window,
            id: article.id,
            url: article.url,
            aliases: article.aliases,
            domain: article.domain,
            title: article.title,
            section: article.section,
            byline: article.byline,
            published_at: article.published_at,
            updated_at: article.updated_at,
            text_state: article.text_state,
            text_problem: article.text_problem,
            matcher: article.active_matcher,
            story_id,
            words: article.words,
            classes,
        };
        Self { summary, body: article.body }
    }
}

impl Articles {
    pub async fn article_detail(&self, id: &ArticleId) -> Result<ArticleDetail> {
        self.detail_of(self.article(id).await?).await
    }

    pub async fn detail_of(&self, article: Article) -> Result<ArticleDetail> {
        let detail = self.details(vec![article]).await?.pop();
        detail.map(|(detail, _)| detail).ok_or_else(|| Error::internal("an article has no details"))
    }

    pub async fn articles(
        self: Arc<Self>,
        filter: ArticleFilter,
        after: Option<ArticleKey>,
        limit: usize,
    ) -> Result<Page<ArticleSummary, ArticleKey>> {
        let articles = sql::articles(&self.db, &filter, after, limit).await?;
        Ok(self.details(articles).await?.into_iter().map(|(detail, key)| (detail.summary, key)).collect())
    }

    async fn details(&self, articles: Vec<Article>) -> Result<Page<ArticleDetail, ArticleKey>> {
        let keys = Vec::from_iter(articles.iter().map(|article| article.key));
        let (classes, stories) =
            (sql::article_classes(&self.db, &keys).await?, sql::story_ids(&self.db, &keys).await?);
        let windows = self.windows(&Vec::from_iter(&articles)).await?;
        let detail = |(article, window): (Article, _)| {
            let (key, classes) = (article.key, classes.get(&article.key).copied().unwrap_or_default());
            (ArticleDetail::new(article, window, classes, stories.get(&key).copied()), key)
        };
        Ok(articles.into_iter().zip(windows).map(detail).collect())
    }
}
