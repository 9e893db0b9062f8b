//! Cuts one row into cells.
//!
//! The `csv` crate takes a cell's opening quote at its word, so one tweet that starts with a quotation
//! in an unquoted file swallows the rows after it. Here a quote counts only if its partner ends the cell.

use std::borrow::Cow;

use crate::formats::limits::MAX_COLUMNS;

#[derive(Debug, PartialEq, Eq)]
pub enum Split<'a> {
    /// The cells, and the length of the row with its line end.
    Row(Vec<Cow<'a, str>>, usize),
    /// A quote is never closed. The length is up to the end of its line.
    Unclosed(usize),
    /// The text ends before the row does.
    Open,
}

/// The first row of `text`. `complete` says that no more text follows.
pub fn row(text: &str, separator: u8, complete: bool) -> Split<'_> {
    if text.is_empty() {
        return Split::Open;
    }
    let mut cells = Vec::new();
    let mut at = 0;
    loop {
        let rest = &text[at..];
        let (cell, length) = match quoted(rest, separator) {
            Quoted::Cell(content, length) if content.contains('"') => {
                (content.replace("\"\"", "\"").into(), length)
            }
            Quoted::Cell(content, length) => (content.into(), length),
            Quoted::Unclosed if !complete => return Split::Open,
            // Tab-separated files are mostly written with no quoting at all.
            Quoted::Unclosed if separator != b'\t' => {
                return Split::Unclosed(rest.find('\n').map_or(text.len(), |end| at + end + 1));
            }
            Quoted::Unclosed | Quoted::No => {
                let length = memchr::memchr2(separator, b'\n', rest.as_bytes()).unwrap_or(rest.len());
                (rest[..length].into(), length)
            }
        };
        if cells.len() <= MAX_COLUMNS {
            cells.push(cell);
        }
        at += length + 1;
        match text.as_bytes().get(at - 1) {
            Some(b'\n') => return Split::Row(cells, at),
            Some(_) => {}
            None if complete => return Split::Row(cells, text.len()),
            None => return Split::Open,
        }
    }
}

enum Quoted<'a> {
    /// What stands between the quotes, and the length up to the separator.
    Cell(&'a str, usize),
    Unclosed,
    No,
}

fn quoted(text: &str, separator: u8) -> Quoted<'_> {
    let Some(inner) = text.trim_start_matches(' ').strip_prefix('"') else { return Quoted::No };
    let mut at = 0;
    while let Some(found) = inner[at..].find('"') {
        at += found + 1;
        if inner[at..].starts_with('"') {
            at += 1;
            continue;
        }
        let after = inner[at..].trim_start_matches(' ');
        let ends_cell = after.bytes().next().is_none_or(|byte| byte == separator || byte == b'\n');
        return if ends_cell { Quoted::Cell(&inner[..at - 1], text.len() - after.len()) } else { Quoted::No };
    }
    Quoted::Unclosed
}
