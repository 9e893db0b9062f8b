//! A chat as Telegram Desktop exports it.

use rustc_hash::FxHashMap;

use super::build;
use crate::formats::cell;
use crate::formats::error::Fault;
use crate::formats::json::Object;
use crate::formats::row::Field;
use crate::records::{Tweet, TweetId};

const PLATFORM: &str = "telegram";

pub fn is_chat(object: &Object) -> bool {
    object.has("type") && object.get("messages").objects().next().is_some_and(|first| is_message(&first))
}

/// The messages of a chat that is too large to hold come one by one.
pub fn is_message(object: &Object) -> bool {
    object.has("date_unixtime") && object.has("type")
}

pub fn read_chat(chat: &Object, emit: &mut dyn FnMut(Result<Tweet, Fault>)) {
    let is_public = chat.get("type").text().is_some_and(|kind| kind.starts_with("public_"));
    let mut ids = FxHashMap::<String, TweetId>::default();
    for message in chat.get("messages").objects() {
        let Some(post) = read(&message) else { continue };
        ids.extend(message.get("id").string().zip(post.as_ref().ok().map(|post| post.id.clone())));
        let reply_to = message
            .get("reply_to_message_id")
            .string()
            .filter(|_| !message.has("reply_to_peer_id"))
            .and_then(|number| ids.get(&number).cloned());
        emit(post.map(|post| Tweet { reply_to, restricted: !is_public, ..post }));
    }
}

/// Nothing for a service message. Only its chat tells whether a message is public.
pub fn read(message: &Object) -> Option<Result<Tweet, Fault>> {
    let field = |key| message.get(key).text().unwrap_or_default();
    let read = || {
        // A text with any formatting is a list of strings and of objects.
        let pieces =
            message.get("text").items().filter_map(|piece| piece.object().get("text").or(piece).string());
        let text = message.get("text").string().unwrap_or_else(|| pieces.collect());
        // Each chat numbers its messages from 1.
        let id = format!("{}/{}/{}", field("from_id"), field("date_unixtime"), field("id"));
        Ok(Tweet {
            platform: Some(PLATFORM.into()),
            author: message.get("from").string(),
            author_id: message.get("from_id").string(),
            created_at: build::time(message.get("date_unixtime"))?,
            urls: message.each("text", "href"),
            restricted: true,
            ..Tweet::new(build::scoped(&id, Some(PLATFORM), Field::Id)?, cell::prose(&text))
        })
    };
    (field("type") == "message").then(read)
}
