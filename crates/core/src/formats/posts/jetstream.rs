//! The events of Bluesky's Jetstream, in both its versions: `/subscribe`, and `network.bsky.jetstream.subscribeEvents`.

use super::bluesky::{POST, REPOST, from_record};
use super::{Notice, build};
use crate::formats::error::Fault;
use crate::formats::json::{Json, Object};
use crate::records::{Time, Tweet, TweetId};

const LIKE: &str = "app.bsky.feed.like";
const PROFILE: &str = "app.bsky.actor.profile";

/// All that `JetstreamEvent` reads.
pub const JETSTREAM_COLLECTIONS: [&str; 4] = [POST, REPOST, LIKE, PROFILE];

const VERSION_2: &str = "network.bsky.jetstream.subscribeEvents#";

/// An account that is inactive for these reasons is only out of step with the relay.
const STILL_PUBLIC: [&str; 2] = ["desynchronized", "throttled"];

/// An event of a live stream.
#[derive(Debug, PartialEq)]
pub struct JetstreamEvent {
    /// Only in version 2.
    pub seq: Option<i64>,
    /// When the Jetstream saw it.
    pub time: Time,
    pub happening: Happening,
}

#[derive(Debug, PartialEq)]
pub enum Happening {
    /// Or edited. Its time is the one that its author gave, if that can be read.
    Posted(Box<Tweet>),
    Deleted(TweetId),
    Liked(TweetId),
    /// The account with this DID was deleted, deactivated, suspended or taken down.
    Left(String),
    /// The account with this DID has labelled itself, as it does to be hidden from readers who are logged out.
    OptedOut(String),
    Unreadable,
    Other,
}

impl JetstreamEvent {
    /// `None` for a frame that is no event, such as an `info`.
    pub fn read(frame: &str) -> Option<Self> {
        let frame = Object::parse(frame).ok()?;
        let event = Event::of(&frame)?;
        let number = |value: Json| value.text()?.parse::<i64>().ok();
        let time = match number(event.fields.get("time_us")) {
            Some(micros) => Time::from_timestamp_micros(micros)?,
            None => event.fields.get("time").text()?.parse().ok()?,
        };
        Some(Self {
            seq: number(event.fields.get("seq")),
            time,
            happening: event.happening().unwrap_or(Happening::Unreadable),
        })
    }
}

pub(super) struct Event<'a> {
    /// With its `did`, its time, and its `account`.
    fields: Object<'a>,
    commit: Object<'a>,
}

impl<'a> Event<'a> {
    pub fn of(object: &Object<'a>) -> Option<Self> {
        if object.has("did") && object.has("time_us") && object.has("kind") {
            return Some(Self { fields: object.clone(), commit: object.get("commit").object() });
        }
        let payload = object.get("payload").object();
        payload
            .get("$type")
            .text()?
            .starts_with(VERSION_2)
            .then(|| Self { fields: payload.clone(), commit: payload })
    }

    /// Nothing for an event that makes no post or repost.
    pub fn post(&self) -> Option<Result<Tweet, Fault>> {
        let (uri, record) = (self.uri()?, self.commit.get("record"));
        record.is_object().then(|| from_record(&uri, &record.object(), build::time))
    }

    pub fn notice(&self) -> Option<Notice> {
        if is(self.fields.at("account.status"), "deleted") {
            return self.fields.get("did").string().map(Notice::AccountDeleted);
        }
        let uri = self.uri().filter(|_| is(self.commit.get("operation"), "delete"))?;
        TweetId::new(uri).ok().map(Notice::Deleted)
    }

    fn happening(&self) -> Option<Happening> {
        let did = TweetId::new(self.fields.get("did").string()?).ok()?.to_string();
        let (account, record) = (self.fields.get("account").object(), self.commit.get("record").object());
        let (collection, is_deletion) =
            (self.commit.get("collection"), is(self.commit.get("operation"), "delete"));
        Some(match self.uri() {
            Some(uri) if is_deletion => Happening::Deleted(TweetId::new(uri).ok()?),
            Some(uri) => {
                (record.has("text") || record.has("subject")).then_some(())?;
                let post = from_record(&uri, &record, |time| Ok(build::time(time).ok().flatten()));
                Happening::Posted(Box::new(post.and_then(build::finish).ok()?))
            }
            None if is(collection, LIKE) && is(self.commit.get("operation"), "create") => {
                Happening::Liked(TweetId::new(record.at("subject.uri").string()?).ok()?)
            }
            None if is(collection, PROFILE) && record.at("labels.values").items().next().is_some() => {
                Happening::OptedOut(did)
            }
            None if is(account.get("active"), "false")
                && !STILL_PUBLIC.iter().any(|status| is(account.get("status"), status)) =>
            {
                Happening::Left(did)
            }
            None => Happening::Other,
        })
    }

    /// Of the post or repost that it is about.
    fn uri(&self) -> Option<String> {
        let collection =
            self.commit.get("collection").text().filter(|name| [POST, REPOST].contains(&name.as_ref()))?;
        Some(format!(
            "at://{}/{collection}/{}",
            self.fields.get("did").text()?,
            self.commit.get("rkey").text()?
        ))
    }
}

fn is(value: Json, word: &str) -> bool {
    value.text().is_some_and(|found| found == word)
}
