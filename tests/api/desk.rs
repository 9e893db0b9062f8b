//! What a desk asks: search, engagement, drafts, stories, spread, outlook and spot checks.

use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{TITLE, URL, article, chat, link, on, retweet, talk, tweet, twin, with};

#[tokio::test]
async fn posts_are_found_by_words_address_author_and_platform_a_page_at_a_time() {
    let app = TestApp::new().await;
    let soup = |id, day, fields| on(day, with(tweet(id, "Lovely soups for lunch today"), fields));
    let tweets = [
        soup("1", 10, json!({"author": "Ada", "likes": 9})),
        soup("2", 12, json!({"author": "ben", "platform": "mastodon"})),
        soup("3", 12, json!({"author": "ada", "likes": 2})),
        json!({"id": "4", "text": "Soup is what I have for lunch"}),
        json!({"id": "5", "text": format!("Çorba çok güzel olmuş {URL}"), "language": "tr"}),
    ];
    app.load(&[], &tweets).await;
    for (query, ids) in [
        ("q=lunch+SOUP", &["mastodon:2", "3", "1", "4"][..]),
        ("q=soup&sort=oldest", &["4", "1", "3", "mastodon:2"]),
        ("q=soup&sort=engagement&platform=unknown", &["1", "3", "4"]),
        ("author=@ADA&from=2025-03-11", &["3"]),
        ("platform=mastodon", &["mastodon:2"]),
        ("language=tr", &["5"]),
        ("q=daily.example/city/tram-derails", &["5"]),
        ("q=soup+tram", &[]),
    ] {
        assert_eq!(app.column(&format!("/tweets?limit=1&{query}"), "id").await, ids, "{query}");
    }
    for words in ["the", "soup+-lunch", "soup+OR+tram"] {
        app.get(&format!("/tweets?q={words}")).await.problem(400, "invalid_parameter");
    }
    app.get("/tweets?language=xx").await.problem(400, "invalid_parameter");
}

#[tokio::test]
async fn engagement_is_summed_without_retweets_and_follows_later_uploads() {
    let app = TestApp::new().await;
    let other = json!({"id": "fair", "url": "https://daily.example/fair", "title": "The mayor’s fair", "section": "İş Dünyası", "byline": "Ada Reed, Ben Oak"});
    let liked = |tweet, likes| with(tweet, json!({"likes": likes, "reposts": 1}));
    let fair = with(tweet("4", "https://daily.example/fair"), json!({"platform": "twitter"}));
    app.load(
        &[article(), other],
        &[liked(link("1"), 3), liked(talk("2"), 4), liked(retweet("3", "1"), 3), liked(fair.clone(), 5)],
    )
    .await;
    assert_eq!(
        app.get("/articles/tram/popularity").await.ok()["engagement"],
        json!({"likes": 7, "reposts": 2, "replies": 0, "quotes": 0})
    );
    assert_eq!(app.column("/articles/tram/tweets?sort=engagement&limit=1", "id").await, ["2", "1", "3"]);
    assert_eq!(app.column("/popularity?sort=engagement", "engagement").await, [9, 6]);

    app.load(&[], &[liked(fair, 20)]).await;
    app.delete("/tweets/2").await.expect(204);
    app.settle().await;
    for period in ["", "&from=2025-03-01&language=en"] {
        assert_eq!(
            app.column(&format!("/popularity?sort=engagement{period}"), "engagement").await[..1],
            [21]
        );
    }
    assert_eq!(app.column("/popularity?sort=engagement", "engagement").await, [21, 4]);
    assert_eq!(app.column("/popularity?platform=x&sparklines=true", "total").await, [1, 0]);
    assert!(app.items("/articles?byline=en+oak").await.is_empty());
    for filter in ["section=iş+dünyası", "byline=ben+oak", "q=mayor's", "q=http://www.daily.example/fair/"]
    {
        assert_eq!(app.column(&format!("/popularity?{filter}"), "article").await, ["fair"], "{filter}");
    }
}

#[tokio::test]
async fn a_draft_is_scored_and_a_text_finds_its_article() {
    let app = TestApp::new().await;
    let texts = [talk("")["text"].clone(), "Soup for lunch".into()];
    let scores = app.post("/score", json!({"article": {"title": TITLE}, "texts": texts})).await.ok();
    assert_eq!([&scores["scores"][0]["relevant"], &scores["scores"][1]["relevant"]], [true, false]);
    assert_eq!(app.get("/status").await.ok()["articles"], 0);
    assert!(
        app.post("/score", json!({"article": {"titel": "x"}, "texts": []}))
            .await
            .problem(400, "invalid_field")
            .contains("titel")
    );

    app.load(
        &[
            article(),
            json!({"url": "https://daily.example/fair", "title": "Spring fair opens by the viaduct"}),
        ],
        &[],
    )
    .await;
    assert_eq!(app.items(&format!("/which?text={URL}")).await[0]["relevant"], true);
    let about = app.items(&format!("/which?text={}", texts[0].as_str().unwrap())).await;
    assert_eq!((&about[0]["id"], &about[0]["relevant"]), (&json!("tram"), &json!(true)));
    assert!(about[1..].iter().all(|other| other["relevant"] == false));
}

