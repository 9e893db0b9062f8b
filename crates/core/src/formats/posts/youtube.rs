//! The comments of YouTube's Data API, alone or in their threads.

use super::build;
use crate::formats::error::Fault;
use crate::formats::json::{Json, Object};
use crate::formats::row::Field;
use crate::formats::{cell, html};
use crate::records::Tweet;

const PLATFORM: &str = "youtube";

pub fn has_comments(object: &Object) -> bool {
    matches!(object.get("kind").text().as_deref(), Some("youtube#comment" | "youtube#commentThread"))
}

pub fn read_all(object: &Object, emit: &mut dyn FnMut(Result<Tweet, Fault>)) {
    let top = object.at("snippet.topLevelComment");
    emit(if top.is_object() { read(&top.object()) } else { read(object) });
    object.at("replies.comments").objects().for_each(|reply| emit(read(&reply)));
}

fn read(comment: &Object) -> Result<Tweet, Fault> {
    let snippet = comment.get("snippet").object();
    let id = |id: Json, field| id.string().map(|id| build::scoped(&id, Some(PLATFORM), field)).transpose();
    let text = match snippet.get("textOriginal").string() {
        Some(text) => text,
        None => html::text(&snippet.get("textDisplay").text().unwrap_or_default())?,
    };
    let own =
        id(comment.get("id"), Field::Id)?.ok_or_else(|| Fault::new("bad_id", "the comment has no id"))?;
    let page = snippet.get("videoId").text().zip(comment.get("id").text());
    Ok(Tweet {
        platform: Some(PLATFORM.into()),
        author: snippet.get("authorDisplayName").text().and_then(|name| cell::handle(&name)),
        author_id: snippet.at("authorChannelId.value").string(),
        created_at: build::time(snippet.get("publishedAt"))?,
        reply_to: id(snippet.get("parentId"), Field::ReplyTo)?,
        permalink: page.map(|(video, id)| format!("https://www.youtube.com/watch?v={video}&lc={id}")),
        engagement: build::engagement(&snippet, ["likeCount", "", "", ""]),
        ..Tweet::new(own, cell::prose(&text))
    })
}
