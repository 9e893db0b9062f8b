//! An upload never replaces a record with a different one, and never stores one twice.

use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{URL, article};

async fn send(app: &TestApp, path: &str, file: &str) -> [Value; 4] {
    let report = app.post_bytes(path, file.replace("URL", URL)).await.ok();
    ["inserted", "updated", "duplicates", "renamed"].map(|count| report[count].clone())
}

async fn stored(app: &TestApp, field: &str) -> Vec<Value> {
    app.settle().await;
    app.column("/articles/tram/tweets?sort=oldest", field).await
}

#[tokio::test]
async fn files_that_number_their_rows_keep_all_their_posts() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    let january = "id,user,date,text,reply_to\n1,ada,2025-01-01,Ice URL,\n2,ben,2025-01-02,Snow URL,1";
    let february = "id,user,date,text,reply_to\n1,cem,2025-02-01,Rain URL,\n2,ben,2025-02-02,Mud URL,1";
    assert_eq!(send(&app, "/tweets", january).await, [2, 0, 0, 0]);
    assert_eq!(send(&app, "/tweets", february).await, [2, 0, 0, 2]);
    let ids = stored(&app, "id").await;
    assert_eq!(stored(&app, "reply_to").await, [Value::Null, ids[0].clone(), Value::Null, ids[2].clone()]);
    assert_eq!(send(&app, "/tweets", february).await, [0, 0, 2, 2]);
    assert_eq!(send(&app, "/tweets", &january.replace("Snow", "Sleet")).await, [0, 1, 1, 0]);

    app.delete("/tweets/1").await.expect(204);
    assert_eq!(send(&app, "/tweets", january).await[0], 0, "the deleted post stays deleted");
    assert_eq!(send(&app, "/tweets", "id,text\n1,Buds URL\n2,Blossom URL").await, [2, 0, 0, 2]);
    assert_eq!(stored(&app, "id").await.len(), 5);
}

#[tokio::test]
async fn two_numbered_files_joined_into_one_keep_all_their_posts() {
    let app = TestApp::new().await;
    let joined = "id,text\n1,Ice\n2,Snow\nid,text\n1,Rain\n2,Mud";
    assert_eq!(send(&app, "/tweets", joined).await, [4, 0, 0, 2]);
    assert_eq!(send(&app, "/tweets", joined).await, [0, 0, 4, 2]);
}

#[tokio::test]
async fn files_that_number_their_rows_keep_all_their_articles() {
    let app = TestApp::new().await;
    let file = |rows: [&str; 2]| format!("id,url,title\n1,https://{}\n2,https://{}", rows[0], rows[1]);
    let first = file(["a.example/rink,Rink opens", "a.example/snow,Snow falls"]);
    let second = file(["a.example/race,Vicar wins race", "a.example/mud,Mud closes lane"]);
    assert_eq!(send(&app, "/articles/batch", &first).await, [2, 0, 0, 0]);
    assert_eq!(send(&app, "/articles/batch", &second).await, [2, 0, 0, 2]);
    assert_eq!(send(&app, "/articles/batch", &second).await, [0, 0, 2, 2]);
    let moved = file(["a.example/ice,Rink opens", "b.example/snow,Town is white"]);
    assert_eq!(send(&app, "/articles/batch", &moved).await, [0, 2, 0, 0]);
}

#[tokio::test]
async fn a_file_sent_again_with_another_zone_or_order_corrects_its_times() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    let file = "date,text\n03/04/2025 10:00,Hourly URL\n03/04/2025 13:00,Hourly URL";
    assert_eq!(send(&app, "/tweets?date_order=mdy", file).await, [2, 0, 0, 0]);
    assert_eq!(send(&app, "/tweets?date_order=mdy&tz=Europe/Istanbul", file).await, [0, 2, 0, 0]);
    assert_eq!(stored(&app, "created_at").await, ["2025-03-04T07:00:00Z", "2025-03-04T10:00:00Z"]);
    // Its made id is that of the second row, whose time has moved.
    let later = "date,text\n03/04/2025 16:00,Hourly URL";
    assert_eq!(send(&app, "/tweets?date_order=mdy&tz=Europe/Istanbul", later).await, [1, 0, 0, 1]);

    let first = stored(&app, "id").await.remove(0);
    app.post("/deletions", json!({"ids": [first]})).await.ok();
    assert_eq!(send(&app, "/tweets?date_order=dmy", file).await, [0, 1, 1, 0]);
    assert_eq!(stored(&app, "created_at").await, ["2025-03-04T13:00:00Z", "2025-04-03T13:00:00Z"]);
}

#[tokio::test]
async fn numbered_rows_stay_apart_when_author_day_or_the_end_of_an_address_agree() {
    let app = TestApp::new().await;
    for (story, title) in [("ferry", "Ferry aground"), ("budget", "Budget passes")] {
        let posts = format!("id,author,date,text\n1,desk,2024-05-10,{title}");
        assert_eq!(app.post_bytes("/tweets", posts).await.ok()["inserted"], 1);
        let articles = format!("id,url,title\n1,https://news.example/{story}/index.html,{title}");
        assert_eq!(app.post_bytes("/articles/batch", articles).await.ok()["inserted"], 1);
    }
}
