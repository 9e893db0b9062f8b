use reqwest::Method;
use serde_json::json;

use crate::app::story::article;
use crate::app::{TestApp, open_folder, printed, refusal};

const SCOPES: [&str; 4] = ["public", "read", "write", "admin"];

#[tokio::test]
async fn every_route_needs_the_scope_that_the_document_names() {
    let mut app = TestApp::new().await;
    let keys = SCOPES.map(|scope| app.make_key(scope));
    let document = app.get("/openapi.json").await.ok();
    let mut reachable_by_anyone = Vec::new();
    for (route, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let (method, path) =
                (method.to_uppercase().parse::<Method>().unwrap(), route.replace(['{', '}'], ""));
            let named = &operation["security"][0]["key"][0];
            // `None` is no key at all, and is less than any scope.
            let needed = SCOPES.iter().position(|scope| named == scope);
            if needed <= Some(0) {
                reachable_by_anyone.push(format!("{method} {route}"));
            }
            for held in [None, Some(0), Some(1), Some(2), Some(3)] {
                app.key = held.map(|scope| keys[scope].clone());
                let status = app.request(method.clone(), &path).send().await.unwrap().status().as_u16();
                let refusal = (held < needed).then_some(if held.is_none() { 401 } else { 403 });
                let refused = Some(status).filter(|status| [401, 403].contains(status));
                assert_eq!(refused, refusal, "{method} {route} with {held:?}");
            }
        }
    }
    reachable_by_anyone.retain(|operation| operation != "GET /embed");
    assert_eq!(reachable_by_anyone, ["GET /health", "GET /ready", "GET /score", "POST /score"]);
}

#[tokio::test]
async fn a_read_key_changes_nothing_and_a_write_key_is_no_admin() {
    let mut app = TestApp::new().await;
    app.key = Some(app.make_key("read"));
    app.post("/analyze", json!({"texts": ["tram"]})).await.ok();
    assert!(app.post("/articles", article()).await.problem(403, "insufficient_scope").contains("`write`"));
    app.key = Some(app.make_key("write"));
    app.post("/articles", article()).await.expect(201);
    app.post("/rebuild", json!({})).await.problem(403, "insufficient_scope");
    app.key = None;
    assert_eq!(app.get("/docs/").await.status, 200);
    assert_eq!(app.request(Method::HEAD, "/articles").send().await.unwrap().status(), 401);
    assert_eq!(app.get("/nowhere").await.headers["www-authenticate"], "Bearer");
}

#[tokio::test]
async fn a_revoked_key_stops_on_every_server_and_the_last_one_opens_none() {
    let mut one = TestApp::new().await;
    let mut other = one.beside(&[]).await;
    let create = ["keys", "create", "--scope", "read", "--name", "night desk"];
    let key = printed(&mut one.command(&create)).trim().to_owned();
    assert!(refusal(&mut one.command(&create)).contains("another --name"));
    for app in [&mut one, &mut other] {
        app.key = Some(key.clone());
        app.get("/articles").await.ok();
    }
    printed(&mut one.command(&["keys", "revoke", "night desk"]));
    for app in [&mut one, &mut other] {
        app.get("/articles").await.problem(401, "invalid_key");
        app.key = None;
        app.get("/articles").await.problem(401, "missing_key");
    }
    let listed = printed(&mut one.command(&["keys", "list"]));
    let stored = sqlx::query_scalar("SELECT api_keys::text FROM api_keys");
    let stored: String = stored.fetch_one(&mut one.database.as_ref().unwrap().connect().await).await.unwrap();
    assert!(listed.contains("night desk") && stored.contains("night desk"));
    assert!(![listed, stored, one.process.log()].concat().contains(&key[8..]));
}

#[tokio::test]
async fn keys_of_the_private_postgres_are_managed_with_the_server_running_or_not() {
    let mut app = TestApp::private().await;
    let while_running = app.make_key("read");
    app.process.terminate();
    let while_stopped = app.make_key("read");
    printed(&mut app.command(&["keys", "revoke", &while_running]));
    app.restart().await;
    for (key, status) in [(while_running, 401), (while_stopped, 200)] {
        app.key = Some(key);
        app.get("/status").await.expect(status);
    }
    let elsewhere = open_folder();
    assert!(
        refusal(app.command(&["keys", "list", "--data-dir"]).arg(elsewhere.path())).contains("no database")
    );
}

#[tokio::test]
async fn listening_beyond_loopback_needs_a_key() {
    let app = TestApp::new().await;
    let mut serve = app.command(&["serve", "--listen", "0.0.0.0:0"]);
    assert!(refusal(&mut serve).contains("newsecho keys create --scope admin"));
    let complaint = refusal(serve.env("NEWSECHO_ADMIN_KEY", "hunter2"));
    assert!(complaint.contains("24 or more") && !complaint.contains("hunter2"), "{complaint}");

    let key = "a-key-of-the-operators-own-making";
    let mut keyed = app.beside(&["--admin-key", key]).await;
    keyed.get("/status").await.problem(401, "missing_key");
    keyed.key = Some(key.into());
    keyed.post("/rebuild", json!({})).await.expect(202);
}
