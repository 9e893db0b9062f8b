//! Making a message. Posts and a trend's words are read each time, so a deleted tweet is in none.

use newsecho_core::records::ArticleKey;
use newsecho_core::stories::StoryId;
use newsecho_core::trends::Wording;

use super::message::{Crossing, CrossingArticle, Message, MessageType};
use super::sql::{StoredAlert, StoredDelivery};
use super::{Alerts, slack};
use crate::embed::post::PublicPost;
use crate::runtime::Result;
use crate::{counting, tweets};

const POSTS: usize = 3;

impl Alerts {
    pub async fn message(&self, alert: &StoredAlert, delivery: &StoredDelivery) -> Result<Message> {
        let (kind, mut data) = (MessageType::of(alert, delivery), self.crossing(alert, delivery).await?);
        if let Some(article) = delivery.article.filter(|_| data.article.is_some()).map(ArticleKey) {
            let (_, stamp) = counting::sql::stamped_counts(&self.db, article).await?;
            data.posts = self.embeds.public_posts(article, stamp, POSTS).await?;
        }
        let (timestamp, text) = (delivery.created_at, slack::text(kind, &data));
        Ok(Message { kind, timestamp, data, text, mrkdwn: false, unfurl_links: false, unfurl_media: false })
    }

    pub async fn crossing(&self, alert: &StoredAlert, delivery: &StoredDelivery) -> Result<Crossing> {
        let article = delivery.article_id.clone().zip(delivery.url.clone());
        let mut crossing = Crossing {
            alert: alert.id.clone(),
            name: alert.name.clone(),
            threshold: alert.threshold,
            value: delivery.value,
            article: article.map(|(id, url)| CrossingArticle { id, url, title: delivery.title.clone() }),
            story_id: delivery.story.map(StoryId),
            trend: None,
            posts: Vec::new(),
        };
        if delivery.terms.is_empty() {
            return Ok(crossing);
        }
        let mut sample =
            tweets::sql::tweets(&self.db, &Vec::from_iter(delivery.sample.iter().map(String::as_str)))
                .await?;
        sample.retain(|tweet| !tweet.restricted);
        let terms = bytemuck::cast_slice(&delivery.terms).to_vec();
        self.admission
            .compute(move || {
                crossing.trend = Some(Wording::of(terms, &sample));
                crossing.posts =
                    sample.into_iter().filter_map(|tweet| PublicPost::new(tweet, None)).take(POSTS).collect();
                crossing
            })
            .await
    }
}
