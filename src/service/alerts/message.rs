//! What a webhook is told. Posts and a trend's words are read when it is, so a deleted tweet is in no message.

use serde::Serialize;
use utoipa::ToSchema;

use super::slack;
use crate::records::{ArticleKey, Time};
use crate::service::embed::PublicPost;
use crate::service::{Result, Service};
use crate::store::{Condition, StoredAlert, StoredDelivery};
use crate::trends::Wording;

const POSTS: usize = 3;

/// The body that is posted to an alert's webhook. Slack reads `text` and the flags after it.
#[derive(Serialize, ToSchema)]
#[schema(as = AlertMessage)]
pub struct Message {
    #[serde(rename = "type")]
    pub kind: MessageType,
    /// Of the crossing.
    #[schema(value_type = String, format = DateTime)]
    pub timestamp: Time,
    pub data: Crossing,
    /// The message in words, with `&`, `<` and `>` escaped as Slack asks.
    pub text: String,
    pub mrkdwn: bool,
    pub unfurl_links: bool,
    pub unfurl_media: bool,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
#[schema(as = AlertMessageType)]
pub enum MessageType {
    #[serde(rename = "article.count")]
    Count,
    #[serde(rename = "article.speed")]
    Speed,
    #[serde(rename = "trend.uncovered")]
    Trend,
    #[serde(rename = "alert.test")]
    Test,
}

#[derive(Serialize, ToSchema)]
pub struct Crossing {
    /// The alert's id.
    pub alert: String,
    pub name: Option<String>,
    pub threshold: i64,
    /// What was measured at the crossing. Null in a test.
    pub value: Option<i64>,
    /// Null for a trend, in a test, and once the article is deleted.
    pub article: Option<CrossingArticle>,
    pub trend: Option<Wording>,
    /// Up to three that may be shown in public. The log leaves out an article's.
    pub posts: Vec<PublicPost>,
}

#[derive(Serialize, ToSchema)]
pub struct CrossingArticle {
    pub id: String,
    pub url: String,
    pub title: Option<String>,
}

impl MessageType {
    pub(super) fn of(alert: &StoredAlert, delivery: &StoredDelivery) -> Self {
        match alert.condition {
            _ if delivery.value.is_none() => Self::Test,
            Condition::Count => Self::Count,
            Condition::Speed => Self::Speed,
            Condition::Trend => Self::Trend,
        }
    }
}

impl Service {
    pub(super) async fn message(&self, alert: &StoredAlert, delivery: &StoredDelivery) -> Result<Message> {
        let (kind, mut data) = (MessageType::of(alert, delivery), self.crossing(alert, delivery).await?);
        if let Some(article) = delivery.article.filter(|_| data.article.is_some()).map(ArticleKey) {
            let (_, stamp) = self.store.stamped_counts(article).await?;
            data.posts = self.public_posts(article, stamp, POSTS).await?;
        }
        let (timestamp, text) = (delivery.created_at, slack::text(kind, &data));
        Ok(Message { kind, timestamp, data, text, mrkdwn: false, unfurl_links: false, unfurl_media: false })
    }

    pub(super) async fn crossing(&self, alert: &StoredAlert, delivery: &StoredDelivery) -> Result<Crossing> {
        let article = delivery.article_id.clone().zip(delivery.url.clone());
        let mut crossing = Crossing {
            alert: alert.id.clone(),
            name: alert.name.clone(),
            threshold: alert.threshold,
            value: delivery.value,
            article: article.map(|(id, url)| CrossingArticle { id, url, title: delivery.title.clone() }),
            trend: None,
            posts: Vec::new(),
        };
        if delivery.terms.is_empty() {
            return Ok(crossing);
        }
        let mut sample =
            self.store.tweets(&Vec::from_iter(delivery.sample.iter().map(String::as_str))).await?;
        sample.retain(|tweet| !tweet.restricted);
        let terms = bytemuck::cast_slice(&delivery.terms).to_vec();
        self.compute(move || {
            crossing.trend = Some(Wording::of(terms, &sample));
            crossing.posts =
                sample.into_iter().filter_map(|tweet| PublicPost::new(tweet, None)).take(POSTS).collect();
            crossing
        })
        .await
    }
}
