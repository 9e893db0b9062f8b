use serde_json::{Value, json};

use super::*;

pub const LINK: &str = "https://news.example/ferry";

/// Compares the fields that `expected` has, and checks that the post reads back as it is served.
#[track_caller]
pub fn assert_reads(file: impl ToString, expected: Value) {
    let post = tweet(file);
    let served = serde_json::to_value(&post).unwrap();
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&served[field], value, "{field}");
    }
    assert_eq!(tweet(served), post);
}

fn v1_original() -> Value {
    json!({"id_str": "1", "text": "Ferry agr… https://t.co/s", "truncated": true, "user": {"screen_name": "paper"},
           "entities": {"urls": [{"expanded_url": "https://twitter.com/i/web/status/1"}]},
           "extended_tweet": {"full_text": "Ferry aground &amp; all safe &amp;lt;3", "entities": {
               "hashtags": [{"text": "ferry"}], "urls": [{"expanded_url": "https://bit.ly/f", "unwound": {"url": LINK}}]}}})
}

#[test]
fn v1_retweet_gets_the_whole_text_and_links_of_its_original() {
    let retweet = json!({"id": 2, "id_str": "2", "text": "RT @paper: Ferry agr…", "created_at": "Mon Mar 25 21:05:00 +0000 2024",
        "user": {"id_str": "9", "screen_name": "ayse"}, "retweet_count": 4, "lang": "en", "retweeted_status": v1_original()});
    assert_reads(
        json!({"statuses": [retweet], "search_metadata": {}}),
        json!({"id": "2", "text": "RT @paper: Ferry aground & all safe &lt;3", "author": "ayse", "author_id": "9",
               "created_at": "2024-03-25T21:05:00Z", "urls": ["https://bit.ly/f", LINK], "retweet_of": "1", "hashtags": ["ferry"],
               "platform": "twitter", "permalink": "https://x.com/ayse/status/2", "engagement": {"reposts": 4}, "truncated": null}),
    );
}

#[test]
fn v1_quote_keeps_its_own_text() {
    let quote = json!({"id_str": "3", "text": "Again?", "user": {}, "quoted_status": v1_original()});
    assert_reads(quote, json!({"text": "Again?", "quote_of": "1", "urls": ["https://bit.ly/f", LINK]}));
}

#[test]
fn text_without_its_rest_is_marked_as_cut() {
    let mut cut = v1_original();
    cut["extended_tweet"] = Value::Null;
    assert_reads(cut, json!({"truncated": true, "urls": []}));
    assert_reads(json!({"id": "2", "text": "RT @paper: Ferry agr…"}), json!({"truncated": true}));
}

#[test]
fn account_archive_writes_numbers_as_strings() {
    let post = json!({"tweet": {"id_str": "4", "full_text": "@mert yes", "favorite_count": "3", "in_reply_to_status_id_str": "3",
                                "entities": {"user_mentions": [{"screen_name": "mert"}]}}});
    assert_reads(
        format!("window.YTD.tweets.part0 = [ {post:#} ]"),
        json!({"id": "4", "reply_to": "3", "mentions": ["mert"], "engagement": {"likes": 3}}),
    );
}

#[test]
fn v2_page_and_its_flattened_form_agree() {
    let original = json!({"type": "retweeted", "id": "1", "text": "Ferry…", "note_tweet": {"text": "Ferry aground", "entities": {
        "urls": [{"expanded_url": LINK}, {"expanded_url": "https://x.com/paper/status/1/photo/1", "media_key": "3_1"}]}}});
    let retweet = json!({"id": "2", "author_id": "9", "text": "RT @paper: Fer…", "public_metrics": {"like_count": 0},
                         "referenced_tweets": [{"type": "retweeted", "id": "1"}]});
    let user = json!({"id": "9", "username": "ayse"});
    let mut flat = retweet.clone();
    (flat["author"], flat["referenced_tweets"]) = (user.clone(), json!([original]));
    let page = json!({"data": [retweet], "includes": {"users": [user], "tweets": [original]}});
    for file in [format!("{page}\n{}", json!({"meta": {"result_count": 0}})), flat.to_string()] {
        assert_reads(
            file,
            json!({"author": "ayse", "text": "RT @paper: Ferry aground", "retweet_of": "1", "urls": [LINK], "truncated": null}),
        );
    }
}

