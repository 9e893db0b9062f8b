//! The docs of a segment that have been deleted. They stay in its columns until it is written anew.

use std::ops::Range;

#[derive(Clone, Default)]
pub(super) struct Deleted {
    /// Ascending.
    pub docs: Vec<u32>,
    bits: Vec<u64>,
}

impl Deleted {
    pub fn extend(&mut self, docs: &[u32]) {
        self.docs.extend(docs);
        self.docs.sort();
        self.docs.dedup();
        self.bits.resize(self.docs.last().map_or(0, |&last| last as usize / 64 + 1), 0);
        docs.iter().for_each(|&at| self.bits[at as usize / 64] |= 1 << (at % 64));
    }

    #[inline]
    pub fn has(&self, at: u32) -> bool {
        self.bits.get(at as usize / 64).is_some_and(|bits| bits >> (at % 64) & 1 == 1)
    }

    pub fn within(&self, range: &Range<u32>) -> &[u32] {
        let before = |end| self.docs.partition_point(|&at| at < end);
        &self.docs[before(range.start)..before(range.end)]
    }

    pub fn among(&self, docs: &[u32]) -> usize {
        if self.docs.is_empty() { 0 } else { docs.iter().filter(|&&at| self.has(at)).count() }
    }
}
