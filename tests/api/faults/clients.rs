//! Requests that are cut off, by their client or by a signal.

use nix::sys::signal::Signal;
use serde_json::json;

use super::file_of;
use crate::app::story::article;
use crate::app::{TestApp, Wire};

#[tokio::test]
async fn a_client_that_hangs_up_leaves_whole_records_and_can_send_again() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    let file = file_of(0..6000);
    let mut wire = Wire::begin_post(&app, "/tweets", file.len()).await;
    wire.send(&file[..file_of(0..5000).len() + 20]).await;
    drop(wire);
    app.process.wait_for_log("status=400").await;
    let stored = app.get("/status").await.ok()["tweets"].as_u64().unwrap();
    assert!((4096..=5000).contains(&stored), "{stored}");
    let report = app.post_bytes("/tweets", file).await.ok();
    assert_eq!(
        json!([report["inserted"], report["updated"], report["duplicates"]]),
        json!([6000 - stored, 0, stored])
    );
    assert_eq!(app.kinds("tram").await.len(), 600);
}

#[tokio::test]
async fn the_row_that_a_hang_up_cuts_is_not_stored() {
    let app = TestApp::new().await;
    let rows = format!("id,text\n{}2,cut sh", format!("1,{}\n", "whole ".repeat(100)).repeat(500));
    let mut wire = Wire::begin_post(&app, "/tweets", rows.len() + 3).await;
    wire.send(&rows).await;
    drop(wire);
    app.process.wait_for_log("status=400").await;
    app.get("/tweets/1").await.ok();
    app.get("/tweets/2").await.problem(404, "unknown_tweet");
}

#[tokio::test]
async fn sigterm_lets_the_requests_in_flight_finish() {
    let mut app = TestApp::private().await;
    app.load(&[article()], &[]).await;
    let file = file_of(0..20);
    let (_idle, mut wire) = (Wire::connect(&app).await, Wire::begin_post(&app, "/tweets", file.len()).await);
    wire.send(&file[..100]).await;
    app.process.signal(Signal::SIGTERM);
    app.process.wait_for_log("stopping").await;
    wire.send(&file[100..]).await;
    let reply = wire.reply().await;
    assert!(reply.starts_with("HTTP/1.1 200") && reply.contains(r#""inserted":20"#), "{reply}");
    assert!(app.process.terminate().success() && !app.process.log().contains("still in flight"));
    app.restart().await;
    assert_eq!(app.counted("tram").await, "0 10 |");
}
