//! Articles, the most popular first.

use std::sync::Arc;

use chrono::Utc;
use newsecho_core::audience::{Pace, end_of};
use newsecho_core::classify::ArticleClasses;
use newsecho_core::records::{ArticleId, Period, Time};
use serde::Serialize;
use utoipa::ToSchema;

use super::Popularity;
use super::sql::{self, RankPosition, Ranked, Ranking, Selection, Sparkline};
use crate::articles;
use crate::articles::sql::ArticleFilter;
use crate::http::Page;
use crate::runtime::Result;

#[derive(Serialize, ToSchema)]
pub struct RankedArticle {
    pub article: ArticleId,
    pub title: Option<String>,
    pub url: String,
    pub domain: String,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub published_at: Option<Time>,
    #[serde(flatten)]
    pub classes: ArticleClasses,
    pub linked: i64,
    /// Null while the article has no text.
    pub related: Option<i64>,
    pub total: i64,
    /// The likes, reposts, replies and quotes of those tweets, in all.
    pub engagement: i64,
    pub section: Option<String>,
    pub byline: Option<String>,
    #[serde(flatten)]
    pub pace: Pace,
    /// When asked for, and the article has a dated tweet in its span.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sparkline: Option<Sparkline>,
}

#[derive(Clone)]
pub struct RankingRequest {
    pub filter: ArticleFilter,
    pub selection: Selection,
    pub ranking: Ranking,
    pub sparklines: bool,
}

impl Popularity {
    pub async fn ranking(
        self: Arc<Self>,
        RankingRequest { filter, selection, ranking, sparklines }: RankingRequest,
        after: Option<RankPosition>,
        limit: usize,
    ) -> Result<Page<RankedArticle, RankPosition>> {
        let end = end_of(selection.period, &*self.tweets.corpus().await?, Utc::now());
        let ranked = sql::ranking(&self.db, &filter, &selection, end, ranking, after, limit).await?;
        let articles = ranked.iter().map(|ranked| &ranked.article);
        let keys = Vec::from_iter(articles.clone().map(|article| article.key));
        let spans = match (sparklines, selection.period) {
            (false, _) => Vec::new(),
            (true, Period::ALWAYS) => self.articles.windows(&Vec::from_iter(articles)).await?,
            (true, period) => vec![period; keys.len()],
        };
        let spans = Vec::from_iter(keys.iter().copied().zip(spans));
        let (classes, paces, mut sparklines) = tokio::try_join!(
            articles::sql::article_classes(&self.db, &keys),
            sql::paces(&self.db, &keys, &selection, end),
            sql::sparklines(&self.db, &spans, &selection)
        )?;
        let item = |Ranked { article, counts, engagement, position }| {
            let item = RankedArticle {
                classes: classes.get(&article.key).copied().unwrap_or_default(),
                linked: counts.linked,
                related: article.is_matched().then_some(counts.related),
                total: counts.linked + counts.related,
                engagement,
                pace: paces.get(&article.key).copied().unwrap_or(Pace::new([0, 0])),
                sparkline: sparklines.remove(&article.key),
                article: article.id,
                title: article.title,
                section: article.section,
                byline: article.byline,
                url: article.url,
                domain: article.domain,
                published_at: article.published_at,
            };
            (item, position)
        };
        Ok(ranked.into_iter().map(item).collect())
    }
}
