use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use reqwest::Method;

use crate::app::story::{URL, article};
use crate::app::{Reply, TestApp, Wire, printed};

const NEWS: &str = "https://news.example";
const SCORE: &str = "/score?article=tram&text=tram";

async fn ask(app: &TestApp, method: Method, path: &str, headers: &[(&str, &str)]) -> Reply {
    let request = app.request(method, path);
    Reply::of(headers.iter().fold(request, |request, (name, value)| request.header(*name, *value))).await
}

#[tokio::test]
async fn without_keys_only_the_servers_own_names_and_pages_are_answered() {
    let app = TestApp::new().await;
    let own = format!("http://{}", app.process.address);
    for header in [("host", "localhost:8080"), ("host", "[::1]:8080"), ("origin", &own)] {
        ask(&app, Method::GET, "/articles", &[header]).await.ok();
    }
    for (header, code) in [
        (("host", "other.example"), "foreign_host"),
        (("host", "localhost.other.example"), "foreign_host"),
        (("host", "127.0.0.1.other.example"), "foreign_host"),
        (("x-forwarded-for", "192.0.2.1"), "foreign_host"),
        (("x-real-ip", "192.0.2.1"), "foreign_host"),
        (("origin", NEWS), "foreign_origin"),
        (("origin", "null"), "foreign_origin"),
        (("origin", "http://127.0.0.1:1"), "foreign_origin"),
    ] {
        for (method, path) in
            [(Method::GET, "/articles"), (Method::POST, "/rebuild"), (Method::GET, "/docs/")]
        {
            ask(&app, method, path, &[header]).await.problem(403, code);
        }
    }
}

#[tokio::test]
async fn only_a_listed_origin_is_told_that_it_may_read() {
    let mut app = TestApp::with_options(&["--allow-origin", "https://News.example/"]).await;
    app.load(&[article()], &[]).await;
    let key = app.make_key("public");
    let preflight = [
        ("origin", NEWS),
        ("access-control-request-method", "POST"),
        ("access-control-request-headers", "authorization"),
    ];
    let allowed = ask(&app, Method::OPTIONS, "/score", &preflight).await;
    assert_eq!(allowed.status, 200);
    assert_eq!(allowed.headers["access-control-allow-headers"], "authorization");
    let refused = ask(&app, Method::GET, SCORE, &[("origin", NEWS)]).await;
    assert_eq!(
        (refused.status, refused.headers["access-control-allow-origin"].to_str().unwrap()),
        (401, NEWS)
    );
    app.key = Some(key);
    ask(&app, Method::GET, SCORE, &[("origin", NEWS), ("host", "echo.news.example")]).await.ok();
    let unlisted = ask(&app, Method::GET, SCORE, &[("origin", "https://other.example")]).await;
    assert!(!unlisted.headers.contains_key("access-control-allow-origin"));
}

#[tokio::test]
async fn without_keys_an_allowed_page_may_only_score_and_embed() {
    for origin in ["*", NEWS] {
        let app = TestApp::with_options(&["--allow-origin", origin]).await;
        app.load(&[article()], &[]).await;
        for path in [SCORE, &format!("/embed?url={URL}")] {
            ask(&app, Method::GET, path, &[("origin", NEWS)]).await.ok();
        }
        for (method, path) in [(Method::GET, "/articles"), (Method::POST, "/rebuild")] {
            ask(&app, method, path, &[("origin", NEWS)]).await.problem(403, "insufficient_scope");
        }
    }
}

#[tokio::test]
async fn without_keys_a_request_as_nginx_passes_it_on_is_refused() {
    let app = TestApp::new().await;
    for (path, answer) in [("/articles", "foreign_user"), ("/health", "200 OK")] {
        let mut wire = Wire::connect(&app).await;
        wire.send(&format!("GET {path} HTTP/1.0\r\nhost: {}\r\n\r\n", app.process.address)).await;
        assert!(wire.reply().await.contains(answer));
    }
}

#[tokio::test]
#[ignore = "needs root, to call as another user"]
async fn without_keys_another_user_of_the_machine_is_refused() {
    for listen in ["127.0.0.1:0", "[::1]:0"] {
        let app = TestApp::with_options(&["--listen", listen]).await;
        let as_nobody = |path: &str| {
            let url = format!("http://{}{path}", app.process.address);
            printed(Command::new("curl").args(["-s", "--noproxy", "*", &url]).uid(65534))
        };
        assert!(as_nobody("/articles").contains("foreign_user"));
        assert!(as_nobody("/health").contains("ok"));
        app.get("/articles").await.ok();
    }
}

#[tokio::test]
async fn a_client_past_its_rate_waits_and_others_do_not() {
    let mut app = TestApp::with_options(&["--public-rate-limit", "1"]).await;
    app.load(&[article()], &[]).await;
    let other_key = app.make_key("public");
    app.key = Some(app.make_key("public"));
    let mut answered = 0;
    let refused = loop {
        // The client writes the first address, and the proxy adds the second.
        let hops = format!("198.51.100.{answered}, 192.0.2.1");
        match ask(&app, Method::GET, SCORE, &[("x-forwarded-for", &hops)]).await {
            reply if reply.status == 200 && answered < 200 => answered += 1,
            reply => break reply,
        }
    };
    assert!(refused.problem(429, "rate_limited").contains("1 requests a second") && answered >= 10);
    assert_eq!(refused.headers["retry-after"], "1");
    ask(&app, Method::GET, SCORE, &[("x-forwarded-for", "192.0.2.2")]).await.ok();
    let key = app.key.replace(other_key);
    ask(&app, Method::GET, SCORE, &[("x-forwarded-for", "192.0.2.1")]).await.ok();
    app.key = key;
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    ask(&app, Method::GET, SCORE, &[("x-forwarded-for", "192.0.2.1")]).await.ok();
}

#[tokio::test]
async fn the_private_postgres_is_closed_to_other_users_and_to_the_network() {
    let app = TestApp::private().await;
    let entries = Vec::from_iter(app.data_dir.path().read_dir().unwrap().map(Result::unwrap));
    assert!(entries.iter().any(|entry| entry.file_name() == "postgres"));
    for entry in entries {
        assert_eq!(entry.metadata().unwrap().mode() & 0o077, 0, "{entry:?}");
    }
    // The sixth line is the first address that Postgres listens on.
    let running =
        std::fs::read_to_string(app.data_dir.path().join("postgres/cluster/postmaster.pid")).unwrap();
    assert_eq!(running.lines().nth(5), Some(""));
}
