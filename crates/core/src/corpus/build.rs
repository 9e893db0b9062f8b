//! Making a segment: putting docs in the order of their times, and inverting them.

use super::column::ListsBuilder;
use super::postings::Postings;
use super::segment::{ABSENT, Outline, Row, UNDATED};
use super::{Doc, Draft, Segment, Version};
use crate::links::{self, LinkKey};
use crate::records::Tweet;

impl Segment {
    /// Analyses and indexes tweets with distinct ids, each with the version that wrote it.
    pub fn of_tweets<'a>(tweets: impl IntoIterator<Item = (&'a Tweet, Version)>) -> Self {
        let mut draft = Draft::default();
        tweets.into_iter().for_each(|(tweet, version)| draft.push(tweet, &links::of_tweet(tweet), version));
        Self::of_drafts(vec![draft])
    }

    /// Their tweets have distinct ids.
    pub fn of_drafts(drafts: Vec<Draft>) -> Self {
        let mut order = Vec::with_capacity(drafts.iter().map(Draft::len).sum());
        for (draft, part) in drafts.iter().zip(0_u32..) {
            let docs = draft.times.iter().zip(&draft.rows).zip(0_u32..);
            order.extend(docs.map(|((&micros, row), at)| (micros, row.key, part, at)));
        }
        order.sort_unstable();
        let mut whole = Draft::with_room_for(&drafts);
        order.into_iter().for_each(|(.., part, at)| whole.push_from(&drafts[part as usize], at as usize));
        drop(drafts);
        Self::of_ordered(whole)
    }

    pub(super) fn of_docs<'a>(docs: impl IntoIterator<Item = Doc<'a>>) -> Self {
        let mut docs: Vec<_> = docs.into_iter().map(|doc| (doc.micros(), doc.key(), doc)).collect();
        docs.sort_by_key(|&(micros, key, _)| (micros, key));
        let mut whole = Draft::default();
        docs.into_iter().for_each(|(.., doc)| whole.push_doc(doc));
        Self::of_ordered(whole)
    }

    fn of_ordered(draft: Draft) -> Self {
        let by_link = invert(&draft.links);
        let mut addresses = ListsBuilder::default();
        for (link, docs) in by_link.iter() {
            let first = docs[0] as usize;
            let place =
                draft.links.get(first).iter().position(|&own| own == LinkKey(link)).unwrap_or_default();
            addresses.push(draft.addresses.get(draft.links.range(first).start + place));
        }
        let by_field = |field: fn(&Row) -> u64| {
            let pairs = draft.rows.iter().map(field).zip(0..).filter(|&(key, _)| key != ABSENT);
            Postings::build(pairs.clone(), pairs.count())
        };
        let versions = draft.rows.iter().map(|row| row.version);
        let undated = draft.times.partition_point(|&micros| micros == UNDATED);
        Self {
            outline: Outline {
                first_version: versions.clone().min().unwrap_or_default(),
                last_version: versions.max().unwrap_or_default(),
                earliest: draft.times.get(undated).copied().unwrap_or(i64::MAX),
                latest: draft.times.last().copied().unwrap_or(UNDATED),
                undated: undated as u32,
                docs: draft.len() as u32,
            },
            deleted: Default::default(),
            file: None,
            short_only: Default::default(),
            by_key: by_field(|row| row.key),
            by_original: by_field(|row| row.retweet_of),
            by_parent: by_field(Row::parent),
            by_language: Postings::build(
                draft.rows.iter().map(|row| row.language.into()).zip(0..),
                draft.rows.len(),
            ),
            by_term: invert(&draft.terms),
            by_link,
            by_name: invert(&draft.names),
            names: draft.names.finish(),
            times: draft.times.into(),
            rows: draft.rows.into(),
            ids: draft.ids.finish(),
            handles: draft.handles.finish(),
            platforms: draft.platforms.finish(),
            terms: draft.terms.finish(),
            tags: draft.tags.finish(),
            links: draft.links.finish(),
            mentions: draft.mentions.finish(),
            addresses: addresses.finish(),
        }
    }
}

fn invert<T: bytemuck::Pod + Send>(lists: &ListsBuilder<T>) -> Postings {
    let pairs =
        lists.iter().zip(0..).flat_map(|(list, doc)| list.iter().map(move |&key| (bytemuck::cast(key), doc)));
    Postings::build(pairs, lists.total())
}
