//! Articles as the API shows them.

use std::sync::Arc;

use newsecho_core::classify::ArticleClasses;
use newsecho_core::matching::Window;
use newsecho_core::records::{Article, ArticleId, ArticleKey, MatcherId, Period, TextState, Time};
use rustc_hash::FxHashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::Articles;
use super::sql::{self, ArticleFilter};
use crate::http::Page;
use crate::runtime::Result;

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
    /// As given, else as detected.
    pub language: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub published_at: Option<Time>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub updated_at: Option<Time>,
    /// When a tweet's text can count for it.
    pub window: Period,
    pub text_state: TextState,
    /// Why it has no text.
    pub text_problem: Option<String>,
    /// The active one.
    pub matcher: MatcherId,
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
    fn new(article: Article, window: Period, classes: &FxHashMap<ArticleKey, ArticleClasses>) -> Self {
        let detected = || article.has_text().then(|| article.language().code().to_owned());
        let summary = ArticleSummary {
            language: article.language.clone().or_else(detected),
            window,
            id: article.id,
            url: article.url,
            aliases: article.aliases,
            domain: article.domain,
            title: article.title,
            published_at: article.published_at,
            updated_at: article.updated_at,
            text_state: article.text_state,
            text_problem: article.text_problem,
            matcher: article.active_matcher,
            classes: classes.get(&article.key).copied().unwrap_or_default(),
        };
        Self { summary, body: article.body }
    }
}

impl Articles {
    pub async fn article_detail(&self, id: &ArticleId) -> Result<ArticleDetail> {
        self.detail_of(self.article(id).await?).await
    }

    pub async fn detail_of(&self, article: Article) -> Result<ArticleDetail> {
        let classes = sql::article_classes(&self.db, &[article.key]).await?;
        let window = self.windows(&[&article]).await?[0];
        Ok(ArticleDetail::new(article, window, &classes))
    }

    pub async fn articles(
        self: Arc<Self>,
        filter: ArticleFilter,
        after: Option<ArticleKey>,
        limit: usize,
    ) -> Result<Page<ArticleSummary, ArticleKey>> {
        let articles = sql::articles(&self.db, &filter, after, limit).await?;
        let classes =
            sql::article_classes(&self.db, &Vec::from_iter(articles.iter().map(|article| article.key)))
                .await?;
        let windows = self.windows(&Vec::from_iter(&articles)).await?;
        let item = |(article, window): (Article, _)| {
            let key = article.key;
            (ArticleDetail::new(article, window, &classes).summary, key)
        };
        Ok(articles.into_iter().zip(windows).map(item).collect())
    }
}
