//! The index on disk: a start reads it in place of the tweets, whenever that is safe.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::app::story::{article, chat, link, with};
use crate::app::{TestApp, TestDatabase};

/// Stopped, with an index that has five links, and a database in which they were changed behind its back.
async fn saved() -> TestApp {
    let mut app = TestApp::new().await;
    app.load(&[], &["a", "b", "c", "d", "quillfeather"].map(link)).await;
    assert!(app.process.terminate().success());
    app.execute("UPDATE tweets SET text = 'Nothing'").await;
    app
}

async fn links_after_a_start(app: &mut TestApp) -> usize {
    app.restart().await;
    app.load(&[article()], &[]).await;
    app.kinds("tram").await.len()
}

fn files(app: &TestApp) -> Vec<PathBuf> {
    fs::read_dir(app.data_dir.path().join("index")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[tokio::test]
async fn a_start_reads_the_files_and_only_the_tweets_that_changed_since() {
    let mut app = saved().await;
    let other = app.beside(&[]).await;
    other.load(&[], &[link("new")]).await;
    other.delete("/tweets/a").await.expect(204);
    drop(other);
    assert_eq!(links_after_a_start(&mut app).await, 5);
    assert_eq!(app.counted("tram").await, "b c d new quillfeather |");
}

#[tokio::test]
async fn damaged_files_are_passed_over() {
    for is_manifest in [true, false] {
        let mut app = saved().await;
        let file = files(&app).into_iter().find(|path| path.ends_with("manifest") == is_manifest).unwrap();
        let content = fs::read(&file).unwrap();
        fs::write(file, &content[..content.len() / 2]).unwrap();
        assert_eq!(links_after_a_start(&mut app).await, 0);
    }
}

#[tokio::test]
async fn the_files_of_another_database_are_passed_over() {
    let mut app = saved().await;
    let other = TestApp::start(Some(TestDatabase::create().await), &[]).await;
    other.load(&[], &[chat("soup")]).await;
    app.database = other.database.clone();
    drop(other);
    assert_eq!(links_after_a_start(&mut app).await, 0);
}

#[tokio::test]
async fn a_deleted_tweet_leaves_the_files() {
    let mut app = saved().await;
    let is_on_disk = |app: &TestApp| {
        files(app)
            .iter()
            .any(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).contains("quillfeather"))
    };
    assert!(is_on_disk(&app));
    app.restart().await;
    app.load(&[], &[with(chat("e"), json!({"author": "other"}))]).await;
    assert_eq!(app.post("/deletions", json!({"author": "QuillFeather"})).await.ok()["deleted"], 1);
    app.settle().await;
    assert!(app.process.terminate().success());
    assert!(!is_on_disk(&app));
}
