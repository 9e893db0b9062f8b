//! Articles, the most echoed first.

use chrono::Utc;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Page, Result, Service};
use crate::audience::{Pace, end_of};
use crate::classify::ArticleClasses;
use crate::records::{ArticleId, Period, Time};
use crate::store::{ArticleFilter, RankPosition, Ranked, Ranking};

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
    #[serde(flatten)]
    pub pace: Pace,
}

impl Service {
    pub async fn ranking(
        self,
        filter: ArticleFilter,
        period: Period,
        ranking: Ranking,
        after: Option<RankPosition>,
        limit: usize,
    ) -> Result<Page<RankedArticle, RankPosition>> {
        let end = end_of(period, &*self.corpus().await?, Utc::now());
        let ranked = self.store.ranking(&filter, period, end, ranking, after, limit).await?;
        let classes = self
            .store
            .article_classes(&Vec::from_iter(ranked.iter().map(|ranked| ranked.article.key)))
            .await?;
        let item = |Ranked { article, counts, pace, position }| {
            let item = RankedArticle {
                classes: classes.get(&article.key).copied().unwrap_or_default(),
                linked: counts.linked,
                related: article.is_matched().then_some(counts.related),
                total: counts.linked + counts.related,
                pace,
                article: article.id,
                title: article.title,
                url: article.url,
                domain: article.domain,
                published_at: article.published_at,
            };
            (item, position)
        };
        Ok(ranked.into_iter().map(item).collect())
    }
}
