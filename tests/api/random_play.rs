//! Random uploads, updates, deletions, marks, retrainings and restarts, against a recount by the rules.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::day;

const TITLES: [&str; 3] = [
    "Night tram derails on Larkspur Viaduct",
    "Bakers fear vanilla shortage after Madagascar cyclone",
    "Otters return to the Wendle estuary",
];
const TWEET_IDS: u32 = 300;

#[derive(Clone)]
struct Post {
    text: String,
    day: u32,
    link: Option<usize>,
    original: Option<u32>,
}

/// What the server should hold.
#[derive(Default)]
struct World {
    /// By number, each with the day it was published.
    articles: BTreeMap<usize, u32>,
    tweets: BTreeMap<u32, Post>,
    deleted: BTreeSet<u32>,
    marks: BTreeMap<(usize, u32), bool>,
}

fn url(article: usize) -> String {
    format!("https://daily.example/{article}")
}

impl World {
    async fn upload(&mut self, app: &TestApp, random: &mut StdRng, count: u32) {
        let mut records = Vec::new();
        for _ in 0..count {
            let (id, story) = (random.random_range(1..TWEET_IDS), random.random_range(0..TITLES.len()));
            let words = TITLES[story].split(' ').filter(|_| random.random_bool(0.6));
            let text = words.chain(["honestly"]).collect::<Vec<_>>().join(" ");
            let link = random.random_bool(0.15).then_some(story);
            // An original's id is lower than its retweet's, so there are chains but no circles.
            let original = (id > 1 && random.random_bool(0.25)).then(|| random.random_range(1..id));
            let mut post = Post { text, day: 5 + id % 20, link, original };
            let written = format!("{} {}", post.text, link.map(url).unwrap_or_default());
            records.push(
                json!({"id": id, "text": written, "created_at": day(post.day), "retweet_of": original}),
            );
            post.original = original.or(self.tweets.get(&id).and_then(|before| before.original));
            if !self.deleted.contains(&id)
                && !original.is_some_and(|original| self.deleted.contains(&original))
            {
                self.tweets.insert(id, post);
            }
        }
        assert_eq!(app.post("/tweets", records.into()).await.ok()["rejected"], 0);
    }

    async fn step(&mut self, app: &mut TestApp, random: &mut StdRng) {
        let (article, tweet) = (random.random_range(0..TITLES.len()), random.random_range(1..TWEET_IDS));
        let (has_article, has_tweet) =
            (self.articles.contains_key(&article), self.tweets.contains_key(&tweet));
        match random.random_range(0..24) {
            0..=2 => {
                let published = random.random_range(8..16);
                let body = format!("{0}. Officials confirm it: {0}. More on this: {0}.", TITLES[article]);
                let record = json!({"id": article, "url": url(article), "title": TITLES[article], "body": body, "published_at": day(published)});
                app.post("/articles", record).await.expect(if has_article { 200 } else { 201 });
                self.articles.insert(article, published);
            }
            3 if has_article => {
                app.delete(&format!("/articles/{article}")).await.expect(204);
                self.articles.remove(&article);
                self.marks.retain(|key, _| key.0 != article);
            }
            4..=7 if has_tweet => {
                app.delete(&format!("/tweets/{tweet}?keep_retweets=true")).await.expect(204);
                self.tweets.remove(&tweet);
                self.deleted.insert(tweet);
                self.marks.retain(|key, _| key.1 != tweet);
            }
            8..=9 if has_article && has_tweet => {
                let relevant = random.random_bool(0.5);
                app.put(&format!("/articles/{article}/labels/{tweet}"), json!({"relevant": relevant}))
                    .await
                    .ok();
                self.marks.insert((article, tweet), relevant);
            }
            10 if has_article => {
                let method = ["similarity", "adaptive"].choose(random);
                app.post(&format!("/articles/{article}/matchers"), json!({"method": method}))
                    .await
                    .expect(201);
            }
            11 => app.restart().await,
            size => self.upload(app, random, if size == 12 { 40 } else { 2 }).await,
        }
    }

    fn has_link(&self, article: usize, id: u32) -> bool {
        let Some(post) = self.tweets.get(&id) else { return false };
        let own = post.link == Some(article) && self.marks.get(&(article, id)) != Some(&false);
        own || post.original.is_some_and(|original| self.has_link(article, original))
    }

    fn kind(&self, article: usize, id: u32, accepted: &BTreeSet<u32>) -> Option<&'static str> {
        let (post, published) = (&self.tweets[&id], self.articles[&article]);
        match (
            self.marks.get(&(article, id)),
            post.original.filter(|original| self.tweets.contains_key(original)),
        ) {
            (Some(&relevant), _) => {
                relevant.then(|| if self.has_link(article, id) { "linked" } else { "related" })
            }
            _ if post.link == Some(article) => Some("linked"),
            (_, Some(original)) => self.kind(article, original, accepted),
            _ => ((published - 1..published + 7).contains(&post.day) && accepted.contains(&id))
                .then_some("related"),
        }
    }

    /// Returns how many counted tweets it compared.
    async fn check(&self, app: &TestApp) -> usize {
        let mut compared = 0;
        for &article in self.articles.keys() {
            let counted = app.kinds(&article.to_string()).await;
            let bar =
                app.get(&format!("/articles/{article}/popularity")).await.ok()["count_threshold"].clone();
            let ids = Vec::from_iter(self.tweets.keys());
            let reply = app.post("/score", json!({"article": article, "tweets": ids})).await.ok();
            let scores: &Vec<Value> = reply["scores"].as_array().unwrap();
            let accepted = self
                .tweets
                .keys()
                .zip(scores)
                .filter(|(_, score)| score["own"].as_f64() >= bar.as_f64())
                .map(|(&id, _)| id)
                .collect();
            let kinds = self
                .tweets
                .keys()
                .filter_map(|&id| Some((id.to_string(), self.kind(article, id, &accepted)?.to_owned())));
            let (expected, found): (BTreeSet<_>, BTreeSet<_>) =
                (kinds.collect(), counted.into_iter().collect());
            let (missing, extra) = (&expected - &found, &found - &expected);
            assert!(
                missing.is_empty() && extra.is_empty(),
                "article {article} lacks {missing:?}, and has {extra:?}"
            );
            compared += found.len();
        }
        assert_eq!(app.get("/status").await.ok()["tweets"], self.tweets.len());
        compared
    }
}

#[tokio::test]
async fn settled_counts_equal_a_recount_after_any_history() {
    let (mut app, mut world, mut random) = (TestApp::new().await, World::default(), StdRng::seed_from_u64(7));
    world.upload(&app, &mut random, 400).await;
    let mut compared = 0;
    for _ in 0..50 {
        for _ in 0..random.random_range(1..6) {
            world.step(&mut app, &mut random).await;
        }
        compared += world.check(&app).await;
    }
    assert!(compared > 1000, "only {compared} counted tweets were compared");
}