#[test]
fn zeeschuimer_has_notes_and_tweets_of_limited_visibility() {
    let quoted = json!({"rest_id": "1", "legacy": {"id_str": "1", "full_text": "a", "entities": {"urls": [{"expanded_url": LINK}]}}});
    let item = json!({"id": 1, "source_platform": "twitter.com", "data": {"rest_id": "5", "legacy": {"id_str": "5", "full_text": "Long…"},
        "core": {"user_results": {"result": {"rest_id": "9", "core": {"screen_name": "ayse"}}}},
        "note_tweet": {"note_tweet_results": {"result": {"text": "Long and whole"}}},
        "quoted_status_result": {"result": {"tweet": quoted}}}});
    assert_reads(
        item,
        json!({"id": "5", "text": "Long and whole", "author": "ayse", "quote_of": "1", "urls": [LINK]}),
    );
}

#[test]
fn snscrape_is_read_in_both_its_versions() {
    let old = json!({"id": 6, "content": "a &gt; b", "renderedContent": "", "user": {"username": "ayse"}, "outlinks": [LINK]});
    let new =
        json!({"id": 6, "rawContent": "a &gt; b", "user": {"username": "ayse"}, "links": [{"url": LINK}]});
    for file in [old, new] {
        assert_reads(file, json!({"id": "6", "text": "a > b", "author": "ayse", "urls": [LINK]}));
    }
}

#[test]
fn bluesky_links_come_from_facets_cards_and_the_quoted_post() {
    let (own, other) = ("at://did:plc:a/app.bsky.feed.post/1", "at://did:plc:b/app.bsky.feed.post/2");
    let view = json!({"uri": own, "author": {"handle": "ayse.example"}, "likeCount": 2,
        "record": {"text": "Ç @mert.example news.example/fe...", "createdAt": "2024-03-25T21:05:00Z", "langs": ["tr"],
            "facets": [{"index": {"byteStart": 3, "byteEnd": 16}, "features": [{"did": "did:plc:m"}]}, {"features": [{"uri": LINK}]}],
            "embed": {"media": {"external": {"uri": "https://card.example"}}, "record": {"record": {"uri": other}}}},
        "embed": {"record": {"record": {"uri": other, "value": {"embed": {"external": {"uri": "https://quoted.example"}}}}}}});
    assert_reads(
        json!({"feed": [{"post": view}], "cursor": "c"}),
        json!({"id": own, "author": "ayse.example", "author_id": "did:plc:a", "mentions": ["mert.example"], "quote_of": other,
               "urls": [LINK, "https://card.example", "https://quoted.example"], "language": "tr", "engagement": {"likes": 2}}),
    );
}

#[test]
fn jetstream_gives_reposts_and_passes_over_likes() {
    let original = "at://did:plc:b/app.bsky.feed.post/2";
    let event = |collection| {
        json!({"did": "did:plc:a", "time_us": 1, "kind": "commit",
        "commit": {"collection": collection, "rkey": "7", "record": {"subject": {"uri": original}}}})
    };
    assert_reads(
        format!("{}\n{}", event("app.bsky.feed.like"), event("app.bsky.feed.repost")),
        json!({"id": "at://did:plc:a/app.bsky.feed.repost/7", "retweet_of": original, "text": ""}),
    );
}

#[test]
fn mastodon_html_is_decoded_once() {
    let status = json!({"id": "1", "uri": "https://m.example/s/1", "account": {"acct": "paper@m.example"}, "tags": [{"name": "ferry"}],
        "content": format!("<p>It&#39;s &amp;lt;<br>ashore <a class=\"mention hashtag\" href=\"https://m.example/tags/ferry\">#<span>ferry</span></a></p>\
                            <p><a href=\"{LINK}?a=1&amp;b=2\"><span>https://</span><span>news.example/ferry</span></a></p>")});
    let text = "It's &lt;\nashore #ferry\n\nhttps://news.example/ferry";
    assert_reads(
        &status,
        json!({"id": "https://m.example/s/1", "text": text, "urls": [format!("{LINK}?a=1&b=2")], "hashtags": ["ferry"]}),
    );
    let boost = json!({"uri": "https://n.example/s/2/activity", "content": "", "account": {"acct": "ayse"}, "reblog": status});
    assert_reads(
        boost,
        json!({"retweet_of": "https://m.example/s/1", "text": format!("RT @paper@m.example: {text}")}),
    );
}

#[test]
fn picture_is_not_a_short_link_of_unknown_end() {
    let picture = "https://twitter.com/ayse/status/1/photo/1";
    for entities in [
        json!({"media": [{"expanded_url": picture}]}),
        json!({"urls": [{"expanded_url": picture, "media_key": "3_1"}]}),
    ] {
        let post = tweet(json!({"id_str": "1", "text": "Look https://t.co/abc", "entities": entities}));
        assert_eq!(post.urls, [picture]);
        assert_eq!(crate::links::of_tweet(&post), []);
    }
}
