use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use futures_util::future::join_all;
use nix::sys::signal::Signal;
use reqwest::Method;
use serde_json::{Value, json};

use crate::app::story::{TITLE, article, link, tweet};
use crate::app::{Gate, Reply, TestApp, TestDatabase};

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
    let notice = tokio::time::timeout(Duration::from_secs(120), listener.recv()).await;
    assert!(notice.unwrap().unwrap().payload().starts_with("newsecho "));
}

async fn articles_held(server: &TestApp) -> usize {
    let metrics = server.get("/metrics").await.text;
    metrics.lines().find_map(|line| line.strip_prefix("newsecho_articles_held ")?.parse().ok()).unwrap()
}

/// Posts until the workers hold so many articles. One that is slow for a while gets help, and holds less meanwhile.
async fn post_until_held(api: &TestApp, workers: &[&TestApp], wanted: usize) {
    for number in 0..100 {
        api.load(&[], &[tweet(&format!("{wanted}-tea-{number}"), "Tea break")]).await;
        if join_all(workers.iter().copied().map(articles_held)).await.iter().all(|&held| held == wanted) {
            return;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("the workers never held {wanted} articles each");
}

#[tokio::test]
async fn two_workers_each_hold_half_the_articles_and_a_survivor_all() {
    let (articles, tweets): (Vec<_>, Vec<_>) = (0..32).map(story).unzip();
    let api = TestApp::with_options(&["--role", "api"]).await;
    let first = api.beside(&["--role", "worker"]).await;
    api.load(&articles, &tweets.concat()).await;
    post_until_held(&api, &[&first], 32).await;
    let mut second = api.beside(&["--role", "worker"]).await;
    post_until_held(&api, &[&first, &second], 16).await;
    assert_eq!(articles_held(&api).await, 0);
    second.process.kill();
    post_until_held(&api, &[&first], 32).await;
}

#[tokio::test]
async fn the_share_of_a_worker_that_is_there_but_does_nothing_is_matched_too() {
    let (articles, tweets): (Vec<_>, Vec<_>) = (0..2).map(story).unzip();
    let app = TestApp::new().await;
    let mut stuck = app.connect().await;
    let sql = "SET application_name = stuck; INSERT INTO workers SELECT 'stuck', rank, true, now() + interval '1 day' FROM workers";
    sqlx::raw_sql(sql).execute(&mut stuck).await.unwrap();
    app.load(&articles, &tweets.concat()).await;
    assert_eq!(Vec::from_iter(counts(&app).await.iter().map(|counts| counts["linked"].clone())), [20, 20]);
    assert_eq!(articles_held(&app).await, 1);
}

#[tokio::test]
async fn an_upload_that_cannot_commit_holds_back_no_other_and_counts_once_it_does() {
    let app = TestApp::on_one_postgres().await;
    app.load(&[article()], &[link("a")]).await;
    let mut gate = Gate::after_where(&app, "INSERT ON tweet_log", "NEW.ids = 'b'").await;
    let held = tokio::spawn(Reply::of(app.request(Method::POST, "/tweets").json(&link("b"))));
    gate.reached().await;
    app.post("/tweets", link("c")).await.ok();
    assert_eq!(app.counted("tram").await, "a c |");
    drop(gate);
    held.await.unwrap().ok();
    assert_eq!(app.counted("tram").await, "a b c |");
}

#[tokio::test]
async fn servers_that_start_amid_uploads_index_each_tweet_once() {
    let app = TestApp::new().await;
    let (starting, uploaded) = (AtomicBool::new(true), AtomicUsize::new(0));
    let upload = async || {
        while starting.load(Ordering::SeqCst) {
            let id = uploaded.fetch_add(1, Ordering::SeqCst);
            app.post("/tweets", tweet(&id.to_string(), "Tea at https://a.example/tea")).await.ok();
        }
    };
    let start = async {
        let mut started = Vec::new();
        for _ in 0..3 {
            let server = app.beside(&["--role", "api"]).await;
            server.wait_for("/ready", |_| true).await;
            started.push(server);
        }
        starting.store(false, Ordering::SeqCst);
        started
    };
    let (started, _) = tokio::join!(start, join_all((0..4).map(|_| upload())));
    for server in started.iter().chain([&app]) {
        assert_eq!(server.items("/links").await[0]["tweets"], uploaded.load(Ordering::SeqCst));
    }
}

#[tokio::test]
async fn a_worker_that_hangs_in_a_pass_loses_its_shards() {
    let api = TestApp::start(Some(TestDatabase::on_one_postgres().await), &["--role", "api"]).await;
    let mut hanging = api.beside(&["--role", "worker"]).await;
    api.load(&[article()], &[link("a")]).await;
    let mut gate = Gate::after(&api, "INSERT ON matches").await;
    api.post("/tweets", link("b")).await.ok();
    gate.reached().await;
    hanging.process.signal(Signal::SIGSTOP);
    drop(gate);
    api.execute("UPDATE workers SET is_matching = true").await;
    let _other = api.beside(&["--role", "worker"]).await;
    assert_eq!(api.counted("tram").await, "a b |");
    hanging.process.signal(Signal::SIGCONT);
    hanging.wait_for("/ready", |_| true).await;
}