#[tokio::test]
async fn a_story_names_its_lead_and_an_article_its_spread() {
    let app = TestApp::new().await;
    let by = |author: &str, tweet| with(tweet, json!({"author": author}));
    let reply = |id, author| by(author, with(chat(id), json!({"reply_to": "1"})));
    let fair = json!({"id": "fair", "url": "https://daily.example/fair", "title": "Spring fair opens"});
    let tweets = [
        by("ada", link("1")),
        by("ben", retweet("2", "1")),
        reply("3", "cem"),
        reply("4", "ada"),
        talk("5"),
        tweet("6", "daily.example/fair"),
    ];
    app.load(&[article(), twin(), fair], &tweets).await;
    let stories = app.items("/stories?sort=total&limit=1").await;
    assert_eq!(
        [&stories[0]["lead"], &stories[1]["lead"], &stories[1]["angle"]],
        [&json!("tram"), &json!("fair"), &Value::Null]
    );
    assert_eq!((&stories[0]["members"][0]["linked"], stories.len()), (&json!(2), 2));

    let spread = app.get("/articles/tram/spread").await.ok();
    assert_eq!(
        (&spread["posts"][0]["tweet"]["id"], &spread["accounts"][0]["author"]),
        (&json!("1"), &json!("ada"))
    );
    assert_eq!([&spread["posts"][0]["reposts"], &spread["posts"][0]["replies"]], [1, 1]);
    app.load(
        &[],
        &["8", "9"].map(|id| json!({"id": id, "retweet_of": "0", "text": "RT @paper: daily.example/fair"})),
    )
    .await;
    let unseen = &app.get("/articles/fair/spread").await.ok()["accounts"][0];
    assert_eq!((&unseen["author"], &unseen["reposts"]), (&json!("paper"), &json!(2)));
    let folded = app.items("/articles/tram/tweets?kind=linked&fold=true").await;
    assert_eq!((folded.len(), &folded[0]["retweets"]), (1, &json!(1)));
    let steps = app.column("/articles/tram/timeline", "linked").await;
    assert_eq!(steps.iter().filter_map(Value::as_i64).sum::<i64>(), 2);
}

#[tokio::test]
async fn an_outlook_rests_only_on_what_was_known() {
    let app = TestApp::new().await;
    let time = |hours: i64| {
        "2025-01-01T00:00:00Z".parse::<newsecho_core::records::Time>().unwrap()
            + chrono::TimeDelta::hours(hours)
    };
    let url = |day| format!("https://daily.example/{day}");
    let articles = Vec::from_iter(
        (0..35).map(|day| json!({"id": day, "url": url(day), "published_at": time(24 * day)})),
    );
    let linking = |day| {
        [0, 1, 5, 6, 7].map(|hour| json!({"id": format!("{day}-{hour}"), "text": url(day), "created_at": time(24 * day + hour)}))
    };
    app.post("/articles/batch?fetch=false", articles.into()).await.ok();
    app.load(&[], &Vec::from_iter((0..35).flat_map(linking))).await;
    let outlook = async |day: i64| {
        app.get(&format!("/articles/{day}/outlook?at={}", time(24 * day + 2).format("%FT%TZ"))).await.ok()
    };
    assert_eq!(outlook(3).await, json!({"age_hours": 2.0, "posts": 2, "usual": null, "forecast": null}));
    let (early, late) = (outlook(10).await, outlook(34).await);
    assert_eq!((&early["usual"]["posts"], &early["forecast"]), (&json!(2), &Value::Null));
    assert_eq!(late["forecast"], json!({"posts": 5, "low": 5, "high": 5, "articles": 30}));
}

#[tokio::test]
async fn a_spot_check_has_no_hand_picked_tweet_and_ends_with_the_count_that_it_measured() {
    let app = TestApp::new().await;
    app.load(&[article()], &Vec::from_iter((1..=8).map(|id| talk(&id.to_string())))).await;
    let precision = async || app.get("/articles/tram/popularity").await.ok()["precision"].clone();
    let draw = async || {
        app.settle().await;
        app.post("/articles/tram/review", json!({"strategy": "random"})).await.ok()["items"]
            .as_array()
            .unwrap()
            .clone()
    };
    let label = async |id: &Value, relevant| {
        app.put(&format!("/articles/tram/labels/{}", id.as_str().unwrap()), json!({"relevant": relevant}))
            .await
            .ok()
    };
    label(&json!("1"), true).await;
    let sample = draw().await;
    assert_eq!((sample.len(), precision().await), (7, Value::Null));
    label(&sample[0]["id"], true).await;
    let effect = label(&sample[1]["id"], false).await;
    assert_eq!((&effect["removed"], &precision().await["estimate"]), (&json!(1), &json!(0.5)));

    app.post("/articles/tram/matchers", json!({"method": "similarity", "activate": false})).await.expect(201);
    assert_eq!(precision().await["labelled"], 2);
    app.post("/articles/tram/matchers/m1/activate", Value::Null).await.ok();
    assert_eq!(precision().await, Value::Null);
    draw().await;
    assert_eq!(precision().await, Value::Null);
}
