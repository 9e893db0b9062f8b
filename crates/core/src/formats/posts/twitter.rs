//! What all of Twitter's shapes have in common.

use super::Notice;
use super::build;
use crate::formats::cell;
use crate::formats::error::Fault;
use crate::formats::json::{Json, Object};
use crate::records::{TWITTER, Tweet, TweetId};

pub const PLATFORM: &str = TWITTER;

/// Twitter escapes these three characters and no others, so `&copy;` is what its author typed.
pub fn decoded(text: &str) -> String {
    cell::prose(&text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
}

pub fn tweet(id: Json, text: Json, author: Json) -> Result<Tweet, Fault> {
    let text = text.text().ok_or_else(|| Fault::new("missing_text", "the tweet has no text"))?;
    let mut tweet = build::post(PLATFORM, id, decoded(&text))?;
    tweet.author = author.string();
    tweet.permalink =
        Some(format!("https://x.com/{}/status/{}", tweet.author.as_deref().unwrap_or("i"), tweet.id));
    tweet.truncated = build::is_cut_retweet(&tweet.text);
    Ok(tweet)
}

/// Whether a tweet or an account, in any of the shapes, is kept from some readers.
pub fn is_restricted(object: &Object) -> bool {
    object.members().any(|(key, value)| match key {
        "protected" | "possibly_sensitive" | "possiblySensitive" | "withheld_copyright" => value.is_true(),
        "withheld_in_countries" => value.items().next().is_some(),
        "withheld" | "exclusiveTweetInfo" | "trusted_friends_info_result" => value.is_object(),
        _ => false,
    })
}

/// Adds the links, mentions and hashtags of an `entities` object of either API.
pub fn add_entities(tweet: &mut Tweet, entities: &Object) {
    let mut picture = entities.get("media").objects().find_map(|media| media.get("expanded_url").string());
    for link in entities.get("urls").objects() {
        let expanded = link.get("expanded_url").or(link.get("url")).string();
        let is_picture = link.has("media_key")
            || link.get("display_url").text().is_some_and(|shown| shown.starts_with("pic."));
        // A cut tweet ends with a link to itself.
        let is_own_page = expanded.as_deref().and_then(status_id) == Some(tweet.id.as_str());
        if is_picture {
            picture = picture.or(expanded);
        } else if !is_own_page {
            tweet.urls.extend(expanded);
            tweet.urls.extend(link.get("unwound_url").or(link.at("unwound.url")).string());
        }
    }
    // Without it, the picture's `t.co` address in the text would pass for a short link of unknown end.
    if tweet.urls.is_empty() {
        tweet.urls.extend(picture);
    }
    tweet.mentions.extend(
        entities
            .each("user_mentions", "screen_name")
            .into_iter()
            .chain(entities.each("mentions", "username")),
    );
    tweet
        .hashtags
        .extend(entities.each("hashtags", "text").into_iter().chain(entities.each("hashtags", "tag")));
}

/// The id in the address of a tweet's page.
pub fn status_id(url: &str) -> Option<&str> {
    let (host, path) = url.strip_prefix("https://").or(url.strip_prefix("http://"))?.split_once('/')?;
    let host = host.trim_start_matches("www.").trim_start_matches("mobile.");
    let (_, rest) = path.split_once("/status/").or(path.split_once("/statuses/"))?;
    rest.split(['/', '?', '#'])
        .next()
        .filter(|id| matches!(host, "twitter.com" | "x.com") && cell::is_digits(id))
}

/// Where each of the shapes lists a tweet's versions.
const EDIT_HISTORIES: [&str; 7] = [
    "edit_history_tweet_ids",
    "edit_history_post_ids",
    "edit_history.edit_tweet_ids",
    "edit_info.initial.editTweetIds",
    "edit_info.edit.editControlInitial.editTweetIds",
    "edit_control.edit_tweet_ids",
    "edit_control.edit_control_initial.edit_tweet_ids",
];

/// X gives each edit of a tweet a new id.
pub fn earlier_versions(tweet: &Object) -> Vec<Notice> {
    let history = EDIT_HISTORIES.iter().map(|path| tweet.at(path)).find(|history| history.is_array());
    let own = tweet.get("id_str").or(tweet.get("rest_id")).or(tweet.get("id")).text();
    let ids = history.map(|history| Vec::from_iter(history.items().filter_map(Json::string)));
    versions_before(&own.unwrap_or_default(), ids.unwrap_or_default())
}

/// `history` starts with the first version, and may go on past `own`.
pub fn versions_before(own: &str, mut history: Vec<String>) -> Vec<Notice> {
    history.truncate(history.iter().position(|id| id == own).unwrap_or_default());
    history
        .into_iter()
        .filter_map(|id| TweetId::new(id).ok().filter(|id| id.twitter_time().is_some()))
        .filter_map(|earlier| Some(Notice::Edited { earlier, later: TweetId::new(own).ok()? }))
        .collect()
}
