//! The steps that every reader of posts shares.

use rustc_hash::FxHashSet;

use crate::formats::cell;
use crate::formats::error::{Fault, excerpt};
use crate::formats::json::{Json, Object};
use crate::formats::limits::{MAX_LIST_ITEMS, MAX_TEXT_BYTES};
use crate::formats::row::Field;
use crate::formats::time::parse_time;
use crate::records::{Engagement, MAX_ID_BYTES, Time, Tweet, TweetId};
use crate::records::{TWITTER, twitter_time};
use chrono::{TimeDelta, Utc};

/// When the tweet with this id was made. A number that gives a time to come is not a tweet's id.
pub fn time_of(id: &str) -> Option<Time> {
    twitter_time(id).filter(|&time| time < Utc::now() + TimeDelta::days(1))
}

pub fn checked_id(id: impl Into<String>, field: Field) -> Result<TweetId, Fault> {
    TweetId::new(id).map_err(|error| Fault::new("bad_id", format!("`{}`: {error}", <&str>::from(field))))
}

pub fn reference(id: Json, field: Field) -> Result<Option<TweetId>, Fault> {
    id.string().map(|id| checked_id(cell::id(&id, field)?, field)).transpose()
}

/// Other platforms number their posts too, so a bare id of theirs gets the platform's name before it.
pub fn scoped(id: &str, platform: Option<&str>, field: Field) -> Result<TweetId, Fault> {
    match platform {
        Some(platform) if platform != TWITTER && !id.contains(':') => {
            checked_id(format!("{platform}:{id}"), field)
        }
        _ => checked_id(id, field),
    }
}

/// A post of a platform, which always gives an id.
pub fn post(platform: &str, id: Json, text: String) -> Result<Tweet, Fault> {
    let id = reference(id, Field::Id)?
        .ok_or_else(|| Fault::new("bad_id", format!("the {platform} post has no id")))?;
    Ok(Tweet { platform: Some(platform.to_owned()), ..Tweet::new(id, text) })
}

pub fn time(time: Json) -> Result<Option<Time>, Fault> {
    let read = |text: String| {
        parse_time(&text)
            .map_err(|error| Fault::new("bad_time", format!("`created_at`: {} {error}", excerpt(&text))))
    };
    time.string().map(read).transpose()
}

/// `keys` are those of the likes, reposts, replies and quotes.
pub fn engagement(object: &Object, keys: [&str; 4]) -> Engagement {
    let [likes, reposts, replies, quotes] = keys.map(|key| cell::count(&object.get(key).text()?));
    Engagement { likes, reposts, replies, quotes }
}

/// Gives a repost the whole text and the links of its original.
pub fn repost(post: &mut Tweet, original: &Tweet) {
    post.text = repost_text(&post.text, original.author.as_deref(), &original.text);
    post.truncated = original.truncated;
    post.restricted |= original.restricted;
    post.retweet_of = Some(original.id.clone());
    post.urls.extend_from_slice(&original.urls);
    post.mentions.extend_from_slice(&original.mentions);
    post.hashtags.extend_from_slice(&original.hashtags);
}

/// The original's text, under the credit that the repost's own text starts with, or else under its author's.
pub fn repost_text(own: &str, author: Option<&str>, original: &str) -> String {
    match (own.split_once(": ").filter(|(credit, _)| credit.starts_with("RT @")), author) {
        (Some((credit, _)), _) => format!("{credit}: {original}"),
        (None, Some(author)) => format!("RT @{author}: {original}"),
        (None, None) => original.to_owned(),
    }
}

/// Gives a quote the links of the post that it quotes.
pub fn quote(post: &mut Tweet, quoted: &Tweet) {
    post.quote_of = Some(quoted.id.clone());
    post.urls.extend_from_slice(&quoted.urls);
}

pub fn is_cut_retweet(text: &str) -> bool {
    text.starts_with("RT @") && (text.ends_with('…') || text.ends_with(" ..."))
}

/// Holds a post to the limits, drops the repeats from its lists, and dates a tweet by its id.
pub fn finish(mut post: Tweet) -> Result<Tweet, Fault> {
    let too_long = |what: &str, limit: usize, unit: &str| {
        Fault::new("too_long", format!("{what} has more than {limit} {unit}"))
    };
    if post.text.len() > MAX_TEXT_BYTES {
        return Err(too_long("`text`", MAX_TEXT_BYTES, "bytes"));
    }
    let names = [
        ("`author`", &post.author),
        ("`author_id`", &post.author_id),
        ("`language`", &post.language),
        ("`platform`", &post.platform),
    ];
    if let Some((field, _)) =
        names.iter().find(|(_, name)| name.as_ref().is_some_and(|name| name.len() > MAX_ID_BYTES))
    {
        return Err(too_long(field, MAX_ID_BYTES, "bytes"));
    }
    for (field, list) in
        [("`urls`", &mut post.urls), ("`mentions`", &mut post.mentions), ("`hashtags`", &mut post.hashtags)]
    {
        if list.len() > 1 {
            let mut seen = FxHashSet::default();
            list.retain(|item| seen.insert(item.clone()));
        }
        if list.len() > MAX_LIST_ITEMS {
            return Err(too_long(field, MAX_LIST_ITEMS, "items"));
        }
    }
    if post.created_at.is_none() && post.platform.as_deref() == Some(TWITTER) {
        post.created_at = time_of(post.id.as_str());
    }
    Ok(post)
}
