//! A copy of the matches that is kept by `/matches` alone.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{article, link, talk};

#[derive(Default)]
struct Copy {
    kinds: BTreeMap<String, String>,
    cursor: String,
}

impl Copy {
    /// Returns how many items it was given, and whether more are waiting.
    async fn read_page(&mut self, app: &TestApp) -> (usize, bool) {
        let page = app.get(&format!("/matches?limit=2{}", self.cursor)).await.ok();
        let items = page["items"].as_array().unwrap();
        for item in items {
            assert_eq!(item["article"], "tram");
            let tweet = item["tweet"].as_str().unwrap().to_owned();
            match item["kind"].as_str() {
                Some(kind) => self.kinds.insert(tweet, kind.into()),
                None => self.kinds.remove(&tweet),
            };
        }
        self.cursor = format!("&cursor={}", page["resume"].as_str().unwrap());
        (items.len(), page["next_cursor"].is_string())
    }

    async fn catch_up(&mut self, app: &TestApp) -> String {
        app.settle().await;
        while self.read_page(app).await.1 {}
        assert_eq!(self.read_page(app).await, (0, false));
        Vec::from_iter(self.kinds.iter().map(|(tweet, kind)| format!("{tweet} {kind}"))).join(", ")
    }
}

#[tokio::test]
async fn a_copy_follows_every_change_also_those_made_while_it_is_first_read() {
    let (app, mut copy) = (TestApp::new().await, Copy::default());
    app.load(&[article()], &[link("1"), link("2"), talk("3"), talk("4"), link("5")]).await;
    assert_eq!(copy.read_page(&app).await, (2, true));
    app.delete("/tweets/1").await.expect(204);
    app.load(&[], &[link("0"), link("6"), link("7")]).await;
    app.post("/deletions", json!({"ids": ["5", "6", "7"]})).await.ok();
    assert_eq!(copy.catch_up(&app).await, "0 linked, 2 linked, 3 related, 4 related");

    app.post("/rebuild", Value::Null).await.expect(202);
    app.settle().await;
    assert_eq!(copy.read_page(&app).await, (0, false));
    app.put("/articles/tram/labels/2", json!({"relevant": false})).await.ok();
    app.put("/articles/tram/labels/3", json!({"relevant": true})).await.ok();
    assert!(!copy.catch_up(&app).await.contains("2 linked"));

    app.delete("/articles/tram").await.expect(204);
    app.load(&[article()], &[]).await;
    assert_eq!(copy.catch_up(&app).await, "0 linked, 2 linked, 3 related, 4 related");
    app.delete("/articles/tram").await.expect(204);
    assert_eq!(copy.catch_up(&app).await, "");
}
