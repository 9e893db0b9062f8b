//! The replies behind X's own site, which Zeeschuimer records.

use super::{build, twitter, twitter_v1};
use crate::formats::cell;
use crate::formats::error::Fault;
use crate::formats::json::{Json, Object};
use crate::records::Tweet;

pub fn is_tweet(object: &Object) -> bool {
    object.has("rest_id") && object.get("legacy").is_object()
}

pub fn read(object: &Object) -> Result<Tweet, Fault> {
    let legacy = object.get("legacy").object();
    let user = object.at("core.user_results.result").object();
    let mut tweet =
        twitter_v1::own_fields(&legacy, user.at("core.screen_name").or(user.at("legacy.screen_name")))?;
    tweet.author_id = user.get("rest_id").or(legacy.get("user_id_str")).string();
    tweet.restricted |= [object, &user.get("legacy").object(), &user.get("privacy").object()]
        .into_iter()
        .any(twitter::is_restricted);
    let note = object.at("note_tweet.note_tweet_results.result").object();
    if let Some(text) = note.get("text").text() {
        // Unlike `full_text`, a note is not escaped.
        tweet.text = cell::prose(&text);
        twitter::add_entities(&mut tweet, &note.get("entity_set").object());
    }
    if let Some(quoted) = embedded(object.at("quoted_status_result.result")) {
        build::quote(&mut tweet, &quoted);
    }
    if let Some(original) = embedded(legacy.at("retweeted_status_result.result")) {
        build::repost(&mut tweet, &original);
    }
    Ok(tweet)
}

/// A tweet with limited visibility has one more object around it.
fn embedded(result: Json) -> Option<Tweet> {
    let tweet = result.object().get("tweet").or(result).object();
    is_tweet(&tweet).then(|| read(&tweet).ok()).flatten()
}
