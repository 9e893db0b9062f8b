//! The files of other tools, and of the platforms that are only uploaded.

use serde_json::{Value, json};

use super::platforms::{LINK, assert_reads};
use super::*;
use crate::links;
use crate::records::TweetId;

/// Made at 21:05:30 UTC on 25 March 2024.
const ID: u64 = (1_711_400_730_000 - 1_288_834_974_657) << 22 | 1234;

fn links_of(post: &Tweet) -> Vec<String> {
    links::of_tweet(post).iter().map(ToString::to_string).collect()
}

#[test]
fn each_tools_table_keeps_its_parents() {
    for (column, field) in
        [("quote_id", "quote_of"), ("quote_tweet_id", "quote_of"), ("to_tweetid", "reply_to")]
    {
        assert_reads(format!("id,text,{column}\n2,Fog,1"), json!({field: "1"}));
    }
    let header = "tweet_id,text,sourcetweet_type,sourcetweet_id,sourcetweet_text";
    assert_reads(
        format!("{header}\n2,RT @paper: Ferry agr…,retweeted,1,Ferry aground &amp; safe"),
        json!({"retweet_of": "1", "text": "RT @paper: Ferry aground & safe", "truncated": null}),
    );
    assert_reads(
        format!("{header}\n2,Again?,quoted,1,Ferry"),
        json!({"quote_of": "1", "retweet_of": null, "text": "Again?"}),
    );
    assert_reads(
        "status_id,user_id,text,reply_to_status_id,urls_t.co,url\nx2,x9,Fog,x1,,https://t.co/home",
        json!({"id": "2", "author_id": "9", "reply_to": "1", "urls": []}),
    );
    assert_eq!(tweet("id,text\nx2,Fog").id.as_str(), "x2");
}

#[test]
fn a_local_time_without_seconds_is_corrected_by_the_id() {
    assert_eq!(
        tweet(format!("id;date;text\n{ID};2024-03-26 00:05;Fog")).created_at,
        at("2024-03-25T21:05:00Z")
    );
    assert_eq!(
        tweet(format!("id;date;text\n{ID};2024-03-26 00:07;Fog")).created_at,
        at("2024-03-26T00:07:00Z")
    );
}

#[test]
fn the_vendors_tables_tell_a_posts_page_from_its_link_and_news_from_posts() {
    let page = "https://www.facebook.com/1/posts/2";
    assert_reads(
        format!(
            "Post Created,Total Interactions,URL,Message,Link\n2024-03-25 17:05:00 EDT,3,{page},Fog,{LINK}"
        ),
        json!({"platform": "facebook", "permalink": page, "urls": [LINK], "created_at": "2024-03-25T21:05:00Z"}),
    );
    let reading = read(format!(
        "Headline\tURL\tHit Sentence\tEngagement\tAVE\n\thttps://twitter.com/ayse/statuses/2\tFog\t\t\nFerry aground\t{LINK}\tIn fog\t4\t9"
    ));
    assert_eq!((reading.ids(), reading.faults()), (vec!["2"], vec![(3, "wrong_kind")]));
    let cell = format!("\"[TextLink(text='news…', url='{LINK}', tcourl='https://t.co/a')]\"");
    assert_eq!(tweet(format!("id,text,links\n2,Fog,{cell}")).urls, [LINK]);
}

#[test]
fn apify_and_the_new_names_of_x() {
    let apify = |id: &str, more: Value| {
        let own = json!({"id": id, "twitterUrl": "u", "text": "Fog", "createdAt": "Mon Mar 25 21:05:00 +0000 2024", "author": {"userName": "ayse"}});
        Value::from_iter([own, more].iter().flat_map(|part| part.as_object().unwrap().clone()))
    };
    let quoted = apify("1", json!({"entities": {"urls": [{"expanded_url": LINK}]}}));
    assert_reads(
        apify("2", json!({"quote": quoted})),
        json!({"author": "ayse", "quote_of": "1", "urls": [LINK], "created_at": "2024-03-25T21:05:00Z"}),
    );
    let repost = json!({"id": "2", "text": "RT @paper: F…", "referenced_posts": [{"type": "retweeted", "id": "1"}], "public_metrics": {"repost_count": 4}});
    assert_reads(
        json!({"data": [repost], "includes": {"posts": [{"id": "1", "text": "F…", "note_post": {"text": "Ferry"}}]}}),
        json!({"text": "RT @paper: Ferry", "retweet_of": "1", "engagement": {"reposts": 4}}),
    );
}

