//! The live source of `--demo`: invented posts that go on where its week ends, so that a newcomer sees counts move.

use std::time::Duration;

use chrono::{TimeDelta, Utc};
use newsecho_core::records::{Time, Tweet, TweetId};

use super::batch::Batch;
use super::collector::{Collector, Step};
use crate::runtime::Error;

/// How many posts it has made.
const CURSOR: &str = "posts";

const EVERY: Duration = Duration::from_secs(3);

/// Some fifty minutes' worth.
const POSTS: usize = 1000;

/// Just after the last post of the week. Today's date would leave that week behind in every list of what is recent.
const START: &str = "2024-05-12T21:28:00Z";

const OPENINGS: [&str; 5] = ["", "Just saw this. ", "Well, ", "Catching up: ", "For those asking: "];

const TEXTS: [&str; 7] = [
    "the ferry ran aground off Kestrel Point in thick fog, and all 212 passengers are safe",
    "the whole story is at https://news.example/2024/ferry-aground",
    "my sourdough has finally risen",
    "tugs are trying to refloat the Grey Petrel ferry off Kestrel Point",
    "two lifeboats took everyone off https://news.example/2024/ferry-aground",
    "nobody was badly hurt when the Port Averly ferry ran aground on the sandbank",
    "the cat has claimed my chair again",
];

impl Collector {
    pub(super) async fn invent_post(&self) -> Step {
        tokio::time::sleep(EVERY).await;
        let (made, mut batch) = (self.cursor::<usize>(CURSOR).await?, Batch::complete_at(Utc::now()));
        if made < POSTS {
            let id = TweetId::new(format!("demo-live-{made}")).map_err(Error::internal)?;
            let text = format!("{}{}", OPENINGS[made % OPENINGS.len()], TEXTS[made % TEXTS.len()]);
            batch.add_dated(Tweet {
                author: Some(format!("night_owl_{}", made % 97)),
                created_at: START
                    .parse::<Time>()
                    .ok()
                    .map(|start| start + TimeDelta::seconds(3 * made as i64)),
                language: Some("en".into()),
                ..Tweet::new(id, text)
            });
            batch.move_cursor(CURSOR, &(made + 1));
        }
        self.save(batch).await?;
        Ok(Duration::ZERO)
    }
}
