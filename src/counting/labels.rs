//! Labelling tweets as relevant or not, and offering tweets to label.

use std::sync::Arc;

use newsecho_core::corpus::TweetKey;
use newsecho_core::matching;
use newsecho_core::records::{ArticleId, Tweet, TweetId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Counting;
use super::models::evidence;
use super::sql::{self, Label};
use crate::articles::sql::Catalog;
use crate::http::Page;
use crate::runtime::{Error, Result, codes};
use crate::tweets;

const MAX_LABELS: usize = 10_000;

const MAX_REVIEW: usize = 1000;

#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    /// The tweets whose labels would teach the matcher most.
    #[default]
    Instructive,
    /// A random sample of the related tweets. Its labels estimate the count's precision.
    Random,
}

#[derive(Serialize, ToSchema)]
pub struct Review {
    pub items: Vec<ScoredTweet>,
}

#[derive(Serialize, ToSchema)]
pub struct ScoredTweet {
    #[serde(flatten)]
    pub tweet: Tweet,
    pub score: f32,
}

impl Counting {
    /// All of them or, if one names no stored tweet, none.
    pub async fn label(&self, article: &ArticleId, labels: &[Label]) -> Result<()> {
        Error::unless_at_most(MAX_LABELS, labels.len(), "labels")?;
        let key = self.articles.article(article).await?.key;
        let mut catalog = Catalog::open(&self.db).await?;
        if let unknown @ [first, ..] = sql::label(&mut catalog, key, labels).await?.as_slice() {
            let detail = format!(
                "{} of the tweets are not stored, `{first}` for one, so nothing was labelled: upload them first",
                unknown.len()
            );
            return Err(Error::new(codes::UNKNOWN_TWEET, detail));
        }
        Ok(catalog.publish(&self.changes).await?)
    }

    pub async fn unlabel(&self, article: &ArticleId, tweet: &TweetId) -> Result<()> {
        let key = self.articles.article(article).await?.key;
        let mut catalog = Catalog::open(&self.db).await?;
        if !sql::unlabel(&mut catalog, key, tweet).await? {
            return Err(Error::new(
                codes::UNKNOWN_LABEL,
                format!("the tweet `{tweet}` has no label for this article"),
            ));
        }
        Ok(catalog.publish(&self.changes).await?)
    }

    pub async fn labels(
        self: Arc<Self>,
        article: ArticleId,
        after: Option<TweetId>,
        limit: usize,
    ) -> Result<Page<Label, TweetId>> {
        let labels =
            sql::labels(&self.db, self.articles.article(&article).await?.key, after.as_ref(), limit).await?;
        Ok(labels.into_iter().map(|label| (label.clone(), label.tweet)).collect())
    }

    pub async fn review(&self, article: &ArticleId, strategy: Strategy, size: usize) -> Result<Review> {
        Error::unless_within(codes::INVALID_FIELD, "size", size, 1..=MAX_REVIEW)?;
        let (spec, corpus) = (self.spec(article).await?, self.tweets.corpus().await?);
        let scorer = self.scorer(article.as_str()).await?;
        let matcher = scorer.models.matcher(scorer.models.active)?;
        let ids = match strategy {
            Strategy::Instructive => {
                let (matcher, corpus) = (matcher.clone(), corpus.clone());
                let choose = move || {
                    let chosen = matching::most_instructive(&matcher, &evidence(&spec, &corpus), size);
                    chosen.into_iter().map(|(doc, _)| doc.id().to_owned()).collect()
                };
                self.admission.compute(choose).await?
            }
            Strategy::Random => {
                let mut catalog = Catalog::open(&self.db).await?;
                let drawn = sql::draw_sample(&mut catalog, spec.article.key, size).await?;
                catalog.commit_unchanged().await?;
                drawn
            }
        };
        let tweets =
            tweets::sql::tweets(&self.db, &ids.iter().map(String::as_str).collect::<Vec<_>>()).await?;
        let scored = |tweet: Tweet| {
            Some(ScoredTweet { score: matcher.score(corpus.find(TweetKey::of(tweet.id.as_str()))?), tweet })
        };
        Ok(Review { items: tweets.into_iter().filter_map(scored).collect() })
    }
}