#[test]
fn a_reddit_comment_names_its_submission_also_in_a_dump_with_a_long_window() {
    let submission = json!({"id": "a", "subreddit": "town", "created_utc": 1_711_400_700, "author": "[deleted]", "title": "Fog &amp; ferries", "selftext": "[removed]", "url": LINK});
    assert_reads(
        &submission,
        json!({"id": "reddit:t3_a", "text": "Fog & ferries", "author": null, "urls": [LINK], "created_at": "2024-03-25T21:05:00Z"}),
    );
    let comment = json!({"id": "a", "subreddit": "town", "created_utc": "1711400700", "author": "ayse", "body": format!("[Here]({LINK})."), "parent_id": "t3_a"});
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(28).unwrap();
    std::io::Write::write_all(&mut encoder, format!("{submission}\n{comment}").as_bytes()).unwrap();
    let dump = encoder.finish().unwrap();
    let [submission, comment] = tweets(&dump).try_into().unwrap();
    assert_eq!((links_of(&comment), comment.reply_to), (vec![LINK.to_owned()], Some(submission.id)));
    assert!(read(&dump[..dump.len() - 9]).failure().contains("cut short"));
}

#[test]
fn a_telegram_chat_gives_its_messages_and_hides_a_private_ones() {
    let message = |id: u32, text: Value| json!({"id": id, "type": "message", "date_unixtime": "1711400700", "from": "Harbour", "from_id": "channel7", "reply_to_message_id": id - 1, "text": text});
    let linking = json!(["See ", {"type": "text_link", "text": "this", "href": LINK}]);
    let messages = json!([{"id": 1, "type": "service", "date_unixtime": "1"}, message(2, json!("Fog")), message(3, linking)]);
    for (kind, is_restricted) in [("public_channel", false), ("private_group", true)] {
        let [first, second] =
            tweets(json!({"type": kind, "id": 7, "messages": messages}).to_string()).try_into().unwrap();
        assert_eq!(
            (first.reply_to, first.created_at, first.restricted),
            (None, at("2024-03-25T21:05:00Z"), is_restricted)
        );
        assert_eq!(
            (second.text.as_str(), &second.urls[0], second.reply_to),
            ("See this", &LINK.to_owned(), Some(first.id))
        );
    }
}

#[test]
fn threads_give_each_post_once() {
    let comment = |id: &str, parent: Option<&str>| json!({"kind": "youtube#comment", "id": id, "snippet": {"textDisplay": "It&#39;s fog", "parentId": parent}});
    let thread = json!({"kind": "youtube#commentThread", "snippet": {"topLevelComment": comment("a", None)}, "replies": {"comments": [comment("a.b", Some("a"))]}});
    let [top, reply] =
        tweets(json!({"kind": "youtube#commentThreadListResponse", "items": [thread]}).to_string())
            .try_into()
            .unwrap();
    assert_eq!((top.text.as_str(), reply.reply_to), ("It's fog", Some(top.id)));

    let texts = |file: Value| Vec::from_iter(tweets(file.to_string()).into_iter().map(|post| post.text));
    let view = |key: &str| json!({"uri": format!("at://did:plc:a/app.bsky.feed.post/{key}"), "record": {"text": key}});
    let replies = json!([{"post": view("c"), "replies": [{"post": view("d")}]}, {"uri": "at://gone", "notFound": true}]);
    assert_eq!(
        texts(json!({"thread": {"post": view("b"), "parent": {"post": view("a")}, "replies": replies}})),
        ["a", "b", "c", "d"]
    );
    let status =
        |key: &str| json!({"uri": format!("https://social.example/{key}"), "content": key, "account": {}});
    assert_eq!(texts(json!({"ancestors": [status("a")], "descendants": [status("b")]})), ["a", "b"]);
}

