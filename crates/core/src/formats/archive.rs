//! ZIP archives, which are read from a temporary file since their table of contents comes last.

use std::fs::File;
use std::io::{self, BufReader, Read};

use zip::ZipArchive;

use super::error::FormatError;
use super::limits::{MAX_FILE_BYTES, MAX_ZIP_BYTES, MAX_ZIP_MEMBERS, max_unpacked};

pub const SIGNATURE: &[u8] = b"PK\x03\x04";

const DATA_ENDINGS: [&str; 9] = ["csv", "tsv", "json", "jsonl", "ndjson", "js", "xml", "rss", "atom"];

/// A file or a sheet: its name, and what it is opened by.
pub type Part<Key> = (String, Key);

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

    /// The members with records, in the order in which they are to be read, and the names of the others.
    pub fn data_files(&mut self) -> Result<(Vec<Part<usize>>, Vec<String>), FormatError> {
        let (mut files, mut others) = (Vec::new(), Vec::new());
        for index in 0..self.zip.len() {
            let member = self.zip.by_index_raw(index).map_err(damaged)?;
            let path = part_name(&String::from_utf8_lossy(member.name_raw()));
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
            if name.rsplit_once('.').is_some_and(|(_, ending)| DATA_ENDINGS.contains(&ending))
                && !is_hidden(&name)
            {
                files.push((place_in_account_archive(&name), index, path, member.size()));
            } else if !is_hidden(&name) {
                others.push(path);
            }
        }
        if files.iter().any(|(place, ..)| place.is_some()) {
            files.retain(|(place, ..)| place.is_some());
            others.clear();
        }
        files.sort_unstable();
        match files.iter().fold(0, |sum: u64, (.., size)| sum.saturating_add(*size)) {
            unpacked if unpacked > MAX_FILE_BYTES => Err(FormatError::FileTooLarge),
            unpacked if unpacked > max_unpacked(self.size) => Err(FormatError::PackedTooWell),
            _ => Ok((files.into_iter().map(|(_, index, name, _)| (name, index)).collect(), others)),
        }
    }

    /// No more of it than the table of contents owns up to.
    pub fn member(&mut self, index: usize) -> Result<impl Read, FormatError> {
        let mut head = Vec::new();
        self.zip.by_index(index).map_err(damaged)?.take(4).read_to_end(&mut head).map_err(damaged)?;
        // Each would have an allowance of its own for what it unpacks to.
        if infer::archive::is_gz(&head) || infer::archive::is_zst(&head) {
            return Err(damaged(io::Error::other("a file in the ZIP archive is packed itself")));
        }
        let member = self.zip.by_index(index).map_err(damaged)?;
        let size = member.size();
        // One byte more reaches the end, at which the checksum is compared.
        Ok(member.take(size + 1))
    }
}

/// Its end, which tells it from the others.
pub fn part_name(path: &str) -> String {
    const MAX_BYTES: usize = 200;
    path[path.ceil_char_boundary(path.len().saturating_sub(MAX_BYTES))..].replace(char::is_control, " ")
}

/// A folder has no name of its own, and macOS adds a hidden twin of each file.
fn is_hidden(name: &str) -> bool {
    name.is_empty() || name.starts_with('.')
}

/// An account's archive from Twitter or Mastodon also has its likes, private messages and deleted posts, which stay unread.
fn place_in_account_archive(name: &str) -> Option<u8> {
    match name.strip_suffix(".js").and_then(|stem| stem.split("-part").next()) {
        Some("tweets" | "tweet" | "community-tweet") => Some(0),
        None if name == "outbox.json" => Some(0),
        Some("note-tweet") => Some(1),
        _ => None,
    }
}

pub fn damaged(error: impl Into<io::Error>) -> FormatError {
    FormatError::Compression(error.into())
}
