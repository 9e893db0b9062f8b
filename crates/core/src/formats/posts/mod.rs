//! Posts: one file for each platform's shape, and `plain` for all flat records.

mod bluesky;
mod build;
mod columns;
mod graphql;
mod jetstream;
mod mastodon;
mod notices;
mod plain;
mod snscrape;
mod twitter;
mod twitter_v1;
mod twitter_v2;

pub use self::jetstream::{Happening, JETSTREAM_COLLECTIONS, JetstreamEvent};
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
#[expect(clippy::large_enum_variant, reason = "nearly all are posts")]
pub enum Entry {
    Post(Tweet, Origin),
    Notice(Notice),
}

impl Entry {
    /// About how many bytes it holds, for bounding batches.
    pub fn weight(&self) -> usize {
        match self {
            Self::Post(tweet, _) => tweet.weight(),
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

impl Record for Entry {
    const ACCEPTED: &'static str = "JSON, JSON Lines, CSV or TSV with a `text` for each post, and the exports of \
                                    Twitter, Bluesky and Mastodon (articles go to /articles/batch)";
    const NAMES: NameTable = columns::NAMES;
    const KEYS: &'static [Field] = &[Field::Text];

    fn from_row(row: &Row, conventions: &Conventions) -> Result<Self, Fault> {
        kind::check_post(row)?;
        let (tweet, origin) = plain::read(row, conventions)?;
        Ok(Self::Post(build::finish(tweet)?, origin))
    }

    fn from_platform(object: &Object, _: &str, emit: &mut dyn FnMut(Result<Self, Fault>)) -> bool {
        if let Some(notice) = notices::read(object) {
            emit(Ok(Self::Notice(notice)));
            return true;
        }
        let entry = |post| Self::Post(post, Origin::default());
        !is_plain(object) && platform(object, &mut |post| emit(post.and_then(build::finish).map(entry)))
    }
}

/// The posts in a platform's own JSON, such as a status or a page of results. `None` stands for one that cannot be read.
pub fn read_platform_posts(json: &str) -> Vec<Option<Tweet>> {
    let mut posts = Vec::new();
    let emit = &mut |post: Result<Tweet, Fault>| posts.push(post.and_then(build::finish).ok());
    if Object::parse(json).is_ok_and(|object| platform(&object, emit)) { posts } else { vec![None] }
}

/// It holds a post in some platform's own shape.
pub(super) fn is_export(object: &Object) -> bool {
    let mut has_post = false;
    !is_plain(object) && platform(object, &mut |_| has_post = true) && has_post
}

/// Whatever else it holds, a record with one of our own fields is not a platform's.
fn is_plain(object: &Object) -> bool {
    object.members().all(|(_, value)| !value.is_nested())
        || object.members().any(|(key, value)| {
            matches!(key, "urls" | "retweet_of" | "author") && !value.is_object() && !value.is_null()
        })
}

fn platform(object: &Object, emit: &mut dyn FnMut(Result<Tweet, Fault>)) -> bool {
    if twitter_v2::is_page(object) {
        twitter_v2::read_page(object, emit);
    } else if graphql::is_tweet(object) {
        emit(graphql::read(object));
    } else if snscrape::is_tweet(object) {
        emit(snscrape::read(object));
    } else if twitter_v1::is_tweet(object) {
        emit(twitter_v1::read(object));
    } else if twitter_v2::is_tweet(object) {
        emit(twitter_v2::read_flattened(object));
    } else if mastodon::is_status(object) {
        emit(mastodon::read(object));
    } else if bluesky::is_post(object) {
        emit(bluesky::read(object));
    } else if let Some(event) = jetstream::Event::of(object) {
        event.post().into_iter().for_each(emit);
    } else if !object.members().all(|(key, _)| NOTICES.contains(&key)) {
        // The account archive, Bluesky's feeds and Zeeschuimer each wrap the post in an object of their own.
        let inner =
            ["tweet", "post", "data"].iter().map(|key| object.get(key)).find(|inner| inner.is_object());
        return !object.has("text")
            && inner
                .map(|inner| inner.object())
                .is_some_and(|inner| inner.members().next().is_some() && platform(&inner, emit));
    }
    true
}
