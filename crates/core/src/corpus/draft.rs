//! Tweets that are analysed but not yet indexed. They take a third of the room of their records.

use super::column::ListsBuilder;

use super::segment::{ABSENT, Row, UNDATED};
use super::{AuthorKey, Doc, TweetKey, Version};
use crate::links::{CanonicalUrl, LinkKey};
use crate::records::{Tweet, TweetId};
use crate::text::{self, Term, distinct};

#[derive(Default)]
pub struct Draft {
    pub(super) times: Vec<i64>,
    pub(super) rows: Vec<Row>,
    pub(super) ids: ListsBuilder<u8>,
    pub(super) handles: ListsBuilder<u8>,
    pub(super) platforms: ListsBuilder<u8>,
    pub(super) terms: ListsBuilder<Term>,
    pub(super) tags: ListsBuilder<Term>,
    pub(super) mentions: ListsBuilder<AuthorKey>,
    pub(super) names: ListsBuilder<AuthorKey>,
    pub(super) links: ListsBuilder<LinkKey>,
    /// One for each value of `links`.
    pub(super) addresses: ListsBuilder<u8>,
}

impl Draft {
    pub fn len(&self) -> usize {
        self.times.len()
    }

    pub fn is_empty(&self) -> bool {
        self.times.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = TweetKey> {
        self.rows.iter().map(|row| TweetKey(row.key))
    }

    pub fn set_version(&mut self, version: Version) {
        self.rows.iter_mut().for_each(|row| row.version = version);
    }

    /// In bytes, roughly.
    pub fn weight(&self) -> usize {
        let texts = [&self.ids, &self.handles, &self.platforms, &self.addresses].map(ListsBuilder::total);
        let hashes = self.terms.total() + self.tags.total() + self.mentions.total() + self.links.total();
        size_of_val(&*self.rows) + texts.iter().sum::<usize>() + hashes * size_of::<u64>()
    }

    /// `links` are the tweet's own, and `version` is the one that wrote it.
    pub fn push(&mut self, tweet: &Tweet, links: &[CanonicalUrl], version: Version) {
        let (language, terms) = text::language_and_terms(tweet.language.as_deref(), &tweet.text);
        let key_of = |id: &Option<TweetId>| id.as_ref().map_or(ABSENT, |id| TweetKey::of(id.as_str()).0);
        self.times.push(tweet.created_at.map_or(UNDATED, |time| time.timestamp_micros()));
        self.rows.push(Row {
            key: TweetKey::of(tweet.id.as_str()).0,
            author: AuthorKey::of_byline(tweet.byline()).map_or(ABSENT, |author| author.0),
            account_id: AuthorKey::of_account_id(tweet.byline()).map_or(ABSENT, |account| account.0),
            retweet_of: key_of(&tweet.retweet_of),
            reply_to: key_of(&tweet.reply_to),
            quote_of: key_of(&tweet.quote_of),
            version,
            language: language as u32,
            post_type: tweet.post_type() as u32,
        });
        self.ids.push(tweet.id.as_str().as_bytes());
        self.handles.push(tweet.author.as_deref().unwrap_or_default().as_bytes());
        self.platforms.push(tweet.platform.as_deref().unwrap_or_default().as_bytes());
        self.terms.push(&distinct(terms));
        self.tags.push(&distinct(text::tags(&tweet.text).map(|(tag, _)| tag).collect()));
        self.mentions.push(&mentions(tweet));
        let credited = tweet.text.strip_prefix("RT @").and_then(|rest| rest.split(':').next());
        let names = [tweet.author.as_deref(), tweet.author_id.as_deref(), credited];
        self.names.push_each(names.into_iter().flatten().map(AuthorKey::loosely));
        self.links.push_each(links.iter().map(CanonicalUrl::key));
        links.iter().for_each(|link| self.addresses.push(link.as_str().as_bytes()));
    }

    pub(super) fn push_doc(&mut self, doc: Doc) {
        let (segment, at) = (doc.segment, doc.at as usize);
        self.times.push(doc.micros());
        self.rows.push(*doc.row());
        self.ids.push(segment.ids.get(at));
        self.handles.push(segment.handles.get(at));
        self.platforms.push(segment.platforms.get(at));
        self.terms.push(doc.terms());
        self.tags.push(segment.tags.get(at));
        self.mentions.push(doc.mentions());
        self.names.push(segment.names.get(at));
        self.links.push(doc.links());
        doc.addresses().for_each(|(_, address)| self.addresses.push(address.as_bytes()));
    }

    pub(super) fn push_from(&mut self, other: &Self, at: usize) {
        self.times.push(other.times[at]);
        self.rows.push(other.rows[at]);
        self.ids.push(other.ids.get(at));
        self.handles.push(other.handles.get(at));
        self.platforms.push(other.platforms.get(at));
        self.terms.push(other.terms.get(at));
        self.tags.push(other.tags.get(at));
        self.mentions.push(other.mentions.get(at));
        self.names.push(other.names.get(at));
        self.links.push(other.links.get(at));
        other.links.range(at).for_each(|link| self.addresses.push(other.addresses.get(link)));
    }

    /// Empty, with exactly the room for all that `parts` hold.
    pub(super) fn with_room_for(parts: &[Self]) -> Self {
        let tweets = parts.iter().map(Self::len).sum();
        Self {
            times: Vec::with_capacity(tweets),
            rows: Vec::with_capacity(tweets),
            ids: ListsBuilder::with_room_for(parts.iter().map(|part| &part.ids)),
            handles: ListsBuilder::with_room_for(parts.iter().map(|part| &part.handles)),
            platforms: ListsBuilder::with_room_for(parts.iter().map(|part| &part.platforms)),
            terms: ListsBuilder::with_room_for(parts.iter().map(|part| &part.terms)),
            tags: ListsBuilder::with_room_for(parts.iter().map(|part| &part.tags)),
            mentions: ListsBuilder::with_room_for(parts.iter().map(|part| &part.mentions)),
            names: ListsBuilder::with_room_for(parts.iter().map(|part| &part.names)),
            links: ListsBuilder::with_room_for(parts.iter().map(|part| &part.links)),
            addresses: ListsBuilder::with_room_for(parts.iter().map(|part| &part.addresses)),
        }
    }
}

fn mentions(tweet: &Tweet) -> Vec<AuthorKey> {
    let in_handle = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let written = tweet.text.match_indices('@').filter(|&(at, _)| !tweet.text[..at].ends_with(in_handle));
    let written = written.filter_map(|(at, _)| tweet.text[at + 1..].split(|c| !in_handle(c)).next());
    let key = |handle| AuthorKey::of_byline(tweet.byline().naming(handle));
    let mut accounts: Vec<_> = match tweet.mentions.as_slice() {
        [] => written.filter(|handle| !handle.is_empty()).filter_map(key).collect(),
        listed => listed.iter().map(String::as_str).filter_map(key).collect(),
    };
    accounts.sort_unstable();
    accounts.dedup();
    accounts
}
