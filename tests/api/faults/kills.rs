//! SIGKILL, each time with a transaction written and not committed.

use std::fs;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use reqwest::Method;
use serde_json::json;

use crate::app::story::{TITLE, article, link, talk};
use crate::app::{Gate, TestApp};
use crate::classifiers::{examples, trained};

#[derive(Clone, Copy)]
enum Victim {
    Server,
    Postgres,
}

fn postmaster(app: &TestApp) -> Option<i32> {
    let file = fs::read_to_string(app.data_dir.path().join("postgres/cluster/postmaster.pid")).ok()?;
    file.lines().next()?.parse().ok()
}

/// Returns once requests are answered again. Postgres is started again by the server alone.
async fn kill_at(mut gate: Gate, victim: Victim, app: &mut TestApp) {
    gate.reached().await;
    match victim {
        Victim::Server => app.restart().await,
        Victim::Postgres => {
            let killed = postmaster(app).unwrap();
            kill(Pid::from_raw(killed), Signal::SIGKILL).unwrap();
            while postmaster(app).is_none_or(|running| running == killed) {
                tokio::time::sleep(Duration::from_millis(15)).await;
            }
        }
    }
    app.wait_for("/health", |_| true).await;
}

async fn survives_kills_of(victim: Victim) {
    let mut app = TestApp::private().await;
    app.load(&[article()], &[link("a")]).await;

    let gate = Gate::after(&app, "INSERT ON tweet_log").await;
    let upload = tokio::spawn(app.request(Method::POST, "/tweets").json(&[link("b"), talk("c")]).send());
    kill_at(gate, victim, &mut app).await;
    // The gate dies with Postgres, so the commit may slip through, heard or unheard.
    match (
        upload.await.unwrap().ok().map(|reply| reply.status().as_u16()),
        app.counted("tram").await.as_str(),
    ) {
        (Some(200), "a b | c") | (None | Some(503), "a |" | "a b | c") => {}
        outcome => panic!("{outcome:?}"),
    }
    app.load(&[], &[link("b"), talk("c")]).await;

    let gate = Gate::after(&app, "INSERT ON matches").await;
    app.post("/tweets", json!([link("d"), talk("e")])).await.ok();
    kill_at(gate, victim, &mut app).await;
    assert_eq!(app.counted("tram").await, "a b d | c e");

    let gate = Gate::after(&app, "INSERT ON fits").await;
    let strict = json!({"method": "similarity", "threshold": 1});
    let matcher = app.post("/articles/tram/matchers", strict).await.expect(201);
    kill_at(gate, victim, &mut app).await;
    assert_eq!(app.counted("tram").await, "a b d |");
    assert_eq!(app.get(&format!("/score?article=tram&text={TITLE}")).await.ok()["matcher"], matcher["id"]);

    let gate = Gate::after(&app, "UPDATE OF model ON classifiers").await;
    app.post("/classifiers", json!({"name": "desk", "examples": examples()})).await.expect(202);
    kill_at(gate, victim, &mut app).await;
    trained(&app, "desk").await;
    assert_eq!(app.get("/status").await.ok()["tweets"], 5);
}

#[tokio::test]
async fn a_server_killed_in_upload_matching_or_training_loses_nothing() {
    survives_kills_of(Victim::Server).await;
}

#[tokio::test]
async fn a_postgres_killed_in_upload_matching_or_training_loses_nothing() {
    survives_kills_of(Victim::Postgres).await;
}
