//! ZIP archives, which are read from a temporary file since their table of contents comes last.

use std::fs::File;
use std::io::{self, BufReader, Read};

use zip::ZipArchive;

use super::error::FormatError;
use super::limits::{MAX_FILE_BYTES, MAX_ZIP_BYTES, MAX_ZIP_MEMBERS, max_unpacked};

pub const SIGNATURE: &[u8] = b"PK\x03\x04";

const DATA_ENDINGS: [&str; 9] = ["csv", "tsv", "json", "jsonl", "ndjson", "js", "xml", "rss", "atom"];

pub struct Archive {
    pub zip: ZipArchive<BufReader<File>>,
    /// In bytes.
    pub size: u64,
}

impl Archive {
    pub fn open(source: impl Read) -> Result<Self, FormatError> {
        let mut file = tempfile::tempfile().map_err(FormatError::Io)?;
        let size = io::copy(&mut source.take(MAX_ZIP_BYTES + 1), &mut file).map_err(FormatError::Io)?;
        if size > MAX_ZIP_BYTES {
            return Err(FormatError::ZipTooLarge);
        }
        let zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        if zip.len() > MAX_ZIP_MEMBERS { Err(FormatError::ZipTooLarge) } else { Ok(Self { zip, size }) }
    }

    pub fn is_workbook(&self) -> bool {
        self.zip.index_for_name("xl/workbook.xml").is_some()
    }

    /// The members with records, in the order in which they are to be read.
    pub fn data_files(&mut self) -> Result<Vec<usize>, FormatError> {
        let mut files = Vec::new();
        for index in 0..self.zip.len() {
            let member = self.zip.by_index_raw(index).map_err(damaged)?;
            let path = String::from_utf8_lossy(member.name_raw()).to_lowercase();
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
            // macOS adds a hidden twin of each file.
            if !name.starts_with('.')
                && name.rsplit_once('.').is_some_and(|(_, ending)| DATA_ENDINGS.contains(&ending))
            {
                files.push((place_in_account_archive(name), index, member.size()));
            }
        }
        if files.iter().any(|(place, ..)| place.is_some()) {
            files.retain(|(place, ..)| place.is_some());
        }
        files.sort_unstable();
        match files.iter().fold(0, |sum: u64, (.., size)| sum.saturating_add(*size)) {
            unpacked if unpacked > MAX_FILE_BYTES => Err(FormatError::FileTooLarge),
            unpacked if unpacked > max_unpacked(self.size) => Err(FormatError::PackedTooWell),
            _ => Ok(files.into_iter().map(|(_, index, _)| index).collect()),
        }
    }

    /// No more of it than the table of contents owns up to.
    pub fn member(&mut self, index: usize) -> Result<impl Read, FormatError> {
        let member = self.zip.by_index(index).map_err(damaged)?;
        let size = member.size();
        // One byte more reaches the end, at which the checksum is compared.
        Ok(member.take(size + 1))
    }
}

/// An account's archive from Twitter or Mastodon also has its likes, private messages and deleted posts, which stay unread.
fn place_in_account_archive(name: &str) -> Option<u8> {
    match name.split("-part").next()?.trim_end_matches(".js") {
        "tweets" | "tweet" | "community-tweet" | "outbox.json" => Some(0),
        "note-tweet" => Some(1),
        _ => None,
    }
}

pub fn damaged(error: impl Into<io::Error>) -> FormatError {
    FormatError::Compression(error.into())
}
