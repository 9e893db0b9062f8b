//! snscrape's tweets, before and after it renamed `content` and `outlinks`. twscrape writes the same.

use super::{build, twitter};
use crate::formats::error::Fault;
use crate::formats::json::{Json, Object};
use crate::formats::row::Field;
use crate::records::Tweet;

pub fn is_tweet(object: &Object) -> bool {
    (object.has("rawContent") || object.has("renderedContent")) && object.get("user").is_object()
}

pub fn read(object: &Object) -> Result<Tweet, Fault> {
    let user = object.get("user").object();
    let text = object.get("rawContent").or(object.get("content")).or(object.get("renderedContent"));
    let mut tweet = twitter::tweet(object.get("id"), text, user.get("username"))?;
    tweet.author_id = user.get("id").string();
    tweet.restricted = [object, &user].into_iter().any(twitter::is_restricted);
    tweet.created_at = build::time(object.get("date"))?;
    tweet.reply_to = build::reference(object.get("inReplyToTweetId"), Field::ReplyTo)?;
    tweet.language = object.get("lang").string();
    tweet.urls =
        object.get("outlinks").items().filter_map(Json::string).chain(object.each("links", "url")).collect();
    tweet.mentions = object.each("mentionedUsers", "username");
    tweet.hashtags = object.get("hashtags").items().filter_map(Json::string).collect();
    tweet.engagement = build::engagement(object, ["likeCount", "retweetCount", "replyCount", "quoteCount"]);
    let embedded = |key| object.get(key).is_object().then(|| read(&object.get(key).object()).ok()).flatten();
    if let Some(quoted) = embedded("quotedTweet") {
        build::quote(&mut tweet, &quoted);
    }
    if let Some(original) = embedded("retweetedTweet") {
        build::repost(&mut tweet, &original);
    }
    Ok(tweet)
}
