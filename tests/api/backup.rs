use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::MetadataExt;

use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::app::story::{TITLE, article, chat, link, talk, tweet, with};
use crate::app::{TestApp, open_folder, printed, refusal};

/// What COPY must escape, and its own mark for the end of a table.
const AWKWARD: &str = "tab\there\n\\.\nşİ 🚋 \\N";

async fn everything(app: &TestApp) -> Vec<Value> {
    app.settle().await;
    app.wait_for("/articles/tram", |article| article["category"].is_string()).await;
    let mut replies = Vec::new();
    for path in ["", "/popularity", "/tweets", "/matchers", "/labels"] {
        replies.push(app.get(&format!("/articles/tram{path}")).await.ok());
    }
    replies.push(app.get("/tweets/awkward").await.ok());
    replies.push(app.get(&format!("/score?article=tram&text={TITLE}")).await.ok());
    replies
}

#[tokio::test]
async fn a_backup_of_a_running_server_gives_the_same_answers_elsewhere() {
    let mut app = TestApp::private().await;
    app.key = Some(app.make_key("admin"));
    app.load(&[article()], &[link("a"), talk("b"), chat("c"), link("gone"), tweet("awkward", AWKWARD)]).await;
    app.delete("/tweets/gone").await.expect(204);
    assert!(app.put("/articles/tram/labels/c", json!({"relevant": true})).await.status < 300);
    let trained = app.post("/articles/tram/matchers", json!({"method": "similarity"})).await.expect(201);
    let (before, folder) = (everything(&app).await, open_folder());
    let file = folder.path().join("backup.gz");
    printed(app.command(&["backup"]).arg(&file));
    assert_eq!(file.metadata().unwrap().mode() & 0o777, 0o600);
    assert!(refusal(app.command(&["restore"]).arg(&file)).contains("untouched"));

    app.process.terminate();
    app.data_dir = open_folder();
    printed(app.command(&["restore", "-"]).stdin(fs::File::open(&file).unwrap()));
    app.restart().await;
    assert_eq!(everything(&app).await, before);
    app.load(
        &[with(article(), json!({"id": "new", "url": "https://a.example"}))],
        &[link("d"), link("gone")],
    )
    .await;
    assert_eq!(app.get("/articles/tram/popularity").await.ok()["linked"], 2);
    let next = app.post("/articles/tram/matchers", json!({"method": "similarity"})).await.expect(201);
    assert_ne!(next["id"], trained["id"]);
    app.key = None;
    app.get("/status").await.problem(401, "missing_key");
}

#[tokio::test]
async fn a_bad_backup_is_refused_and_leaves_the_database_empty() {
    let mut app = TestApp::on_one_postgres().await;
    app.load(&[article()], &[link("a")]).await;
    app.process.terminate();
    let database = app.database.clone().unwrap();
    database.execute("CREATE TABLE neighbours (n serial); INSERT INTO neighbours DEFAULT VALUES").await;
    let file = app.data_dir.path().join("backup.gz");
    printed(app.command(&["backup"]).arg(&file));
    database
        .execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public; CREATE TABLE neighbours (n serial)")
        .await;

    let (good, mut text) = (fs::read(&file).unwrap(), String::new());
    GzDecoder::new(&good[..]).read_to_string(&mut text).unwrap();
    let edited = |from: &str, to: &str| {
        let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(text.replacen(from, to, 1).as_bytes()).unwrap();
        gzip.finish().unwrap()
    };
    for (bytes, cause) in [
        (good[..good.len() * 9 / 10].to_vec(), "cut short"),
        (good[..good.len() - 2].to_vec(), "cut short"),
        (edited("backup 1", "backup 2"), "newer newsecho"),
        (edited("\"migration\":", "\"migration\":999"), "newer newsecho"),
        (edited("\"title\"", "\"title) FROM STDIN; --\""), "other columns"),
        (b"id,text\n".to_vec(), "not written by"),
    ] {
        fs::write(&file, bytes).unwrap();
        let complaint = refusal(app.command(&["restore"]).arg(&file));
        assert!(complaint.contains(cause), "{complaint}");
    }
    assert!(refusal(app.command(&["backup"]).arg(&file)).contains("is not a backup"));
    fs::write(&file, good).unwrap();
    printed(app.command(&["restore"]).arg(&file));
    let untouched =
        sqlx::query_scalar("SELECT count(*) = 0 AND nextval('neighbours_n_seq') = 1 FROM neighbours");
    assert!(untouched.fetch_one(&mut database.connect().await).await.is_ok_and(|untouched: bool| untouched));
    app.restart().await;
    assert_eq!(app.counted("tram").await, "a |");
}
