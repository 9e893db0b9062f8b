//! Posts: one file for each platform's shape, and `plain` for all flat records.

mod apify;
mod bluesky;
mod build;
mod columns;
mod graphql;
mod jetstream;
mod long_text;
mod mastodon;
mod notices;
mod plain;
mod reddit;
mod snscrape;
mod telegram;
mod twitter;
mod twitter_v1;
mod twitter_v2;
mod youtube;

pub use self::jetstream::{Happening, JETSTREAM_COLLECTIONS, JetstreamEvent};
pub use self::long_text::LongText;
pub use self::notices::Notice;
pub use self::plain::platform_name;
pub(super) use self::twitter::status_id;
use super::conventions::Conventions;
use super::error::Fault;
use super::json::Object;
use super::kind;
use super::names::NameTable;
use super::reader::Record;
use super::row::{Field, Row};
use crate::records::Tweet;
use crate::records::collision::Origin;

/// What a file of posts holds.
#[derive(Debug, Clone, PartialEq)]

pub enum Entry {
    Post(Tweet, Origin),
    Notice(Notice),
    LongText(LongText),
}

impl Entry {
    /// About how many bytes it holds, for bounding batches.
    pub fn weight(&self) -> usize {
        match self {
            Self::Post(tweet, _) | Self::LongText(LongText { tweet, .. }) => tweet.weight(),
            Self::Notice(_) => size_of::<Self>(),
        }
    }
}

/// What Twitter's streams and empty pages of results hold in place of a post.
const NOTICES: &[&str] = &[
    "limit",
    "delete",
    "scrub_geo",
    "status_withheld",
    "user_withheld",
    "disconnect",
    "warning",
    "friends",
    "control",
    "info",
    "meta",
    "errors",
    "__twarc",
];

const NOTICE_FORMAT: &str = "stream notices";
const TWITTER_ARCHIVE: &str = "Twitter archive";

impl Record for Entry {
    const ACCEPTED: &'static str = "JSON, JSON Lines, CSV, TSV or Excel with a `text` for each post, and the exports of \
                                    Twitter, Bluesky, Mastodon, Reddit, Telegram and YouTube (articles go to /articles/batch)";
    const NAMES: NameTable = columns::NAMES;
    const KEYS: &'static [Field] = &[Field::Text];

    fn from_row(row: &Row, conventions: &Conventions) -> Result<Self, Fault> {
        kind::check_post(row)?;
        let (tweet, origin) = plain::read(row, conventions)?;
        Ok(Self::Post(build::finish(tweet)?, origin))
    }

    fn beside(row: &Row) -> Vec<Self> {
        plain::earlier_versions(row).into_iter().map(Self::Notice).collect()
    }

    fn from_platform(
        object: &Object,
        _: &str,
        emit: &mut dyn FnMut(Result<Self, Fault>),
    ) -> Option<&'static str> {
        if let Some(notice) = notices::read(object) {
            emit(Ok(Self::Notice(notice)));
            return Some(NOTICE_FORMAT);
        }
        if let Some(text) = long_text::read(object) {
            emit(text.map(Self::LongText));
            return Some(TWITTER_ARCHIVE);
        }
        if is_plain(object) && !reddit::is_post(object) {
            return None;
        }
        let (entry, mut edited) = (|post| Self::Post(post, Origin::default()), Vec::new());
        let mut has_fault = false;
        let mut take = |post: Result<Tweet, Fault>| {
            emit(post.and_then(build::finish).map(entry).inspect_err(|_| has_fault = true))
        };
        let format = platform(object, &mut take, &mut edited)?;
        // A version that is rejected replaces nothing.
        edited.into_iter().filter(|_| !has_fault).for_each(|edit| emit(Ok(Self::Notice(edit))));
        Some(format)
    }
}

/// The posts in a platform's own JSON, such as a status or a page of results. `None` stands for one that cannot be read.
pub fn read_platform_posts(json: &str) -> Vec<Option<Tweet>> {
    let mut posts = Vec::new();
    let emit = &mut |post: Result<Tweet, Fault>| posts.push(post.and_then(build::finish).ok());
    if Object::parse(json).is_ok_and(|object| platform(&object, emit, &mut Vec::new()).is_some()) {
        posts
    } else {
        vec![None]
    }
}

