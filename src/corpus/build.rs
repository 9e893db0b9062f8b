//! Making a segment, from tweets or from the docs of other segments.

use rustc_hash::{FxHashMap, FxHashSet};

use super::column::{Column, Lists, ListsBuilder};
use super::doc::LANGUAGES;
use super::postings::Postings;
use super::segment::{ABSENT, Row, UNDATED};
use super::{AuthorKey, Doc, Segment, TweetKey, Version};
use crate::links::{self, LinkKey};
use crate::records::{Tweet, TweetId};
use crate::text::{self, Language, Term};

impl Segment {
    /// Analyses and indexes tweets with distinct ids, each with the version that wrote it.
    pub fn of_tweets<'a>(tweets: impl IntoIterator<Item = (&'a Tweet, Version)>) -> Self {
        let mut tweets: Vec<_> = tweets
            .into_iter()
            .map(|(tweet, version)| {
                let micros = tweet.created_at.map_or(UNDATED, |time| time.timestamp_micros());
                (micros, TweetKey::of(tweet.id.as_str()), tweet, version)
            })
            .collect();
        tweets.sort_unstable_by_key(|&(micros, key, ..)| (micros, key));
        let mut builder = Builder::default();
        for (micros, key, tweet, version) in tweets {
            builder.push_tweet(micros, key, tweet, version);
        }
        builder.finish()
    }

    pub(super) fn of_docs<'a>(docs: impl IntoIterator<Item = Doc<'a>>) -> Self {
        let mut docs: Vec<_> = docs.into_iter().map(|doc| (doc.micros(), doc.key(), doc)).collect();
        docs.sort_by_key(|&(micros, key, _)| (micros, key));
        let mut builder = Builder::default();
        docs.into_iter().for_each(|(.., doc)| builder.push_doc(doc));
        builder.finish()
    }
}

#[derive(Default)]
struct Builder {
    times: Vec<i64>,
    rows: Vec<Row>,
    ids: ListsBuilder<u8>,
    handles: ListsBuilder<u8>,
    platforms: ListsBuilder<u8>,
    terms: ListsBuilder<Term>,
    links: ListsBuilder<LinkKey>,
    mentions: ListsBuilder<AuthorKey>,
    addresses: FxHashMap<u64, Box<str>>,
}

impl Builder {
    fn push_tweet(&mut self, micros: i64, key: TweetKey, tweet: &Tweet, version: Version) {
        let language = Language::of(tweet.language.as_deref(), &tweet.text);
        let key_of = |id: &Option<TweetId>| id.as_ref().map_or(ABSENT, |id| TweetKey::of(id.as_str()).0);
        self.times.push(micros);
        self.rows.push(Row {
            key: key.0,
            author: AuthorKey::of_tweet(tweet).map_or(ABSENT, |author| author.0),
            retweet_of: key_of(&tweet.retweet_of),
            reply_to: key_of(&tweet.reply_to),
            quote_of: key_of(&tweet.quote_of),
            version,
            language: LANGUAGES.iter().position(|&known| known == language).unwrap_or_default() as u32,
            post_type: tweet.post_type() as u32,
        });
        self.ids.push(tweet.id.as_str().as_bytes());
        self.handles.push(tweet.author.as_deref().unwrap_or_default().as_bytes());
        self.platforms.push(tweet.platform.as_deref().unwrap_or_default().as_bytes());
        self.terms.push(&distinct(text::terms(&tweet.text, language)));
        self.mentions.push(&mentions(tweet));
        let links: Vec<_> =
            links::of_tweet(tweet).iter().map(|url| self.remember(url.key(), url.as_str())).collect();
        self.links.push(&links);
    }

    fn push_doc(&mut self, doc: Doc) {
        let (segment, at) = (doc.segment, doc.at as usize);
        self.times.push(doc.micros());
        self.rows.push(*doc.row());
        self.ids.push(segment.ids.get(at));
        self.handles.push(segment.handles.get(at));
        self.platforms.push(segment.platforms.get(at));
        self.terms.push(doc.terms());
        self.mentions.push(doc.mentions());
        self.links.push(doc.links());
        for (link, address) in doc.addresses() {
            self.remember(link, address);
        }
    }

    fn remember(&mut self, link: LinkKey, address: &str) -> LinkKey {
        self.addresses.entry(link.0).or_insert_with(|| address.into());
        link
    }

    fn finish(self) -> Segment {
        let (terms, links) = (self.terms.finish(), self.links.finish());
        let by_link = invert(&links);
        let mut addresses = ListsBuilder::default();
        by_link.iter().for_each(|(link, _)| addresses.push(self.addresses[&link].as_bytes()));
        let by_field = |field: fn(&Row) -> u64| {
            let pairs = self.rows.iter().map(field).zip(0..).filter(|&(key, _)| key != ABSENT);
            Postings::build(pairs.clone(), pairs.count())
        };
        let versions = self.rows.iter().map(|row| row.version);
        Segment {
            versions: versions.clone().min().unwrap_or_default()..=versions.max().unwrap_or_default(),
            undated: self.times.partition_point(|&micros| micros == UNDATED) as u32,
            short_only: Default::default(),
            by_key: by_field(|row| row.key),
            by_original: by_field(|row| row.retweet_of),
            by_term: invert(&terms),
            by_link,
            times: Column::Heap(self.times),
            rows: Column::Heap(self.rows),
            ids: self.ids.finish(),
            handles: self.handles.finish(),
            platforms: self.platforms.finish(),
            terms,
            links,
            mentions: self.mentions.finish(),
            addresses: addresses.finish(),
        }
    }
}

fn invert<T: bytemuck::Pod>(lists: &Lists<T>) -> Postings {
    let pairs =
        lists.iter().zip(0..).flat_map(|(list, doc)| list.iter().map(move |&key| (bytemuck::cast(key), doc)));
    Postings::build(pairs, lists.total())
}

fn distinct(mut terms: Vec<Term>) -> Vec<Term> {
    /// Up to here, scanning is quicker than hashing.
    const SHORT: usize = 64;
    if terms.len() > SHORT {
        let mut seen = FxHashSet::default();
        terms.retain(|&term| seen.insert(term));
        return terms;
    }
    let mut kept = 0;
    for at in 0..terms.len() {
        if !terms[..kept].contains(&terms[at]) {
            terms.swap(kept, at);
            kept += 1;
        }
    }
    terms.truncate(kept);
    terms
}

fn mentions(tweet: &Tweet) -> Vec<AuthorKey> {
    let in_handle = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let written = tweet.text.match_indices('@').filter(|&(at, _)| !tweet.text[..at].ends_with(in_handle));
    let written = written.filter_map(|(at, _)| tweet.text[at + 1..].split(|c| !in_handle(c)).next());
    let mut accounts: Vec<_> = match tweet.mentions.as_slice() {
        [] => written.filter(|handle| !handle.is_empty()).map(AuthorKey::of).collect(),
        listed => listed.iter().map(|handle| AuthorKey::of(handle)).collect(),
    };
    accounts.sort_unstable();
    accounts.dedup();
    accounts
}
