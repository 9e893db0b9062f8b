//! Links in the order of the tweets that share them, brought up to date from the new tweets alone.

use std::cmp::Reverse;

use newsecho_core::corpus::{Corpus, Doc, Pool, Slice, Version};
use newsecho_core::links::{self, LinkKey};

use newsecho_core::records::Period;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::articles::directory::Directory;

/// Once more than one tweet in so many is new, counting them all is quicker.
const FEW_NEW: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LinkPosition(pub Reverse<u32>, pub LinkKey);

pub struct LinkOrder {
    pub version: Version,
    /// Of the whole corpus, to tell whether any has left it since.
    tweets: usize,
    pub positions: Vec<LinkPosition>,
}

/// What is counted.
pub struct Census<'a> {
    pub corpus: &'a Corpus,
    pub directory: &'a Directory,
    pub period: Period,
    pub outlet: Option<&'a str>,
}

impl Census<'_> {
    /// `earlier` is the order of the same census at another version of the tweets.
    pub fn order(&self, earlier: Option<&LinkOrder>) -> LinkOrder {
        let (version, tweets) = (self.corpus.version, self.corpus.len());
        let has_only_grown = |earlier: &&LinkOrder| {
            let new = self.corpus.written_since(earlier.version);
            earlier.version < version && earlier.tweets + new == tweets && new * FEW_NEW <= tweets
        };
        let mut positions = match earlier.filter(has_only_grown) {
            Some(earlier) => self.topped_up(earlier),
            None => counted(self.shares(&self.corpus.during(self.period), Version::MIN)),
        };
        // This sort makes use of the order that is there.
        positions.sort();
        LinkOrder { version, tweets, positions }
    }

    fn topped_up(&self, earlier: &LinkOrder) -> Vec<LinkPosition> {
        let changed = self.corpus.changes(earlier.version, &[]).scope;
        let gains = counted(self.shares(&changed.during(self.period), earlier.version));
        let mut totals: FxHashMap<_, _> = gains.iter().map(|gain| (gain.1, gain.0.0)).collect();
        let mut positions = Vec::with_capacity(earlier.positions.len() + totals.len());
        for &position in &earlier.positions {
            match totals.get_mut(&position.1) {
                Some(total) => *total += position.0.0,
                None => positions.push(position),
            }
        }
        positions.extend(totals.into_iter().map(|(link, total)| LinkPosition(Reverse(total), link)));
        positions
    }

    /// A link once for each tweet of `pool` that shares it, itself or by its original, and did not at `since`.
    fn shares(&self, pool: &Pool, since: Version) -> Vec<LinkKey> {
        let of_slice = |slice: &Slice| {
            let (mut shares, mut own) = (Vec::new(), Vec::new());
            for doc in slice.docs() {
                let mut is_new = false;
                for source in self.corpus.lineage(doc) {
                    is_new |= source.version() > since;
                    own.extend(self.links(source).map(|link| (link, is_new)));
                }
                own.sort_unstable();
                own.dedup_by_key(|(link, _)| *link);
                shares.extend(own.drain(..).filter(|&(_, is_new)| is_new).map(|(link, _)| link));
            }
            shares
        };
        pool.slices.par_iter().flat_map_iter(of_slice).collect()
    }

    /// Where a tweet's own links lead, if that is within the outlet.
    fn links(&self, doc: Doc) -> impl Iterator<Item = LinkKey> {
        let is_wanted = move |&link: &LinkKey| {
            self.outlet.is_none_or(|outlet| {
                let address = self.directory.address(link).or_else(|| doc.address(link));
                links::is_within(links::domain_of(address.unwrap_or_default()), outlet)
            })
        };
        doc.links().iter().map(|&link| self.directory.resolve(link)).filter(is_wanted)
    }
}

fn counted(mut shares: Vec<LinkKey>) -> Vec<LinkPosition> {
    shares.par_sort_unstable();
    shares.chunk_by(PartialEq::eq).map(|same| LinkPosition(Reverse(same.len() as u32), same[0])).collect()
}
