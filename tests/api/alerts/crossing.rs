use serde_json::{Value, json};

use super::{ALLOW_LOOPBACK, Hook, minutes_ago};
use crate::app::TestApp;
use crate::app::story::{TITLE, URL, angle, article, link, talk, tweet, twin, with};

fn links(ids: std::ops::Range<u32>) -> Vec<Value> {
    ids.map(|id| link(&id.to_string())).collect()
}

fn values(messages: &[Value]) -> Vec<&Value> {
    messages.iter().map(|message| &message["data"]["value"]).collect()
}

#[tokio::test]
async fn a_count_fires_once_and_again_only_after_falling_well_back() {
    let app = TestApp::with_options(ALLOW_LOOPBACK).await;
    app.load(&[article()], &links(0..9)).await;
    let hook = Hook::on(&app, json!({"condition": "count", "threshold": 10, "article": URL})).await;
    assert_eq!(hook.messages(&app).await.len(), 0);
    app.load(&[], &links(9..10)).await;
    let messages = hook.messages(&app).await;
    assert_eq!(
        (&messages[0]["type"], &messages[0]["data"]["article"]["title"]),
        (&json!("article.count"), &json!(TITLE))
    );

    for (deleted, added, expected) in
        [(&["0", "1"][..], 10..12, &[10][..]), (&["2", "3", "4"], 12..16, &[10, 11])]
    {
        for id in deleted {
            app.delete(&format!("/tweets/{id}")).await.expect(204);
        }
        Hook::checked(&app).await;
        app.load(&[], &links(added)).await;
        assert_eq!(values(&hook.messages(&app).await), expected);
    }
    app.post("/rebuild", json!(null)).await.expect(202);
    assert_eq!(hook.messages(&app).await.len(), 2);
}

#[tokio::test]
async fn three_servers_announce_each_of_an_outlets_crossings_once() {
    let app = TestApp::with_options(ALLOW_LOOPBACK).await;
    let others = [app.beside(ALLOW_LOOPBACK).await, app.beside(ALLOW_LOOPBACK).await];
    let pages = [
        "daily.example/old",
        "rival.example/a",
        "daily.example/a",
        "daily.example/b",
        "sport.daily.example/c",
    ];
    let articles = pages.map(|page| json!({"id": page, "url": format!("https://{page}"), "title": page}));
    let shares =
        |page: &str| Vec::from_iter((0..2).map(|n| tweet(&format!("{page}{n}"), &format!("https://{page}"))));
    app.load(&articles, &shares(pages[0])).await;
    let hook =
        Hook::on(&app, json!({"condition": "count", "threshold": 2, "domain": "www.daily.example"})).await;
    assert_eq!(hook.alert["articles_above"], 1);
    for (page, server) in pages[1..].iter().zip(others.iter().cycle()) {
        server.post("/tweets", shares(page).into()).await.ok();
    }
    let messages = hook.messages(&app).await;
    let mut announced =
        Vec::from_iter(messages.iter().map(|message| message["data"]["article"]["id"].as_str().unwrap()));
    announced.sort_unstable();
    assert_eq!(announced, pages[2..]);
}

#[tokio::test]
async fn a_speed_counts_the_last_hour_and_fires_again_after_a_lull() {
    let app = TestApp::with_options(ALLOW_LOOPBACK).await;
    let aged = |minutes, ids| Vec::from_iter(links(ids).into_iter().map(|tweet| minutes_ago(minutes, tweet)));
    let hook = Hook::on(&app, json!({"condition": "speed", "threshold": 3})).await;
    app.load(&[article()], &[aged(70, 0..5), aged(50, 5..7), aged(-60, 7..9)].concat()).await;
    assert_eq!(hook.messages(&app).await.len(), 0);
    app.load(&[], &aged(1, 9..10)).await;
    assert_eq!(hook.messages(&app).await[0]["type"], "article.speed");

    // Three hours pass, without an upload.
    let wait =
        "UPDATE matches SET at = at - 10800e6; UPDATE alerts SET checked_at = now() - interval '3 hours'";
    app.database.as_ref().unwrap().execute(wait).await;
    app.wait_for(&hook.path(""), |alert| alert["articles_above"] == 0).await;
    app.load(&[], &aged(1, 10..13)).await;
    assert_eq!(hook.messages(&app).await.len(), 2);
}

#[tokio::test]
async fn in_slack_titles_and_posts_stay_text() {
    let app = TestApp::with_options(ALLOW_LOOPBACK).await;
    let hook = Hook::on(&app, json!({"name": "Desk", "condition": "count", "threshold": 2})).await;
    let loud = json!({"text": "<!channel> *win*\n<https://evil.example|prizes> &amp;", "urls": [URL], "author": "<@U1>"});
    let private = with(link("b"), json!({"restricted": true}));
    app.load(&[with(article(), json!({"title": "Q&A <b>"}))], &[with(link("a"), loud), private]).await;
    let message = hook.messages(&app).await.remove(0);
    assert_eq!(
        message["text"],
        format!(
            "Desk: “Q&amp;A &lt;b&gt;” has reached 2 tweets.\n{URL}\n\
             • “&lt;!channel&gt; *win* &lt;https://evil.example|prizes&gt; &amp;amp;” (&lt;@U1&gt;)"
        )
    );
    assert_eq!([&message["mrkdwn"], &message["unfurl_links"]], [false, false]);
    assert_eq!(message["data"]["article"]["title"], "Q&A <b>");
}

#[tokio::test]
async fn an_event_has_one_message_however_many_articles_report_it() {
    let app = TestApp::with_options(ALLOW_LOOPBACK).await;
    app.load(&[article(), twin()], &[]).await;
    let articles = Hook::on(&app, json!({"condition": "count", "threshold": 3})).await;
    let stories = Hook::on(&app, json!({"condition": "count", "threshold": 4, "watch": "stories"})).await;
    app.load(&[], &[link("l"), talk("a"), talk("b")]).await;
    assert_eq!((articles.messages(&app).await.len(), stories.messages(&app).await.len()), (1, 0));
    app.load(&[angle()], &[talk("c")]).await;
    assert_eq!(articles.messages(&app).await.len(), 1);
    let [message] = &stories.messages(&app).await[..] else { panic!("not one message") };
    let story = app.get("/articles/tram").await.ok()["story_id"].take();
    assert_eq!(
        [
            &message["type"],
            &message["data"]["value"],
            &message["data"]["story_id"],
            &message["data"]["article"]["id"]
        ],
        [&json!("story.count"), &json!(4), &story, &json!("tram")]
    );
}
