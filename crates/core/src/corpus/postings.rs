//! From a hash to the docs that have it.

use bytes::Bytes;

use super::column::{Column, Lists};

/// Keys are hashes, so their top bits spread them evenly, and a look-up reads about one key.
#[derive(Clone)]
pub(super) struct Postings {
    buckets: Column<u32>,
    keys: Column<u64>,
    docs: Lists<u32>,
}

impl Postings {
    /// `pairs` are `count` keys, each with its doc, in the order of the docs.
    pub fn build(pairs: impl Iterator<Item = (u64, u32)> + Clone, count: usize) -> Self {
        let sorted = sorted_by_key(pairs, count);
        let (mut keys, mut starts) = (Vec::new(), Vec::new());
        for (at, &(key, _)) in sorted.iter().enumerate() {
            if keys.last() != Some(&key) {
                keys.push(key);
                starts.push(at as u32);
            }
        }
        starts.push(sorted.len() as u32);
        Self {
            buckets: bucket_starts(keys.iter().copied(), shift_for(keys.len())).into(),
            keys: keys.into(),
            docs: Lists::from_parts(starts, sorted.iter().map(|&(_, doc)| doc).collect()),
        }
    }

    #[inline]
    pub fn slot(&self, key: u64) -> Option<usize> {
        let buckets = &*self.buckets;
        let bucket = (key >> (u64::BITS - (buckets.len() - 1).trailing_zeros())) as usize;
        let ends = &buckets[bucket..bucket + 2];
        let (start, end) = (ends[0] as usize, ends[1] as usize);
        self.keys[start..end].binary_search(&key).ok().map(|offset| start + offset)
    }

    /// Ascending.
    #[inline]
    pub fn docs(&self, key: u64) -> &[u32] {
        self.slot(key).map_or(&[], |slot| self.docs.get(slot))
    }

    /// In the order of the keys, which is that of their slots.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &[u32])> {
        self.keys.iter().copied().zip(self.docs.iter())
    }

    pub fn columns(&mut self) -> impl Iterator<Item = &mut Bytes> {
        [&mut self.buckets.bytes, &mut self.keys.bytes].into_iter().chain(self.docs.columns())
    }
}

fn shift_for(count: usize) -> u32 {
    u64::BITS - count.max(2).next_power_of_two().ilog2()
}

fn bucket_starts(keys: impl Iterator<Item = u64>, shift: u32) -> Vec<u32> {
    let mut starts = vec![0; (1 << (u64::BITS - shift)) + 1];
    keys.for_each(|key| starts[(key >> shift) as usize + 1] += 1);
    for bucket in 1..starts.len() {
        starts[bucket] += starts[bucket - 1];
    }
    starts
}

/// A counting sort by the top bits leaves most buckets with one key, so already in order.
fn sorted_by_key(pairs: impl Iterator<Item = (u64, u32)> + Clone, count: usize) -> Vec<(u64, u32)> {
    let shift = shift_for(count / 4);
    let starts = bucket_starts(pairs.clone().map(|(key, _)| key), shift);
    let mut next = starts.clone();
    let mut sorted = vec![(0, 0); count];
    pairs.for_each(|pair| {
        let place = &mut next[(pair.0 >> shift) as usize];
        sorted[*place as usize] = pair;
        *place += 1;
    });
    for ends in starts.windows(2).filter(|ends| ends[1] - ends[0] > 1) {
        sorted[ends[0] as usize..ends[1] as usize].sort_by_key(|&(key, _)| key);
    }
    sorted
}
