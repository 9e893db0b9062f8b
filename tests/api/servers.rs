use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{TITLE, article, link, tweet};

#[tokio::test]
async fn a_worker_counts_what_an_api_server_took() {
    let api = TestApp::with_options(&["--role", "api"]).await;
    api.post("/articles", article()).await.expect(201);
    api.post("/tweets", link("a")).await.ok();
    let status = api.get("/status").await.ok();
    assert_eq!(
        (&status["settled"], &status["tweets_pending"], &status["articles_pending"]),
        (&json!(false), &json!(1), &json!(1))
    );
    let worker = api.beside(&["--role", "worker"]).await;
    assert_eq!(api.counted("tram").await, "a |");
    worker.get("/health").await.ok();
    worker.get("/articles").await.problem(404, "unknown_route");
}

#[tokio::test]
async fn a_matcher_trained_on_one_server_is_used_by_another() {
    let one = TestApp::new().await;
    let other = one.beside(&[]).await;
    one.load(&[article()], &[]).await;
    let path = format!("/score?article=tram&text={TITLE}");
    assert_eq!(other.get(&path).await.ok()["matcher"], "default");
    let trained = one.post("/articles/tram/matchers", json!({"method": "similarity"})).await.expect(201);
    other.wait_for(&path, |reply| reply["matcher"] == trained["id"]).await;
}

fn story(number: usize) -> (Value, Vec<Value>) {
    let (url, title) = (
        format!("https://a.example/{number}"),
        format!("Quarry {number}7 floods as pump {number}93 bursts in Elmford{number}"),
    );
    let text = |n: usize| {
        [format!("Look {url}"), format!("{title}, day {n}"), format!("Tea break {n}")][n % 3].clone()
    };
    let tweets = (0..60).map(|n| tweet(&format!("{number}-{n}"), &text(n))).collect();
    (json!({"id": number, "url": url, "title": title}), tweets)
}

async fn counts(app: &TestApp) -> Vec<Value> {
    let ranked = app.items("/popularity").await.into_iter();
    ranked
        .map(|item| json!({"article": item["article"], "linked": item["linked"], "related": item["related"]}))
        .collect()
}

#[tokio::test]
async fn two_servers_of_which_one_is_killed_end_with_the_counts_of_one_calm_server() {
    let (articles, tweets): (Vec<_>, Vec<_>) = (0..32).map(story).unzip();
    let expected = {
        let calm = TestApp::new().await;
        calm.load(&articles, &tweets.concat()).await;
        counts(&calm).await
    };
    assert!(
        expected.iter().all(|counts| counts["linked"] == 20 && counts["related"].as_u64() >= Some(20)),
        "{expected:?}"
    );

    let survivor = TestApp::new().await;
    let mut victim = survivor.beside(&[]).await;
    victim.post("/articles/batch", articles.into()).await.ok();
    let (early, late) = tweets.split_at(20);
    for pair in early.chunks(2) {
        let replies = tokio::join!(
            survivor.post("/tweets", pair[0].clone().into()),
            victim.post("/tweets", pair[1].clone().into())
        );
        assert_eq!((replies.0.status, replies.1.status), (200, 200));
    }
    victim.process.kill();
    survivor.load(&[], &late.concat()).await;
    assert_eq!(counts(&survivor).await, expected);
}

#[tokio::test]
async fn an_upload_is_announced_to_other_servers() {
    let app = TestApp::new().await;
    let mut listener =
        sqlx::postgres::PgListener::connect(&app.database.as_ref().unwrap().url).await.unwrap();
    listener.listen("newsecho").await.unwrap();
    app.post("/tweets", json!([{"id": "1", "text": "Tram"}])).await.ok();
    let notice = tokio::time::timeout(std::time::Duration::from_secs(120), listener.recv()).await;
    assert!(notice.unwrap().unwrap().payload().starts_with("newsecho "));
}
