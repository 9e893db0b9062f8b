//! Saving, uploading, reading and deleting articles.

use rustc_hash::FxHashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::registration::Registered;
use super::submission::Submission;
use super::texts::language_of;
use super::uploads::{Upload, UploadReport};
use super::{Error, Page, Result, Service, codes};
use crate::classify::ArticleClasses;
use crate::formats::{self, Rejection};
use crate::links::CanonicalUrl;
use crate::records::{Article, ArticleId, ArticleKey, ArticleRecord, MatcherId, Period, TextState, Time};
use crate::store::{ArticleFilter, UploadKind};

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
        let detected = || article.has_text().then(|| language_of(&article).code().to_owned());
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

pub(super) fn unknown_article(name: &str) -> Error {
    let name = &name[..name.floor_char_boundary(200)];
    Error::new(
        codes::UNKNOWN_ARTICLE,
        format!("there is no article `{name}`: register it with POST /articles"),
    )
}

impl Service {
    /// Also says whether the article is new.
    pub async fn save_article(&self, record: ArticleRecord, fetch: bool) -> Result<(ArticleDetail, bool)> {
        let submission = self.compute(move || Submission::new(record, fetch)).await??;
        let registered = self.register(vec![submission], None).await?.pop();
        let (article, how) = registered.ok_or_else(|| Error::internal("no outcome for an article"))??;
        Ok((self.detail_of(article).await?, how == Registered::Inserted))
    }

    pub async fn upload_articles(&self, upload: Upload, fetch: bool) -> Result<UploadReport> {
        let rejection = |line, error: Error| Rejection { line, code: error.code.name, detail: error.detail };
        let mut chunks = self.read_in_chunks(upload, move |input, options, chunker| {
            formats::read_articles(input, options, |record| {
                let checked = |(line, record)| {
                    Submission::new(record, fetch)
                        .map(|ok| (line, ok))
                        .map_err(|error| rejection(line, error))
                };
                chunker.push(record.and_then(checked), |(_, submission)| submission.weight())
            })
        })?;
        while let Some(chunk) = chunks.next().await? {
            let (lines, submissions): (Vec<_>, Vec<_>) = chunk.into_iter().unzip();
            let id = self.upload_id(&chunks.receipt, UploadKind::Articles).await?;
            let given_ids = Vec::from_iter(submissions.iter().map(|submission| submission.id.clone()));
            let outcomes = self.register(submissions, Some(id)).await?;
            for ((line, given_id), outcome) in lines.into_iter().zip(given_ids).zip(outcomes) {
                let is_renamed =
                    outcome.as_ref().ok().zip(given_id).is_some_and(|((article, _), id)| article.id != id);
                chunks.report.renamed += u64::from(is_renamed);
                match outcome {
                    Ok((_, Registered::Inserted)) => chunks.report.inserted += 1,
                    Ok((_, Registered::Updated)) => chunks.report.updated += 1,
                    Ok((_, Registered::Unchanged)) => chunks.report.duplicates += 1,
                    Err(error) => chunks.report.reject(rejection(line, error)),
                }
            }
        }
        Ok(chunks.finish())
    }

    pub async fn article_detail(&self, id: &ArticleId) -> Result<ArticleDetail> {
        self.detail_of(self.article(id).await?).await
    }

    async fn detail_of(&self, article: Article) -> Result<ArticleDetail> {
        let classes = self.store.article_classes(&[article.key]).await?;
        let window = self.windows(&[&article]).await?[0];
        Ok(ArticleDetail::new(article, window, &classes))
    }

    pub async fn articles(
        self,
        filter: ArticleFilter,
        after: Option<ArticleKey>,
        limit: usize,
    ) -> Result<Page<ArticleSummary, ArticleKey>> {
        let articles = self.store.articles(&filter, after, limit).await?;
        let classes =
            self.store.article_classes(&Vec::from_iter(articles.iter().map(|article| article.key))).await?;
        let windows = self.windows(&Vec::from_iter(&articles)).await?;
        let item = |(article, window): (Article, _)| {
            let key = article.key;
            (ArticleDetail::new(article, window, &classes).summary, key)
        };
        Ok(articles.into_iter().zip(windows).map(item).collect())
    }

    pub async fn delete_article(&self, id: &ArticleId) -> Result<()> {
        let key = self.article(id).await?.key;
        let mut catalog = self.store.catalog().await?;
        catalog.delete_articles(&[key]).await?;
        self.publish(catalog).await
    }

    pub(super) async fn article(&self, id: &ArticleId) -> Result<Article> {
        self.store.article(id).await?.ok_or_else(|| unknown_article(id.as_str()))
    }

    /// By its id, or else by its address.
    pub(super) async fn article_named(&self, name: &str) -> Result<Article> {
        if let Ok(id) = ArticleId::new(name)
            && let Some(article) = self.store.article(&id).await?
        {
            return Ok(article);
        }
        let url = CanonicalUrl::parse(name).map_err(|_| unknown_article(name))?;
        self.store.article_at(url.key()).await?.ok_or_else(|| unknown_article(name))
    }
}
