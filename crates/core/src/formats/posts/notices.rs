//! What a stream says of earlier posts. The shapes are those of X's "Compliance Data Objects" and of Jetstream.

use super::build;
use super::jetstream::Event;
use crate::formats::json::Object;
use crate::formats::row::Field;
use crate::records::TweetId;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    Deleted(TweetId),
    /// It may no longer be shown to everyone.
    Withheld(TweetId),
    /// It is a version of a tweet that has a later one.
    Edited {
        earlier: TweetId,
        later: TweetId,
    },
    /// A Bluesky account, by its DID. On X a notice for each post follows, once the deletion can no longer be undone.
    AccountDeleted(String),
}

pub fn read(object: &Object) -> Option<Notice> {
    if object.has("text") {
        return None;
    }
    let is = |path: &str, word: &str| object.at(path).text().is_some_and(|found| found == word);
    if let Some(event) = Event::of(object) {
        return event.notice();
    }
    let id = |notice: &Object| {
        let paths = ["status.id_str", "status.id", "tweet.id", "id_str", "id"];
        paths.iter().find_map(|path| build::reference(notice.at(path), Field::Id).ok()?)
    };
    // A batch compliance job gives flat records.
    if is("action", "delete") {
        return id(object).map(Notice::Deleted);
    }
    match Vec::from_iter(object.members().take(2))[..] {
        [("data", inner)] => read(&inner.object()),
        [("delete", notice)] => id(&notice.object()).map(Notice::Deleted),
        [("status_withheld" | "withheld" | "drop", notice)] => id(&notice.object()).map(Notice::Withheld),
        _ => None,
    }
}
