//! The tweets of which it is not plain what they link.

use std::sync::{Arc, OnceLock};

use arc_swap::ArcSwapOption;

use super::segment::micros;
use super::{Corpus, Doc, Segment};
use crate::links::{LinkKey, Shorteners};
use crate::records::Period;

/// What a segment remembers of its docs, ascending.
#[derive(Clone, Default)]
pub(super) struct ShortOnly {
    /// Those that have links, and only short ones. Some may be deleted.
    all: Arc<OnceLock<Vec<u32>>>,
    /// Those of them with no known link, as of a revision.
    unresolved: Arc<ArcSwapOption<(i64, Vec<u32>)>>,
}

impl ShortOnly {
    /// For the same columns with other docs deleted.
    pub fn for_other_docs(&self) -> Self {
        Self { all: self.all.clone(), ..Self::default() }
    }
}

/// A process must always ask with the same `shorteners`, and `is_known` may change only with `revision`.
pub struct Resolution<'a> {
    pub shorteners: &'a Shorteners,
    pub revision: i64,
    pub is_known: &'a dyn Fn(LinkKey) -> bool,
}

impl Corpus {
    /// How many of the tweets in `period`, and maybe of the undated ones, have only unknown short links.
    pub fn unresolved(&self, period: Period, undated: bool, resolution: &Resolution) -> usize {
        let in_segment = |segment: &Arc<Segment>| {
            let ranges =
                [0..if undated { segment.outline.undated } else { 0 }, segment.dated(&micros(period))];
            let counts = ranges.into_iter().filter(|range| !range.is_empty()).map(|range| {
                let unresolved = segment.unresolved(resolution);
                let place = |doc| unresolved.1.partition_point(|&at| at < doc);
                place(range.end) - place(range.start)
            });
            counts.sum::<usize>()
        };
        self.segments.iter().map(in_segment).sum()
    }
}

impl Segment {
    fn unresolved(&self, resolution: &Resolution) -> Arc<(i64, Vec<u32>)> {
        let &Resolution { shorteners, revision, is_known } = resolution;
        if let Some(current) = self.short_only.unresolved.load_full().filter(|known| known.0 == revision) {
            return current;
        }
        let all = self.short_only.all.get_or_init(|| {
            let docs = (0..self.outline.docs).map(|at| Doc { segment: self, at });
            let linking = docs.filter(|doc| !doc.links().is_empty());
            let short = linking.filter(|doc| doc.addresses().all(|(_, address)| shorteners.has(address)));
            short.map(|doc| doc.at).collect()
        });
        let unknown =
            self.listed(all).filter(|doc| !doc.links().iter().copied().any(is_known)).map(|doc| doc.at);
        let current = Arc::new((revision, unknown.collect()));
        self.short_only.unresolved.store(Some(Arc::clone(&current)));
        current
    }
}
