//! Mastodon's statuses.

use super::build;
use crate::formats::error::Fault;
use crate::formats::json::Object;
use crate::formats::row::Field;
use crate::formats::{cell, html};
use crate::records::Tweet;

const PLATFORM: &str = "mastodon";

pub fn is_status(object: &Object) -> bool {
    object.has("uri") && object.has("content") && object.get("account").is_object()
}

pub fn read(object: &Object) -> Result<Tweet, Fault> {
    let content = html::fragment(&object.get("content").text().unwrap_or_default())?;
    let warning = object.get("spoiler_text").text().unwrap_or_default();
    let text = cell::prose(&format!("{warning}\n\n{}", content.formatted_text()));
    // `id` is the status's number on the server that was asked, and differs on every other.
    let mut post = build::post(PLATFORM, object.get("uri"), text)?;
    let account = object.get("account").object();
    post.author = account.get("acct").or(account.get("username")).string();
    post.author_id = account.get("uri").or(account.get("url")).string();
    post.created_at = build::time(object.get("created_at"))?;
    post.language = object.get("language").string();
    post.permalink = object.get("url").string();
    post.restricted = object.get("visibility").text().is_some_and(|audience| audience != "public")
        || !warning.is_empty()
        || ["sensitive", "local_only"].iter().any(|key| object.get(key).is_true());
    post.mentions = object.each("mentions", "acct");
    post.hashtags = object.each("tags", "name");
    post.engagement =
        build::engagement(object, ["favourites_count", "reblogs_count", "replies_count", "quotes_count"]);
    // A reply names its parent by that number alone.
    let parent = object.get("in_reply_to_id").string();
    post.reply_to =
        parent.map(|id| build::checked_id(format!("{PLATFORM}:{id}"), Field::ReplyTo)).transpose()?;

    let anchors = content.select("a[href]:not(.mention):not(.hashtag):not([rel~=tag])");
    let links = anchors
        .iter()
        .filter(|anchor| !anchor.text().starts_with(['@', '#']))
        .filter_map(|anchor| anchor.attr("href"));
    post.urls = links.map(|href| href.to_string()).chain(object.at("card.url").string()).collect();

    let embedded =
        |path| Some(object.at(path).object()).filter(is_status).and_then(|status| read(&status).ok());
    if let Some(quoted) = embedded("quote.quoted_status").or_else(|| embedded("quote")) {
        build::quote(&mut post, &quoted);
    }
    if let Some(original) = embedded("reblog") {
        build::repost(&mut post, &original);
    }
    Ok(post)
}
