//! Mastodon: the API's statuses, and the activities of an account's archive.

use super::build;
use crate::formats::error::Fault;
use crate::formats::json::{Json, Object};
use crate::formats::row::Field;
use crate::formats::{cell, html};
use crate::records::Tweet;

const PLATFORM: &str = "mastodon";

pub fn is_status(object: &Object) -> bool {
    object.has("uri") && object.has("content") && object.get("account").is_object()
}

pub fn read(object: &Object) -> Result<Tweet, Fault> {
    // `id` is the status's number on the server that was asked, and differs on every other.
    let mut post = written(object.get("uri"), object, "spoiler_text")?;
    let account = object.get("account").object();
    post.author = account.get("acct").or(account.get("username")).string();
    post.author_id = account.get("uri").or(account.get("url")).string();
    post.created_at = build::time(object.get("created_at"))?;
    post.language = object.get("language").string();

    post.restricted |= object.get("visibility").text().is_some_and(|audience| audience != "public")
        || object.get("local_only").is_true();
    post.mentions = object.each("mentions", "acct");
    post.hashtags = object.each("tags", "name");
    post.engagement =
        build::engagement(object, ["favourites_count", "reblogs_count", "replies_count", "quotes_count"]);
    // A reply names its parent by that number alone.
    let parent = object.get("in_reply_to_id").string();
    post.reply_to =
        parent.map(|id| build::checked_id(format!("{PLATFORM}:{id}"), Field::ReplyTo)).transpose()?;

    post.urls.extend(object.at("card.url").string());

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

/// A status's ancestors and descendants.
pub fn is_context(object: &Object) -> bool {
    object.get("ancestors").is_array() && object.get("descendants").is_array()
}

pub fn read_context(context: &Object, emit: &mut dyn FnMut(Result<Tweet, Fault>)) {
    context
        .get("ancestors")
        .objects()
        .chain(context.get("descendants").objects())
        .for_each(|status| emit(read(&status)));
}

pub fn is_activity(object: &Object) -> bool {
    object.has("actor")
        && object.has("object")
        && matches!(object.get("type").text().as_deref(), Some("Create" | "Announce"))
}

pub fn read_activity(activity: &Object) -> Result<Tweet, Fault> {
    let (target, note) = (activity.get("object"), activity.get("object").object());
    let mut post = if activity.get("type").text().as_deref() == Some("Announce") {
        let retweet_of = build::reference(note.get("id").or(target), Field::RetweetOf)?;
        Tweet { retweet_of, ..build::post(PLATFORM, activity.get("id"), String::new())? }
    } else {
        written(note.get("id"), &note, "summary")?
    };
    post.author_id = activity.get("actor").string();
    post.author = post.author_id.as_deref().and_then(|actor| Some(actor.split_once("/users/")?.1.to_owned()));
    post.created_at = build::time(activity.get("published"))?;
    post.language = note.get("contentMap").object().members().next().map(|(language, _)| language.to_owned());
    post.reply_to = build::reference(note.get("inReplyTo"), Field::ReplyTo)?;
    // An unlisted post has the public in `cc`.
    post.restricted |=
        !activity.get("to").items().filter_map(Json::string).any(|audience| audience.ends_with("#Public"));
    for name in note.each("tag", "name") {
        post.hashtags.extend(name.strip_prefix('#').map(str::to_owned));
        post.mentions.extend(name.strip_prefix('@').map(str::to_owned));
    }
    Ok(post)
}

/// What a status and an activity's note share. `warning` is the key of the content warning.
fn written(id: Json, object: &Object, warning: &str) -> Result<Tweet, Fault> {
    let content = html::fragment(&object.get("content").text().unwrap_or_default())?;
    let warning = object.get(warning).text().unwrap_or_default();
    let text = cell::prose(&format!("{warning}\n\n{}", content.formatted_text()));
    let anchors = content.select("a[href]:not(.mention):not(.hashtag):not([rel~=tag])");
    let links = anchors
        .iter()
        .filter(|anchor| !anchor.text().starts_with(['@', '#']))
        .filter_map(|anchor| anchor.attr("href"));
    Ok(Tweet {
        urls: links.map(|href| href.to_string()).collect(),
        permalink: object.get("url").string(),
        restricted: !warning.is_empty() || object.get("sensitive").is_true(),
        ..build::post(PLATFORM, id, text)?
    })
}
