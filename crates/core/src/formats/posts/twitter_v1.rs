//! Twitter's API v1.1, whose tweet is also that of the account archive.

use super::{build, twitter};
use crate::formats::error::Fault;
use crate::formats::json::{Json, Object};
use crate::formats::row::Field;
use crate::records::Tweet;

pub fn is_tweet(object: &Object) -> bool {
    (object.has("text") || object.has("full_text"))
        && (["retweeted_status", "extended_tweet"].iter().any(|key| object.has(key))
            || (object.has("id_str")
                && (object.get("entities").is_object() || object.get("user").is_object()))
            || (object.has("id")
                && ["user.screen_name", "entities.user_mentions"]
                    .iter()
                    .any(|path| !object.at(path).is_null())))
}

pub fn read(object: &Object) -> Result<Tweet, Fault> {
    let user = object.get("user").object();
    let mut tweet = own_fields(object, user.get("screen_name"))?;
    tweet.author_id = user.get("id_str").or(user.get("id")).string();
    tweet.restricted |= twitter::is_restricted(&user);
    let embedded = |key| object.get(key).is_object().then(|| read(&object.get(key).object()).ok()).flatten();
    if let Some(quoted) = embedded("quoted_status") {
        build::quote(&mut tweet, &quoted);
    }
    if let Some(original) = embedded("retweeted_status") {
        build::repost(&mut tweet, &original);
    }
    Ok(tweet)
}

/// All but the author's id and the embedded tweets, which X's web replies keep elsewhere.
pub fn own_fields(object: &Object, author: Json) -> Result<Tweet, Fault> {
    let extended = object.get("extended_tweet").object();
    let whole_text = extended.get("full_text").or(object.get("full_text"));
    let id = |key: &str| object.get(&format!("{key}_str")).or(object.get(key));
    let mut tweet = twitter::tweet(id("id"), whole_text.or(object.get("text")), author)?;
    tweet.truncated |= whole_text.is_null() && object.get("truncated").is_true();
    tweet.created_at = build::time(object.get("created_at"))?;
    tweet.reply_to = build::reference(id("in_reply_to_status_id"), Field::ReplyTo)?;
    tweet.quote_of = build::reference(id("quoted_status_id"), Field::QuoteOf)?;
    tweet.language = object.get("lang").string();
    tweet.restricted = twitter::is_restricted(object);
    tweet.engagement =
        build::engagement(object, ["favorite_count", "retweet_count", "reply_count", "quote_count"]);
    twitter::add_entities(&mut tweet, &extended.get("entities").or(object.get("entities")).object());
    Ok(tweet)
}
