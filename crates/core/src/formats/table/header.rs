//! Finds the header, and with it the separator: the row, cut in the way, that names the most fields.

use super::split::{self, Split};
use crate::formats::error::{FormatError, excerpt};
use crate::formats::input::{Input, is_malformed};
use crate::formats::names::Names;
use crate::formats::reader::Record;
use crate::formats::row::{Column, DOUBTFUL};

/// With the line end as separator, a file of one column keeps the commas in its cells.
const SEPARATORS: [u8; 5] = [b'\n', b',', b';', b'\t', b'|'];

/// Room for a title and an export's details above the header.
pub const HEADER_ROWS: usize = 50;
const BYTES_SEARCHED: usize = 256 << 10;

pub struct Header {
    pub separator: u8,
    pub names: Vec<String>,
    pub columns: Vec<Option<Column>>,
    row: usize,
    /// Where the rows start.
    end: usize,
}

impl Header {
    /// Takes the header and all above it from `input`.
    pub fn find<R: Record>(
        input: &mut Input,
        names: &Names,
        must_be_sure: bool,
    ) -> Result<Self, FormatError> {
        input.fill(BYTES_SEARCHED)?;
        let head = input.rest();
        let candidates = SEPARATORS.into_iter().flat_map(|separator| candidates(head, separator, names));
        let candidates: Vec<_> = candidates
            .filter(|header| header.columns.iter().flatten().any(|column| R::KEYS.contains(&column.field)))
            .filter(|header| !must_be_sure || header.is_sure())
            .collect();
        // The header may follow a row of group names, but a text further down cannot pass for it.
        let last_row =
            candidates.iter().filter(|header| header.fields() > 1).map(|header| header.row + 1).min();
        let best = candidates
            .into_iter()
            .filter(|header| last_row.is_none_or(|last| header.row <= last))
            .min_by_key(|header| (std::cmp::Reverse(header.fields()), header.end));
        let first_line = head.trim_start().lines().next().unwrap_or_default();
        let header = match best {
            Some(header) if !header.names.iter().any(|name| is_malformed(name)) => header,
            None if !is_malformed(first_line) => {
                let (field, first_line) = (R::KEYS[0].into(), excerpt(first_line));
                return Err(FormatError::NoHeader { field, first_line, accepted: R::ACCEPTED });
            }
            _ => return Err(FormatError::Encoding),
        };
        names.check_mapped(&header.names)?;
        input.take(header.end);
        Ok(header)
    }

    /// It has more than one name that often means something else.
    fn is_sure(&self) -> bool {
        self.fields() > 1 || self.columns.iter().flatten().any(|column| column.rank < DOUBTFUL)
    }

    /// How many different fields it names.
    fn fields(&self) -> u32 {
        self.columns.iter().flatten().fold(0u64, |seen, column| seen | column.field.bit()).count_ones()
    }
}

fn candidates(head: &str, separator: u8, known: &Names) -> Vec<Header> {
    let (mut headers, mut end) = (Vec::new(), 0);
    let blank = head.len() - head.trim_start().len();
    for row in 0..HEADER_ROWS {
        let is_first = end <= blank;
        let cells = match split::row(&head[end..], separator, true) {
            Split::Row(cells, length) => {
                end += length;
                cells
            }
            Split::Unclosed(length) => {
                end += length;
                continue;
            }
            Split::Open => break,
        };
        let names: Vec<String> = cells.into_iter().map(Into::into).collect();
        let header = Header {
            separator,
            columns: names.iter().map(|name| known.find(name)).collect(),
            names,
            row,
            end,
        };
        // Further down, one known word among others is more likely a value, such as the type `tweet`.
        let plausible = match header.names.as_slice() {
            [only] => !only.contains([',', ';', '\t', '|']),
            _ => is_first || header.fields() > 1,
        };
        if plausible {
            headers.push(header);
        }
    }
    headers
}