#[test]
fn an_outbox_of_any_size_gives_posts_and_boosts() {
    let (actor, public) =
        ("https://social.example/users/ayse", ["https://www.w3.org/ns/activitystreams#Public"]);
    let note = json!({"id": format!("{actor}/statuses/1"), "content": format!("<p>Fog <a href=\"{LINK}\">here</a></p>"), "padding": "x".repeat(1 << 20)});
    let create = json!({"type": "Create", "actor": actor, "to": public, "object": note});
    let boost = json!({"id": format!("{actor}/statuses/2/activity"), "type": "Announce", "actor": actor, "cc": public, "object": note["id"]});
    for copies in [1, 9] {
        let posts = tweets(format!(
            r#"{{"@context": ["a"], "orderedItems": [{}{boost}]}}"#,
            format!("{create},").repeat(copies)
        ));
        assert_eq!(
            (posts[0].author.as_deref(), links_of(&posts[0]), posts[0].restricted),
            (Some("ayse"), vec![LINK.to_owned()], false)
        );
        assert_eq!((posts[copies].retweet_of.as_ref(), posts[copies].restricted), (Some(&posts[0].id), true));
    }
}

#[test]
fn shortened_text_and_pictures_are_no_links_and_unspaced_text_ends_one() {
    let links = |text: &str, urls: &[&str]| links_of(&tweet(json!({"text": text, "urls": urls})));
    assert_eq!(links("Fog news.example/fer... pic.twitter.com/a1", &[LINK]), [LINK]);
    assert_eq!(links(&format!("Well {LINK}..."), &[]), [LINK]);
    assert_eq!(links(&format!("{LINK}を読んだ"), &[]), [LINK]);
    assert_eq!(
        links("https://news.example/東京", &[]),
        [links::CanonicalUrl::parse("https://news.example/東京").unwrap().to_string()]
    );
}

#[test]
fn the_report_names_the_format_and_what_was_not_read() {
    let Recognised { formats, unused_columns, .. } =
        read("Views\ttext\tdescription\tid\n9\tFog\tSailor\t1").recognised;
    assert_eq!((formats, unused_columns), (vec!["TSV"], vec!["Views".to_owned(), "description".into()]));
    assert_eq!(read(r#"{"items": [{"text": "Fog", "mood": 1}]}"#).recognised.unused_columns, ["mood"]);
}

#[test]
fn a_version_of_an_edited_tweet_names_only_those_before_it() {
    let [first, second, third] = [ID, ID + 1, ID + 2].map(|id| id.to_string());
    let history = [&first, &second, &third];
    let tweet = json!({"id": second, "text": "Fog", "edit_history_tweet_ids": history});
    let archived = json!({"tweet": {"id_str": second, "full_text": "Fog", "entities": {}, "edit_info": {"initial": {"editTweetIds": history}}}});
    let table = format!("id,text,edit_history_tweet_ids\n{second},Fog,\"['{first}', '{second}']\"");
    for file in [tweet.to_string(), json!({"data": tweet}).to_string(), archived.to_string(), table] {
        assert_eq!(
            read(&file).notices,
            [Notice::Edited {
                earlier: TweetId::new(&first).unwrap(),
                later: TweetId::new(&second).unwrap()
            }],
            "{file}"
        );
    }
}

#[test]
fn a_flat_tweet_is_unescaped_and_other_text_is_not() {
    let text = |record: serde_json::Value| tweet(record).text;
    assert_eq!(text(json!({"id": ID.to_string(), "text": "Fog &amp; rain &gt; sun"})), "Fog & rain > sun");
    assert_eq!(text(json!({"id": "1", "text": "Write &amp; in HTML"})), "Write &amp; in HTML");
    assert_eq!(text(json!({"id": ID.to_string(), "platform": "mastodon", "text": "&amp;"})), "&amp;");
}

#[test]
fn a_long_text_completes_only_the_tweet_that_starts_it() {
    let start = "The ferry ran aground off Kestrel Point on Monday, and";
    let note = json!({"noteTweet": {"noteTweetId": "5", "createdAt": "2024-03-25T21:05:30Z", "core": {"text": format!("{start} all are safe")}}});
    let [long] = read(note.to_string()).long_texts.try_into().unwrap();
    let whole = |cut: &str| long.complete(&tweet(json!({"id": "1", "text": cut}))).map(|whole| whole.text);
    assert_eq!(whole(&format!("@ada {start}… https://t.co/x")), Some(format!("@ada {start} all are safe")));
    assert_eq!((whole("The ferry"), whole("Another tweet of that second…")), (None, None));
}
