use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use reqwest::Method;
use serde_json::json;

use super::{ALLOW_LOOPBACK, Hook, TOKEN};
use crate::app::story::{URL, article, tweet};
use crate::app::{Reply, TestApp};

#[tokio::test]
async fn a_refused_message_is_sent_again_after_a_kill_signed_and_without_deleted_text() {
    let mut app = TestApp::with_options(ALLOW_LOOPBACK).await;
    let hook = Hook::on(&app, json!({"condition": "count", "threshold": 1})).await;
    hook.answer(503);
    app.load(&[article()], &[tweet("a", &format!("Regrettable remark {URL}"))]).await;
    let entry = hook.attempted(&app, 1).await;
    assert_eq!(
        [&entry["state"], &entry["attempts"][0]["error"]],
        ["pending", "the site answered with status 503"]
    );
    app.delete("/tweets/a").await.expect(204);
    let log = app.process.log();
    hook.answer(200);
    app.restart().await;
    assert_eq!(hook.ended(&app, 2).await["state"], "delivered");

    let secret = hook.alert["secret"].as_str().unwrap();
    let key = STANDARD.decode(secret.strip_prefix("whsec_").unwrap()).unwrap();
    let received = hook.received();
    for (headers, body) in &received {
        let header = |name: &str| headers[name].to_str().unwrap();
        assert_eq!(header("webhook-id"), entry["id"]);
        let signed = format!("{}.{}.{body}", header("webhook-id"), header("webhook-timestamp"));
        let signature = STANDARD.decode(header("webhook-signature").strip_prefix("v1,").unwrap()).unwrap();
        Hmac::<sha2::Sha256>::new_from_slice(&key)
            .unwrap()
            .chain_update(signed)
            .verify_slice(&signature)
            .unwrap();
    }
    assert_eq!(Vec::from_iter(received.iter().map(|(_, body)| body.contains("Regrettable"))), [true, false]);

    let mut shown = log + &app.process.log();
    for path in ["/alerts".into(), "/alerts?format=csv".into(), hook.path(""), hook.path("/deliveries")] {
        shown += &app.get(&path).await.text;
    }
    assert!(
        shown.contains("did not take a message") && !shown.contains(TOKEN) && !shown.contains(secret),
        "{shown}"
    );
}

#[tokio::test]
async fn a_message_is_given_up_after_ten_attempts_and_can_be_sent_by_hand() {
    let app = TestApp::with_options(ALLOW_LOOPBACK).await;
    let hook = Hook::on(&app, json!({"condition": "count", "threshold": 1})).await;
    hook.answer(404);
    app.post(&hook.path("/test"), json!(null)).await.expect(202);
    hook.attempted(&app, 1).await;
    let three_days_later = "UPDATE deliveries SET errors = array_fill(errors[1], '{9}'),
        attempted_at = array_fill(now(), '{9}'); UPDATE jobs SET due_at = now()";
    app.database.as_ref().unwrap().execute(three_days_later).await;
    let entry = hook.ended(&app, 10).await;
    assert_eq!([&entry["type"], &entry["state"]], ["alert.test", "failed"]);
    hook.answer(204);
    let retry = |id: &str| hook.path(&format!("/deliveries/{id}/retry"));
    app.post(&retry("msg_typo"), json!(null)).await.problem(404, "unknown_delivery");
    app.post(&retry(entry["id"].as_str().unwrap()), json!(null)).await.expect(202);
    assert_eq!(hook.ended(&app, 11).await["state"], "delivered");
}

#[tokio::test]
async fn a_webhook_that_is_gone_pauses_its_alert_until_it_is_resumed() {
    let app = TestApp::with_options(ALLOW_LOOPBACK).await;
    let hook = Hook::on(&app, json!({"condition": "count", "threshold": 1})).await;
    hook.answer(410);
    app.post(&hook.path("/test"), json!(null)).await.expect(202);
    assert_eq!(hook.ended(&app, 1).await["state"], "failed");
    assert_eq!(app.get(&hook.path("")).await.ok()["enabled"], false);
    app.load(&[article()], &[tweet("a", URL)]).await;
    Hook::checked(&app).await;

    hook.answer(200);
    Reply::of(app.request(Method::PATCH, &hook.path("")).json(&json!({"enabled": true}))).await.ok();
    app.post(&hook.path("/test"), json!(null)).await.expect(202);
    assert!(hook.messages(&app).await.iter().map(|message| &message["type"]).eq(["alert.test"; 2].iter()));
}

#[tokio::test]
async fn a_name_that_leads_to_a_private_address_is_not_called() {
    let app = TestApp::with_options(ALLOW_LOOPBACK).await;
    let hook = Hook::on(&app, json!({"condition": "count", "threshold": 1})).await;
    let by_name = json!({"webhook": hook.webhook.replace("127.0.0.1", "localhost")});
    Reply::of(app.request(Method::PATCH, &hook.path("")).json(&by_name)).await.ok();
    app.post(&hook.path("/test"), json!(null)).await.expect(202);
    let entry = hook.attempted(&app, 1).await;
    assert!(entry["attempts"][0]["error"].as_str().unwrap().contains("--allow-private-hosts"), "{entry}");
    assert_eq!(hook.received().len(), 0);
}