/// It holds a post in some platform's own shape.
pub(super) fn is_export(object: &Object) -> bool {
    let mut has_post = false;
    !is_plain(object) && platform(object, &mut |_| has_post = true, &mut Vec::new()).is_some() && has_post
}

/// Whatever else it holds, a record with one of our own fields is not a platform's.
fn is_plain(object: &Object) -> bool {
    object.members().all(|(_, value)| !value.is_nested())
        || object.members().any(|(key, value)| {
            matches!(key, "urls" | "retweet_of" | "author") && !value.is_object() && !value.is_null()
        })
}

type ReadPost = fn(&Object) -> Result<Tweet, Fault>;
type ReadPosts = fn(&Object, &mut dyn FnMut(Result<Tweet, Fault>));

enum Reading {
    One(ReadPost),
    Many(ReadPosts),
}

/// A format's name, how it is told, and how it is read.
type Shape = (&'static str, fn(&Object) -> bool, Reading);

/// The first that fits is taken.
const SHAPES: &[Shape] = &[
    ("X's web replies", graphql::is_tweet, Reading::One(graphql::read)),
    ("snscrape", snscrape::is_tweet, Reading::One(snscrape::read)),
    ("Apify", apify::is_tweet, Reading::One(apify::read)),
    ("Twitter v1.1", twitter_v1::is_tweet, Reading::One(twitter_v1::read)),
    ("Twitter v2", twitter_v2::is_tweet, Reading::One(twitter_v2::read_flattened)),
    ("Mastodon", mastodon::is_status, Reading::One(mastodon::read)),
    ("Bluesky", bluesky::is_post, Reading::One(bluesky::read)),
    (
        "Bluesky",
        |reply| reply.at("thread.post").is_object(),
        Reading::Many(|reply, emit| bluesky::read_thread(&reply.get("thread").object(), emit)),
    ),
    ("Mastodon", mastodon::is_context, Reading::Many(mastodon::read_context)),
    ("Mastodon archive", mastodon::is_activity, Reading::One(mastodon::read_activity)),
    ("Reddit", reddit::is_post, Reading::One(reddit::read)),
    ("YouTube", youtube::has_comments, Reading::Many(youtube::read_all)),
    ("Telegram", telegram::is_chat, Reading::Many(telegram::read_chat)),
    (
        "Telegram",
        telegram::is_message,
        Reading::Many(|message, emit| telegram::read(message).into_iter().for_each(emit)),
    ),
];

/// Names the format, if it is a platform's. `edited` gets a notice for each version that its tweets replace.
fn platform(
    object: &Object,
    emit: &mut dyn FnMut(Result<Tweet, Fault>),
    edited: &mut Vec<Notice>,
) -> Option<&'static str> {
    if twitter_v2::is_page(object) {
        twitter_v2::read_page(object, emit, edited);
        return Some("Twitter v2");
    }
    if let Some((format, _, reading)) = SHAPES.iter().find(|(_, fits, _)| fits(object)) {
        match reading {
            Reading::One(read) => emit(read(object)),
            Reading::Many(read) => read(object, emit),
        }
        edited.extend(twitter::earlier_versions(object));
        return Some(format);
    }
    if let Some(event) = jetstream::Event::of(object) {
        event.post().into_iter().for_each(emit);
        return Some("Jetstream");
    }
    if object.members().all(|(key, _)| NOTICES.contains(&key)) {
        return Some(NOTICE_FORMAT);
    }
    // The account archive, Bluesky's feeds and Zeeschuimer each wrap the post in an object of their own.
    let key = ["tweet", "post", "data"]
        .into_iter()
        .find(|key| object.get(key).is_object() && !object.has("text"))?;
    let inner = Some(object.get(key).object()).filter(|inner| inner.members().next().is_some())?;
    platform(&inner, emit, edited).map(|format| if key == "tweet" { TWITTER_ARCHIVE } else { format })
}
