//! The tweets of which it is not plain what they link.

use super::{Corpus, Doc, Segment};
use crate::links::Shorteners;
use crate::records::Period;

impl Corpus {
    /// The tweets in `period`, and maybe the undated ones, that have links and only short ones.
    /// Each segment remembers its own, so a process must always ask with the same `shorteners`.
    pub fn with_only_short_links<'a>(
        &'a self,
        period: Period,
        undated: bool,
        shorteners: &'a Shorteners,
    ) -> impl Iterator<Item = Doc<'a>> {
        self.segments.iter().flat_map(move |segment| {
            let ranges = [0..if undated { segment.undated } else { 0 }, segment.dated(period)];
            ranges.into_iter().filter(|range| !range.is_empty()).flat_map(move |range| {
                let docs = segment.short_only.get_or_init(|| short_only(segment, shorteners));
                let place = |doc| docs.partition_point(|&at| at < doc);
                docs[place(range.start)..place(range.end)].iter().map(|&at| segment.doc(at))
            })
        })
    }
}

fn short_only(segment: &Segment, shorteners: &Shorteners) -> Vec<u32> {
    let linking = segment.docs().filter(|doc| !doc.links().is_empty());
    linking
        .filter(|doc| doc.addresses().all(|(_, address)| shorteners.has(address)))
        .map(|doc| doc.at)
        .collect()
}
