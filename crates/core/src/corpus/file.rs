//! A segment as a file: its outline, the lengths of its columns, and the columns as they lie in memory.

use std::io::{self, Write};

use bytemuck::{bytes_of, pod_read_unaligned};
use bytes::Bytes;

use super::Segment;
use super::segment::Outline;
use crate::links::RULES_VERSION;
use crate::text::ANALYZER_VERSION;

/// Raise it when the columns change, or what a `Draft` makes of a tweet.
const LAYOUT: u32 = 1;

/// Files of another format are of no use.
pub const FILE_FORMAT: u32 = RULES_VERSION << 16 | ANALYZER_VERSION << 8 | LAYOUT;

const WORD: usize = size_of::<u64>();

impl Segment {
    pub fn file(&self) -> Option<u64> {
        self.file
    }

    /// It does not write which docs are deleted.
    pub fn write(&self, output: &mut impl Write) -> io::Result<()> {
        let mut copy = self.clone();
        let columns = Vec::from_iter(copy.columns());
        output.write_all(bytes_of(&self.outline))?;
        for column in &columns {
            output.write_all(&(column.len() as u64).to_ne_bytes())?;
        }
        columns.iter().try_for_each(|column| {
            output.write_all(column)?;
            output.write_all(&[0; WORD][..column.len().next_multiple_of(WORD) - column.len()])
        })
    }

    /// Reads only the start of `content`, which is aligned for any number. `None` if it is cut short, or too long.
    pub fn read(file: u64, mut content: Bytes) -> Option<Self> {
        let mut take = |length: usize| (length <= content.len()).then(|| content.split_to(length));
        let outline = pod_read_unaligned(&take(size_of::<Outline>())?);
        let mut segment = Self { outline, file: Some(file), ..Self::of_docs([]) };
        let columns = Vec::from_iter(segment.columns());
        let lengths = take(WORD * columns.len())?;
        for (column, &length) in columns.into_iter().zip(lengths.as_chunks().0) {
            let length = u64::from_ne_bytes(length) as usize;
            let padded = take(length.checked_next_multiple_of(WORD)?)?;
            // An empty slice of `Bytes` has no alignment.
            if length > 0 {
                *column = padded.slice(..length);
            }
        }
        content.is_empty().then_some(segment)
    }

    fn columns(&mut self) -> impl Iterator<Item = &mut Bytes> {
        let texts = [&mut self.ids, &mut self.handles, &mut self.platforms, &mut self.addresses];
        let hashes = [
            self.terms.columns(),
            self.tags.columns(),
            self.links.columns(),
            self.mentions.columns(),
            self.names.columns(),
        ];
        let postings = [
            &mut self.by_key,
            &mut self.by_original,
            &mut self.by_parent,
            &mut self.by_link,
            &mut self.by_language,
            &mut self.by_term,
            &mut self.by_name,
        ];
        [&mut self.times.bytes, &mut self.rows.bytes]
            .into_iter()
            .chain(texts.into_iter().flat_map(|texts| texts.columns()))
            .chain(hashes.into_iter().flatten())
            .chain(postings.into_iter().flat_map(|postings| postings.columns()))
    }
}
