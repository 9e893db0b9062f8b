//! Twitter's API v2: pages with their `includes`, and tweets into which twarc has flattened those.

use std::collections::HashMap;

use super::{build, twitter};
use crate::formats::error::Fault;
use crate::formats::json::{Json, Object};
use crate::formats::row::Field;
use crate::records::Tweet;

/// Keys that only a tweet of v2 has. X has renamed those with `tweet` in them.
const OWN_KEYS: &[&str] = &[
    "referenced_tweets",
    "referenced_posts",
    "public_metrics",
    "edit_history_tweet_ids",
    "edit_history_post_ids",
    "note_tweet",
    "note_post",
    "entities",
];

pub fn is_page(object: &Object) -> bool {
    object.get("data").is_nested()
        && (object.has("includes")
            || ["meta.result_count", "data.text"].iter().any(|path| !object.at(path).is_null()))
        && !object.has("text")
}

pub fn is_tweet(object: &Object) -> bool {
    object.has("id") && object.has("text") && OWN_KEYS.iter().any(|key| object.get(key).is_nested())
}

pub fn read_page(page: &Object, emit: &mut dyn FnMut(Result<Tweet, Fault>), edited: &mut Vec<super::Notice>) {
    let includes = page.get("includes").object();
    let users = includes.get("users").objects().filter_map(|user| {
        Some((user.get("id").string()?, (user.get("username"), twitter::is_restricted(&user))))
    });
    let mut known = Includes { users: users.collect(), tweets: HashMap::new() };
    // The second time, an original gets the links of the tweet that it quotes.
    for _ in 0..2 {
        let tweets = includes
            .get("tweets")
            .or(includes.get("posts"))
            .objects()
            .filter_map(|tweet| read(&tweet, &known).and_then(build::finish).ok());
        known.tweets = tweets.map(|tweet| (tweet.id.to_string(), tweet)).collect();
    }
    let data = page.get("data");
    for tweet in data.items().chain(data.is_object().then_some(data)) {
        let tweet = tweet.object();
        emit(read(&tweet, &known));
        edited.extend(twitter::earlier_versions(&tweet));
    }
}

pub fn read_flattened(object: &Object) -> Result<Tweet, Fault> {
    read(object, &Includes::default())
}

/// By their ids: each user's handle and whether it is restricted, and the tweets.
#[derive(Default)]
struct Includes<'a> {
    users: HashMap<String, (Json<'a>, bool)>,
    tweets: HashMap<String, Tweet>,
}

fn read(object: &Object, includes: &Includes) -> Result<Tweet, Fault> {
    let author_id = object.get("author_id").or(object.at("author.id")).string();
    let (author, is_restricted) =
        author_id.as_ref().and_then(|id| includes.users.get(id).copied()).unwrap_or_else(|| {
            (object.at("author.username"), twitter::is_restricted(&object.get("author").object()))
        });
    let note = object.get("note_tweet").or(object.get("note_post")).object();
    let mut tweet = twitter::tweet(
        object.get("id"),
        note.get("text").or(object.get("text")),
        author.or(object.get("username")),
    )?;
    tweet.author_id = author_id;
    tweet.restricted = is_restricted || twitter::is_restricted(object);
    tweet.created_at = build::time(object.get("created_at"))?;
    tweet.language = object.get("lang").string();
    let metrics = object.get("public_metrics").object();
    let reposts = if metrics.has("repost_count") { "repost_count" } else { "retweet_count" };
    tweet.engagement = build::engagement(&metrics, ["like_count", reposts, "reply_count", "quote_count"]);
    twitter::add_entities(&mut tweet, &object.get("entities").object());
    twitter::add_entities(&mut tweet, &note.get("entities").object());

    // A tweet has at most one reference of each of the three types.
    for reference in object.get("referenced_tweets").or(object.get("referenced_posts")).objects().take(3) {
        let flattened = read_flattened(&reference).ok();
        let other = flattened.as_ref().or_else(|| includes.tweets.get(reference.get("id").text()?.as_ref()));
        let id = |field| build::reference(reference.get("id"), field);
        match (reference.get("type").text().as_deref(), other) {
            (Some("retweeted" | "reposted"), Some(original)) => build::repost(&mut tweet, original),
            (Some("retweeted" | "reposted"), None) => tweet.retweet_of = id(Field::RetweetOf)?,
            (Some("quoted"), Some(quoted)) => build::quote(&mut tweet, quoted),
            (Some("quoted"), None) => tweet.quote_of = id(Field::QuoteOf)?,
            (Some("replied_to"), _) => tweet.reply_to = id(Field::ReplyTo)?,
            _ => {}
        }
    }
    Ok(tweet)
}
