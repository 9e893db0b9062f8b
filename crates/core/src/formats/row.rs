//! A flat record, from a table or a JSON object, with its cells sorted into fields by their names.

use std::borrow::Cow;

use super::error::Fault;
use super::limits::MAX_LIST_BYTES;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Id,
    Text,
    Author,
    AuthorId,
    CreatedAt,
    /// The time of day, where it has a column of its own.
    Clock,
    Urls,
    RetweetOf,
    ReplyTo,
    QuoteOf,
    Language,
    Platform,
    Permalink,
    Mentions,
    Hashtags,
    Engagement,
    Likes,
    Reposts,
    Replies,
    Quotes,
    Truncated,
    Restricted,
    Sensitive,
    Visibility,
    /// The ids of all versions of an edited tweet.
    Edits,
    /// academictwitteR gives a retweeted or quoted tweet in the same columns.
    SourceType,
    SourceId,
    SourceText,
    Url,
    Link,
    Title,
    Body,
    Html,
    Section,
    Byline,
    Aliases,
    Require,
    Exclude,
    PublishedAt,
    UpdatedAt,
    Window,
    WindowFrom,
    WindowTo,
    Short,
    Long,
    Topic,
    Day,
    Label,
    Tweets,
    Authors,
    Follower,
    Followed,
    /// Columns that are not read, but show what kind of record this is.
    OnlyOfPosts,
    UsualInPosts,
    OnlyOfArticles,
    OnlyOfPrograms,
    /// Columns that show the text to be as Twitter's API gave it, or as twarc-csv wrote it.
    Conversation,
    Twarc,
    /// Columns that only this tool writes. Its `url` or `headline` has a meaning of its own.
    Rtweet,
    CrowdTangle,
    Meltwater,
}

impl Field {
    pub fn bit(self) -> u64 {
        1 << self as u8
    }

    pub fn only_shows_kind(self) -> bool {
        self as u8 >= Self::OnlyOfPosts as u8
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Column {
    pub field: Field,
    /// Of a field's cells that have a value, that of the lowest rank is read.
    pub rank: u8,
    /// It goes by the name that the plain record gives the field.
    pub is_plain: bool,
}

/// The rank of a name that the user gave.
pub const MAPPED: u8 = 0;
/// The first rank of the names that often mean something else.
pub const DOUBTFUL: u8 = 128;

#[derive(Debug)]
pub struct Row<'a> {
    cells: Vec<(Column, Cow<'a, str>)>,
    /// A bit for each field that has a cell. Most records have few of them.
    present: u64,
    pub is_table_row: bool,
}

impl Default for Row<'_> {
    fn default() -> Self {
        Self { cells: Vec::with_capacity(8), present: 0, is_table_row: false }
    }
}

impl<'a> Row<'a> {
    pub fn put(&mut self, mut column: Column, cell: Cow<'a, str>) {
        if cell.trim_start().is_empty() {
            column.rank = if column.rank < DOUBTFUL { DOUBTFUL - 1 } else { u8::MAX };
        }
        self.present |= column.field.bit();
        match self.cells.iter_mut().find(|(held, _)| held.field == column.field) {
            Some(held) if column.rank < held.0.rank => *held = (column, cell),
            Some(_) => {}
            None => self.cells.push((column, cell)),
        }
    }

    /// The cell without the space around it, even if nothing is left.
    #[inline]
    pub fn cell(&self, field: Field) -> Option<&str> {
        if self.present & field.bit() == 0 {
            return None;
        }
        self.cells.iter().find(|(column, _)| column.field == field).map(|(_, cell)| cell.trim())
    }

    /// Of the name by which the field's cell goes.
    pub fn rank(&self, field: Field) -> Option<u8> {
        self.cells.iter().find(|(column, _)| column.field == field).map(|(column, _)| column.rank)
    }

    pub fn has_plain_name(&self, field: Field) -> bool {
        self.cells.iter().any(|(column, _)| column.field == field && column.is_plain)
    }

    /// A cell that holds a list, unless it is so long that taking it apart would cost much memory.
    pub fn list(&self, field: Field) -> Result<Option<&str>, Fault> {
        match self.value(field) {
            Some(cell) if cell.len() > MAX_LIST_BYTES => {
                let (field, limit) = (<&str>::from(field), MAX_LIST_BYTES >> 10);
                Err(Fault::new("too_long", format!("`{field}` has more than {limit} KiB")))
            }
            cell => Ok(cell),
        }
    }

    /// A cell of free text, in which `null` is a word.
    pub fn text(&self, field: Field) -> Option<&str> {
        self.cell(field).filter(|cell| !cell.is_empty())
    }

    /// A cell, unless it holds one of the ways in which programs write "nothing".
    #[inline]
    pub fn value(&self, field: Field) -> Option<&str> {
        self.cell(field).filter(|cell| {
            !matches!(
                *cell,
                "" | "null"
                    | "NULL"
                    | "None"
                    | "NA"
                    | "N/A"
                    | "n/a"
                    | "#N/A"
                    | "NaN"
                    | "nan"
                    | "NaT"
                    | "\\N"
                    | "-"
            )
        })
    }

    pub fn bytes(&self) -> usize {
        self.cells.iter().map(|(_, cell)| size_of::<(Column, Cow<str>)>() + cell.len()).sum()
    }

    pub fn into_owned(self) -> Row<'static> {
        let cells = self.cells.into_iter().map(|(column, cell)| (column, cell.into_owned().into()));
        Row { cells: cells.collect(), present: self.present, is_table_row: self.is_table_row }
    }
}
