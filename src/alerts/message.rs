//! What a webhook is told.

use newsecho_core::records::Time;
use newsecho_core::stories::StoryId;
use newsecho_core::trends::Wording;
use serde::Serialize;
use utoipa::ToSchema;

use super::sql::{Condition, StoredAlert, StoredDelivery, Watch};
use crate::embed::post::PublicPost;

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
    #[serde(rename = "story.count")]
    StoryCount,
    #[serde(rename = "story.speed")]
    StorySpeed,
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
    /// For a story, its most talked about one. Null for a trend, in a test, and once the article is deleted.
    pub article: Option<CrossingArticle>,
    /// That article's.
    pub story_id: Option<StoryId>,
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
    pub fn of(alert: &StoredAlert, delivery: &StoredDelivery) -> Self {
        match alert.condition {
            _ if delivery.value.is_none() => Self::Test,
            Condition::Count if alert.watch == Watch::Stories => Self::StoryCount,
            Condition::Speed if alert.watch == Watch::Stories => Self::StorySpeed,
            Condition::Count => Self::Count,
            Condition::Speed => Self::Speed,
            Condition::Trend => Self::Trend,
        }
    }
}
