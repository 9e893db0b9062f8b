//! Marking tweets as relevant or not, and offering tweets to mark.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::fits::evidence;
use super::{Error, Page, Result, Service, codes};
use crate::corpus::TweetKey;
use crate::matching;
use crate::records::{ArticleId, Tweet, TweetId};
use crate::store::Label;

const MAX_LABELS: usize = 10_000;
const MAX_REVIEW: usize = 1000;

#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    /// The tweets whose marks would teach the matcher most.
    #[default]
    Instructive,
    /// A random sample of the related tweets. Its marks estimate the count's precision.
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

impl Service {
    /// All of them or, if one names no stored tweet, none.
    pub async fn mark(&self, article: &ArticleId, labels: &[Label]) -> Result<()> {
        Error::unless_at_most(MAX_LABELS, labels.len(), "labels")?;
        let key = self.article(article).await?.key;
        let mut catalog = self.store.catalog().await?;
        if let unknown @ [first, ..] = catalog.mark(key, labels).await?.as_slice() {
            let detail = format!(
                "{} of the tweets are not stored, `{first}` for one, so nothing was marked: upload them first",
                unknown.len()
            );
            return Err(Error::new(codes::UNKNOWN_TWEET, detail));
        }
        self.publish(catalog).await
    }

    pub async fn unmark(&self, article: &ArticleId, tweet: &TweetId) -> Result<()> {
        let key = self.article(article).await?.key;
        let mut catalog = self.store.catalog().await?;
        if !catalog.unmark(key, tweet).await? {
            return Err(Error::new(
                codes::UNKNOWN_LABEL,
                format!("the tweet `{tweet}` has no mark for this article"),
            ));
        }
        self.publish(catalog).await
    }

    pub async fn labels(
        self,
        article: ArticleId,
        after: Option<TweetId>,
        limit: usize,
    ) -> Result<Page<Label, TweetId>> {
        let labels = self.store.labels(self.article(&article).await?.key, after.as_ref(), limit).await?;
        Ok(labels.into_iter().map(|label| (label.clone(), label.tweet)).collect())
    }

    pub async fn review(&self, article: &ArticleId, strategy: Strategy, size: usize) -> Result<Review> {
        Error::unless_within(codes::INVALID_FIELD, "size", size, 1..=MAX_REVIEW)?;
        let (spec, corpus) = (self.spec(article).await?, self.corpus().await?);
        let scorer = self.scorer(article.as_str()).await?;
        let matcher = scorer.models.matcher(scorer.models.active)?;
        let ids = match strategy {
            Strategy::Instructive => {
                let (matcher, corpus) = (matcher.clone(), corpus.clone());
                let choose = move || {
                    let chosen = matching::most_instructive(&matcher, &evidence(&spec, &corpus), size);
                    chosen.into_iter().map(|(doc, _)| doc.id().to_owned()).collect()
                };
                self.compute(choose).await?
            }
            Strategy::Random => {
                let mut catalog = self.store.catalog().await?;
                let drawn = catalog.draw_sample(spec.article.key, size).await?;
                catalog.commit().await?;
                drawn
            }
        };
        let tweets = self.store.tweets(&ids.iter().map(String::as_str).collect::<Vec<_>>()).await?;
        let scored = |tweet: Tweet| {
            Some(ScoredTweet { score: matcher.score(corpus.find(TweetKey::of(tweet.id.as_str()))?), tweet })
        };
        Ok(Review { items: tweets.into_iter().filter_map(scored).collect() })
    }
}
