//! What a file may hold. Each limit lies well above real use.

/// A file, once it is unpacked.
pub const MAX_FILE_BYTES: u64 = 64 << 30;

/// A ZIP archive or a workbook, which is kept on the disk while it is read.
pub const MAX_ZIP_BYTES: u64 = 4 << 30;

/// The files in a ZIP archive. One of Twitter's has a file for each picture.
pub const MAX_ZIP_MEMBERS: usize = 200_000;

/// A workbook, once it is unpacked. Its texts are held in memory.
pub const MAX_WORKBOOK_BYTES: u64 = 1 << 30;

/// Posts pack to a tenth or a thirtieth of their size. A file that is made to keep a server busy packs to a thousandth.
pub const MAX_PACKING_RATIO: u64 = 250;

/// What any file may unpack to, whatever its ratio.
pub const FREE_UNPACKED_BYTES: u64 = 64 << 20;

pub fn max_unpacked(packed: u64) -> u64 {
    FREE_UNPACKED_BYTES + MAX_PACKING_RATIO * packed
}

/// A JSON object or a row. A full page of Twitter's v2 search, or a heavy web page, has about 3 MiB.
pub const MAX_RECORD_BYTES: usize = 8 << 20;

/// How far the next record is looked for after a broken or oversized one.
pub const MAX_SKIPPED_BYTES: usize = 64 << 20;

/// Levels of JSON, or of a feed's XML. A quote inside a retweet in X's web replies has about 25.
pub const MAX_NESTING: usize = 64;

/// Levels of HTML elements. A news page has about 30.
pub const MAX_HTML_NESTING: usize = 256;

/// Elements and pieces of text in a page. A heavy news page has about 10,000.
pub const MAX_HTML_NODES: usize = 200_000;

/// An RSS or Atom feed, which is read whole. One with whole articles in it has about 2 MiB.
pub const MAX_FEED_BYTES: usize = 16 << 20;

/// An item has about 15.
pub const MAX_FEED_ELEMENTS: usize = 200_000;

/// A post's text. X allows 25,000 characters.
pub const MAX_TEXT_BYTES: usize = 128 << 10;

/// A post's links, mentions or hashtags, and an article's aliases.
pub const MAX_LIST_ITEMS: usize = 1000;
pub const MAX_LIST_BYTES: usize = 512 << 10;

/// The tweets of one labelled trend.
pub const MAX_TREND_TWEETS: usize = 50_000;

/// Columns of a table, as in Excel.
pub const MAX_COLUMNS: usize = 16_384;

/// Rows held back until a later one shows how the file writes its dates or ids.
pub const MAX_HELD_BYTES: usize = 32 << 20;
