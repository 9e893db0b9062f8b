//! Bluesky: the API's views of posts, and the records of a repository.

use super::build;
use crate::formats::cell;
use crate::formats::error::Fault;
use crate::formats::json::{Json, Object};
use crate::formats::row::Field;
use crate::records::{Time, Tweet};

pub const PLATFORM: &str = "bluesky";

pub const POST: &str = "app.bsky.feed.post";
pub const REPOST: &str = "app.bsky.feed.repost";

pub fn is_post(object: &Object) -> bool {
    object.get("uri").text().is_some_and(|uri| uri.starts_with("at://") && uri.contains(POST))
        && record(object).is_object()
}

/// A view calls it `record`; a quoted post and a repository's listing call it `value`.
fn record<'a>(view: &Object<'a>) -> Json<'a> {
    view.get("value").or(view.get("record"))
}

/// The Python SDK writes the same keys in snake case.
pub fn read(view: &Object) -> Result<Tweet, Fault> {
    let mut post =
        from_record(&view.get("uri").text().unwrap_or_default(), &record(view).object(), build::time)?;
    post.author = view.at("author.handle").string();
    // Labels mark adult content, spam, and authors who ask not to be shown to readers who are logged out.
    post.restricted |= ["labels", "author.labels"].iter().any(|path| view.at(path).items().next().is_some());
    post.engagement = build::engagement(view, ["likeCount", "repostCount", "replyCount", "quoteCount"]);
    if post.engagement.is_unknown() {
        post.engagement =
            build::engagement(view, ["like_count", "repost_count", "reply_count", "quote_count"]);
    }
    // With a picture beside it, the quoted post lies one level deeper.
    let mut quoted = ["embed.record", "embed.record.record"].into_iter().map(|path| view.at(path).object());
    if let Some(quoted) = quoted.find(is_post).and_then(|quoted| read(&quoted).ok()) {
        build::quote(&mut post, &quoted);
    }
    Ok(post)
}

/// The posts of `getPostThread`, parents first. One that is blocked or not found has no `post`.
pub fn read_thread(node: &Object, emit: &mut dyn FnMut(Result<Tweet, Fault>)) {
    if node.get("parent").is_object() {
        read_thread(&node.get("parent").object(), emit);
    }
    if node.get("post").is_object() {
        emit(read(&node.get("post").object()));
    }
    node.get("replies").objects().for_each(|reply| read_thread(&reply, emit));
}

pub fn from_record(
    uri: &str,
    record: &Object,
    time: fn(Json) -> Result<Option<Time>, Fault>,
) -> Result<Tweet, Fault> {
    let text = cell::prose(&record.get("text").text().unwrap_or_default());
    let mut post = Tweet::new(build::checked_id(uri, Field::Id)?, text);
    post.platform = Some(PLATFORM.to_owned());
    if let [_, _, did, collection, key] = uri.split('/').collect::<Vec<_>>()[..] {
        post.author_id = Some(did.to_owned());
        post.permalink = (collection == POST).then(|| format!("https://bsky.app/profile/{did}/post/{key}"));
    }
    post.created_at = time(record.get("createdAt").or(record.get("created_at")))?;
    post.language = record.get("langs").items().find_map(Json::string);
    post.restricted = record.at("labels.values").items().next().is_some();
    post.retweet_of = build::reference(record.at("subject.uri"), Field::RetweetOf)?;
    post.reply_to = build::reference(record.at("reply.parent.uri"), Field::ReplyTo)?;
    let embed = record.get("embed").object();
    let quoted = build::reference(embed.at("record.uri").or(embed.at("record.record.uri")), Field::QuoteOf)?;
    // A list or a feed is embedded in the same way.
    post.quote_of = quoted.filter(|uri| uri.as_str().contains(POST));

    let written = record.get("text").text().unwrap_or_default();
    for facet in record.get("facets").objects() {
        post.urls.extend(facet.each("features", "uri"));
        post.hashtags.extend(facet.each("features", "tag"));
        if !facet.each("features", "did").is_empty() {
            post.mentions.extend(
                marked(&written, &facet.get("index").object())
                    .map(|name| name.trim_start_matches('@').to_owned()),
            );
        }
    }
    post.urls.extend(embed.at("external.uri").or(embed.at("media.external.uri")).string());
    post.hashtags.extend(record.get("tags").items().filter_map(Json::string));
    Ok(post)
}

/// The handle that a facet marks. It has at most 253 characters, as any host name.
fn marked<'a>(text: &'a str, index: &Object) -> Option<&'a str> {
    let byte = |key, other| index.get(key).or(index.get(other)).text()?.parse::<usize>().ok();
    text.get(byte("byteStart", "byte_start")?..byte("byteEnd", "byte_end")?)
        .filter(|handle| handle.len() <= 254)
}
