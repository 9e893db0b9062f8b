//! CSV and TSV, as spreadsheets and scripts write them.

mod header;
mod split;

use std::borrow::Cow;

pub use self::header::HEADER_ROWS;
use self::header::Header;
use self::split::Split;
use super::error::{Fault, FormatError};
use super::input::{Input, is_malformed};
use super::limits::MAX_RECORD_BYTES;
use super::reader::{Reader, Record};
use super::row::Row;
use super::spreadsheet;

pub fn read<R: Record>(
    mut input: Input,
    reader: &mut Reader<R>,
    needs_sure_header: bool,
) -> Result<(), FormatError> {
    let header = Header::find::<R>(&mut input, &reader.names, needs_sure_header)?;
    reader.names.remember(&header.names);
    reader.recognised.add_format(if header.separator == b'\t' { "TSV" } else { "CSV" });
    while !reader.stopped() {
        let (line, rest) = (input.line(), input.rest());
        let length = match split::row(rest, header.separator, input.ended() || rest.len() > MAX_RECORD_BYTES)
        {
            Split::Open if input.ended() => break,
            Split::Open => {
                input.grow()?;
                continue;
            }
            Split::Row(_, length) | Split::Unclosed(length) if length > MAX_RECORD_BYTES => {
                return Err(FormatError::RecordTooLarge { line });
            }
            Split::Unclosed(length) => {
                reader
                    .emit(line, Err(Fault::new("unclosed_quote", "a cell opens a quote that never closes")));
                length
            }
            Split::Row(cells, length) => {
                if is_malformed(&rest[..length]) {
                    reader.emit(line, Err(Fault::bad_encoding()));
                } else if !is_filler(&cells, &header) {
                    match named(cells, &header) {
                        Ok(row) => reader.row(line, row)?,
                        Err(fault) => reader.emit(line, Err(fault)),
                    }
                }
                length
            }
        };
        input.take(length);
    }
    Ok(())
}

/// An empty row, the end of a Markdown fence, or the header again where two files were joined.
fn is_filler(cells: &[Cow<str>], header: &Header) -> bool {
    cells.iter().all(|cell| cell.trim().is_empty())
        || matches!(cells, [only] if only.trim() == "```")
        || (cells.len() > 1 && cells.iter().map(|cell| cell.trim_start_matches('\u{feff}')).eq(&header.names))
}

fn named<'a>(cells: Vec<Cow<'a, str>>, header: &Header) -> Result<Row<'a>, Fault> {
    if cells.iter().skip(header.columns.len()).any(|cell| !cell.trim().is_empty()) {
        let (found, expected) = (cells.len(), header.columns.len());
        let detail = format!(
            "the row has {found} cells and the header {expected}: put quotes around a cell that holds the separator"
        );
        return Err(Fault::new("too_many_cells", detail));
    }
    let mut row = Row::default();
    row.is_table_row = true;
    for (column, cell) in header.columns.iter().zip(cells) {
        if let Some(column) = column {
            row.put(*column, spreadsheet::restored(cell));
        }
    }
    Ok(row)
}
