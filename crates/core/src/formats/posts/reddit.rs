//! Reddit's submissions and comments, as its dumps have them.

use super::{build, twitter};
use crate::formats::error::Fault;
use crate::formats::json::Object;
use crate::formats::row::Field;
use crate::records::Tweet;

const PLATFORM: &str = "reddit";

/// What stands for an author or a text that is gone.
const GONE: [&str; 2] = ["[deleted]", "[removed]"];

pub fn is_post(object: &Object) -> bool {
    object.has("subreddit")
        && object.has("created_utc")
        && object.has("id")
        && !object.has("text")
        && (object.has("title") || object.has("body"))
}

pub fn read(object: &Object) -> Result<Tweet, Fault> {
    let present = |key| object.get(key).string().filter(|text| !GONE.contains(&text.as_str()));
    // Reddit escapes the same characters as Twitter, and its editor the underscores of a link.
    let parts = Vec::from_iter(["title", "selftext", "body"].into_iter().filter_map(present));
    let text = twitter::decoded(&parts.join("\n\n").replace("\\_", "_"));
    // Submissions and comments are numbered apart. A comment names its parent with this prefix too.
    let id = format!(
        "{}_{}",
        if object.has("title") { "t3" } else { "t1" },
        object.get("id").text().unwrap_or_default()
    );
    let parent = present("parent_id").map(|id| build::scoped(&id, Some(PLATFORM), Field::ReplyTo));
    Ok(Tweet {
        platform: Some(PLATFORM.into()),
        author: present("author"),
        author_id: present("author_fullname"),
        created_at: build::time(object.get("created_utc"))?,
        urls: Vec::from_iter(
            present("url").filter(|url| url.starts_with("http") && !object.get("is_self").is_true()),
        ),
        reply_to: parent.transpose()?,
        permalink: present("permalink")
            .map(|path| format!("https://www.reddit.com/{}", path.trim_start_matches('/'))),
        restricted: object.get("over_18").is_true(),
        engagement: build::engagement(object, ["score", "num_crossposts", "num_comments", ""]),
        ..Tweet::new(build::scoped(&id, Some(PLATFORM), Field::Id)?, text)
    })
}
