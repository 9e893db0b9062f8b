//! What can be wrong with one record, and with a file as a whole.

use serde::Serialize;
use utoipa::ToSchema;

use super::limits::{
    MAX_FEED_BYTES, MAX_FEED_ELEMENTS, MAX_FILE_BYTES, MAX_NESTING, MAX_PACKING_RATIO, MAX_RECORD_BYTES,
    MAX_WORKBOOK_BYTES, MAX_ZIP_BYTES, MAX_ZIP_MEMBERS,
};

const DECLARE_CHARSET: &str =
    "save the file as UTF-8, or name its character set, as in `?charset=windows-1254`";

/// A record that was left out. The others are not affected.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Rejection {
    /// Where the record starts, from 1. In a feed, the item's place.
    #[schema(example = 17)]
    pub line: u64,
    #[schema(example = "missing_text")]
    pub code: &'static str,
    pub detail: String,
}

impl Rejection {
    pub(super) fn in_part(self, name: &str) -> Self {
        Self { detail: format!("in `{name}`: {}", self.detail), ..self }
    }
}

/// A rejection whose line is not known yet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Fault {
    code: &'static str,
    detail: String,
}

impl Fault {
    pub fn new(code: &'static str, detail: impl Into<String>) -> Self {
        Self { code, detail: detail.into() }
    }

    pub fn bad_encoding() -> Self {
        Self::new(
            "bad_encoding",
            format!("the record has bytes that don't fit the encoding: {DECLARE_CHARSET}"),
        )
    }

    pub fn is_rounded_id(&self) -> bool {
        self.code == "rounded_id"
    }

    pub fn at(self, line: u64) -> Rejection {
        Rejection { line, code: self.code, detail: self.detail }
    }
}

/// The start of a user's value, for a message.
pub(super) fn excerpt(value: &str) -> String {
    const SHOWN: usize = 120;
    let shown: String = value.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let more = if value.chars().nth(SHOWN).is_some() { "…" } else { "" };
    format!("`{shown}{more}`")
}

/// Why a file could not be read to its end. The records before the fault have been handed over.
#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error("the upload broke off ({0}): send it again")]
    Io(std::io::Error),
    #[error("the compressed data is damaged or cut short ({0}): compress the file again")]
    Compression(std::io::Error),
    #[error("{0}")]
    Parameter(String),
    #[error("the file has bytes that don't fit its encoding: {DECLARE_CHARSET}")]
    Encoding,
    #[error(
        "the file looks like {looks_like}. Accepted here: {accepted}; plain, or packed with gzip, zstd or ZIP"
    )]
    Unsupported { looks_like: &'static str, accepted: &'static str },
    #[error(
        "no row names a column for `{field}`; the file starts with {first_line}. Add a header row, or \
         name the column, as in `?columns={field}:NAME`. Accepted here: {accepted}"
    )]
    NoHeader { field: &'static str, first_line: String, accepted: &'static str },
    #[error(
        "line {line}: {value} could have the day or the month first, and no date near it settles that: \
         add `?date_order=dmy` or `?date_order=mdy`"
    )]
    AmbiguousDate { line: u64, value: String },
    #[error("the feed cannot be read ({0}): check that it is whole RSS, Atom or JSON Feed")]
    Feed(String),
    #[error("the file is larger than {} GiB: split it", MAX_FILE_BYTES >> 30)]
    FileTooLarge,
    #[error("the file unpacks to more than {MAX_PACKING_RATIO} times its size: send it unpacked")]
    PackedTooWell,
    #[error("the ZIP archive has more than {} GiB or {MAX_ZIP_MEMBERS} files: unpack it, and send the files with records", MAX_ZIP_BYTES >> 30)]
    ZipTooLarge,
    #[error("the workbook unpacks to more than {} GiB: save the sheet as CSV UTF-8", MAX_WORKBOOK_BYTES >> 30)]
    WorkbookTooLarge,
    #[error("the workbook cannot be read ({0}): save the sheet as CSV UTF-8")]
    Workbook(String),
    #[error("line {line}: a record is larger than {} MiB: send one record a line", MAX_RECORD_BYTES >> 20)]
    RecordTooLarge { line: u64 },
    #[error("the feed is larger than {} MiB: split it, or send JSON Lines", MAX_FEED_BYTES >> 20)]
    FeedTooLarge,
    #[error(
        "the feed has more than {MAX_FEED_ELEMENTS} elements or {MAX_NESTING} levels: split it, or send JSON Lines"
    )]
    FeedTooComplex,
    /// With the name of the sheet, or of the file in a ZIP archive.
    #[error("in `{0}`: {1}")]
    InPart(String, Box<Self>),
}

impl FormatError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io(_) => "upload_interrupted",
            Self::Compression(_) => "bad_gzip",
            Self::Parameter(_) => "invalid_parameter",
            Self::Encoding => "bad_encoding",
            Self::Unsupported { .. } | Self::Workbook(_) => "unsupported_format",
            Self::NoHeader { .. } => "missing_column",
            Self::AmbiguousDate { .. } => "ambiguous_date",
            Self::Feed(_) => "bad_feed",
            Self::FileTooLarge
            | Self::PackedTooWell
            | Self::ZipTooLarge
            | Self::WorkbookTooLarge
            | Self::FeedTooLarge
            | Self::FeedTooComplex => "file_too_large",
            Self::RecordTooLarge { .. } => "record_too_large",
            Self::InPart(_, error) => error.code(),
        }
    }

    pub fn is_limit(&self) -> bool {
        matches!(self.code(), "file_too_large" | "record_too_large")
    }
}
