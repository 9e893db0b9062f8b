//! Bytes in, records out. `docs/formats.md` lists the formats and the fields read from each.
//!
//! `input` turns the bytes into text, which `json` or `table` cuts into records. A platform's own
//! shape has a file in `posts`; any other object, and any row of a table, is a `Row` of named cells.

mod archive;
mod articles;
mod cell;
mod conventions;
mod error;
mod examples;
mod file;
mod follows;
mod html;
mod input;
mod json;
mod kind;
mod labelled_trends;
pub mod limits;
mod names;
mod options;
mod posts;
mod reader;
mod recognised;
mod row;
mod short_links;
mod sniff;
mod spreadsheet;
mod table;
#[cfg(test)]
mod tests;
mod time;
mod workbook;

use std::io::Read;
use std::ops::ControlFlow;

pub use articles::{NoArticle, Page, feeds_of_page, read_feed, read_page, refresh_target};
pub use error::{FormatError, Rejection};
pub use follows::FollowRecord;
pub use input::decode_document;
pub use labelled_trends::LabelledTrendRecord;
pub use options::{DateOrder, ReadOptions, UploadParams};
pub use posts::{
    Entry, Happening, JETSTREAM_COLLECTIONS, JetstreamEvent, LongText, Notice, platform_name,
    read_platform_posts,
};
pub use recognised::Recognised;
pub use short_links::ShortLinkRecord;
pub use sniff::is_web_page;
pub use spreadsheet::defused;
pub use time::{TimeError, parse_time};

use crate::records::{ArticleRecord, Example};

/// Hands each post and notice of a file to `sink`, until the file ends or `sink` breaks.
pub fn read_tweets(
    input: impl Read,
    options: &ReadOptions,
    mut sink: impl FnMut(Result<Entry, Rejection>) -> ControlFlow<()>,
) -> Result<Recognised, FormatError> {
    let placed = |(line, entry)| match entry {
        Entry::LongText(text) => Entry::LongText(LongText { line, ..text }),
        entry => entry,
    };
    file::read(Box::new(input), options, &mut |record| sink(record.map(placed)))
}

/// Hands each article of a file to `sink`, with its line or, in a feed, its place among the items.
pub fn read_articles(
    input: impl Read,
    options: &ReadOptions,
    mut sink: impl FnMut(Result<(u64, ArticleRecord), Rejection>) -> ControlFlow<()>,
) -> Result<Recognised, FormatError> {
    file::read(Box::new(input), options, &mut sink)
}

/// Hands each pair of a short and a long address to `sink`, with its line.
pub fn read_short_links(
    input: impl Read,
    options: &ReadOptions,
    mut sink: impl FnMut(Result<(u64, ShortLinkRecord), Rejection>) -> ControlFlow<()>,
) -> Result<Recognised, FormatError> {
    file::read(Box::new(input), options, &mut sink)
}

/// Hands each labelled trend to `sink`, with its line.
pub fn read_labelled_trends(
    input: impl Read,
    options: &ReadOptions,
    mut sink: impl FnMut(Result<(u64, LabelledTrendRecord), Rejection>) -> ControlFlow<()>,
) -> Result<Recognised, FormatError> {
    file::read(Box::new(input), options, &mut sink)
}

/// Hands each edge of a follower graph to `sink`, with its line.
pub fn read_follows(
    input: impl Read,
    options: &ReadOptions,
    mut sink: impl FnMut(Result<(u64, FollowRecord), Rejection>) -> ControlFlow<()>,
) -> Result<Recognised, FormatError> {
    file::read(Box::new(input), options, &mut sink)
}

/// Hands each labelled text of a file to `sink`.
pub fn read_examples(
    input: impl Read,
    options: &ReadOptions,
    mut sink: impl FnMut(Result<Example, Rejection>) -> ControlFlow<()>,
) -> Result<Recognised, FormatError> {
    file::read::<Example>(Box::new(input), options, &mut |record| sink(record.map(|(_, example)| example)))
}
