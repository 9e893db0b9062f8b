//! The tweets of Apify's scrapers.

use super::{build, twitter};
use crate::formats::error::Fault;
use crate::formats::json::Object;
use crate::formats::row::Field;
use crate::records::Tweet;

pub fn is_tweet(object: &Object) -> bool {
    object.has("twitterUrl") && object.get("author").is_object()
}

pub fn read(object: &Object) -> Result<Tweet, Fault> {
    let author = object.get("author").object();
    let mut tweet = twitter::tweet(
        object.get("id"),
        object.get("fullText").or(object.get("text")),
        author.get("userName"),
    )?;
    tweet.author_id = author.get("id").string();
    tweet.restricted = [object, &author].into_iter().any(twitter::is_restricted);
    tweet.created_at = build::time(object.get("createdAt"))?;
    tweet.reply_to = build::reference(object.get("inReplyToId"), Field::ReplyTo)?;
    tweet.quote_of = build::reference(object.get("quoteId"), Field::QuoteOf)?;
    tweet.language = object.get("lang").string();
    tweet.engagement = build::engagement(object, ["likeCount", "retweetCount", "replyCount", "quoteCount"]);
    twitter::add_entities(&mut tweet, &object.get("entities").object());
    let embedded = |key, other| {
        Some(object.get(key).or(object.get(other)))
            .filter(|tweet| tweet.is_object())
            .and_then(|tweet| read(&tweet.object()).ok())
    };
    if let Some(quoted) = embedded("quote", "quoted_tweet") {
        build::quote(&mut tweet, &quoted);
    }
    if let Some(original) = embedded("retweet", "retweeted_tweet") {
        build::repost(&mut tweet, &original);
    }
    Ok(tweet)
}
