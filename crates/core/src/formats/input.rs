//! Bytes as a stream of text: gzip and zstd undone, the character set decoded, lines ending in `\n`, no NUL.

use std::cell::Cell;
use std::io::{self, Cursor, ErrorKind, Read};
use std::rc::Rc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};
use flate2::read::MultiGzDecoder;

use super::error::{FormatError, excerpt};
use super::limits::{MAX_FILE_BYTES, max_unpacked};
use super::sniff;

/// Stands for bytes that don't fit the encoding, so that they cost only their own record.
/// The file's own NULs are dropped, which leaves the character free.
const MALFORMED: &str = "\0";

const BLOCK_BYTES: usize = 64 << 10;

/// The dumps of Reddit are packed with `--long=31`. The window takes memory only as it fills.
const ZSTD_WINDOW_LOG: u32 = 31;

pub type Source<'a> = Box<dyn Read + 'a>;

pub struct Input<'a> {
    source: Source<'a>,
    decoder: Decoder,
    block: Vec<u8>,
    bytes_read: u64,
    bytes_received: Rc<Cell<u64>>,
    after_return: bool,
    ended: bool,
    text: String,
    taken: usize,
    line: u64,
}

impl<'a> Input<'a> {
    /// `accepted` names the formats that the caller reads, for the message about a file that is not text.
    pub fn open(
        source: Source<'a>,
        charset: Option<&str>,
        accepted: &'static str,
    ) -> Result<Self, FormatError> {
        let bytes_received = Rc::default();
        let (mut head, mut source) =
            peek(Box::new(Upload { source, bytes_received: Rc::clone(&bytes_received) }))?;
        // Twice, for a gzipped file that is sent with `Content-Encoding: gzip`.
        for _ in 0..2 {
            if infer::archive::is_gz(&head) {
                (head, source) = peek(Box::new(MultiGzDecoder::new(source)))?;
            } else if infer::archive::is_zst(&head) {
                let mut decoder = zstd::Decoder::new(source).map_err(blame)?;
                decoder.window_log_max(ZSTD_WINDOW_LOG).map_err(blame)?;
                (head, source) = peek(Box::new(decoder))?;
            }
        }
        let encoding = encoding(&head, charset)?;
        if let Some(looks_like) = sniff::binary(&head, encoding) {
            return Err(FormatError::Unsupported { looks_like, accepted });
        }
        Ok(Self {
            source,
            decoder: encoding.new_decoder(),
            block: vec![0; BLOCK_BYTES],
            bytes_read: 0,
            bytes_received,
            after_return: false,
            ended: false,
            text: String::new(),
            taken: 0,
            line: 1,
        })
    }

    /// The text that has been read and not yet taken.
    pub fn rest(&self) -> &str {
        &self.text[self.taken..]
    }

    /// The line on which `rest` starts.
    pub fn line(&self) -> u64 {
        self.line
    }

    pub fn ended(&self) -> bool {
        self.ended
    }

    pub fn take(&mut self, length: usize) -> &str {
        let taken = &self.text[self.taken..self.taken + length];
        self.line += memchr::memchr_iter(b'\n', taken.as_bytes()).count() as u64;
        self.taken += length;
        taken
    }

    /// Doubles `rest`, so that scanning a long record again after each call stays linear.
    pub fn grow(&mut self) -> Result<(), FormatError> {
        self.fill(2 * self.rest().len() + 1)
    }

    /// Reads until `rest` has `length` bytes, or the file ends.
    pub fn fill(&mut self, length: usize) -> Result<(), FormatError> {
        if self.rest().len() < length {
            self.text.drain(..self.taken);
            self.taken = 0;
        }
        while self.rest().len() < length && !self.ended {
            match self.source.read(&mut self.block) {
                Ok(count) => self.decode(count),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(blame(error)),
            }
            if self.bytes_read > MAX_FILE_BYTES {
                return Err(FormatError::FileTooLarge);
            }
            if self.bytes_read > max_unpacked(self.bytes_received.get()) {
                return Err(FormatError::PackedTooWell);
            }
        }
        Ok(())
    }

    fn decode(&mut self, count: usize) {
        self.bytes_read += count as u64;
        self.ended = count == 0;
        let mut line = String::new();
        // Real posts hold U+FFFD too. The decoder says when it wrote one, and a line at a time that tells them apart.
        for bytes in self.block[..count].split_inclusive(|&byte| byte == b'\n').chain([&[][..]]) {
            line.clear();
            line.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
            let (_, _, had_errors) = self.decoder.decode_to_string(bytes, &mut line, self.ended);
            let start = self.text.len();
            append(&mut self.text, &line, &mut self.after_return);
            if had_errors {
                let marked = self.text.split_off(start).replace(char::REPLACEMENT_CHARACTER, MALFORMED);
                self.text.push_str(&marked);
            }
        }
    }
}

/// Whether some bytes of `text` did not fit the encoding.
pub fn is_malformed(text: &str) -> bool {
    memchr::memchr(0, text.as_bytes()).is_some()
}

fn append(text: &mut String, mut piece: &str, after_return: &mut bool) {
    while !piece.is_empty() {
        if std::mem::take(after_return) {
            piece = piece.strip_prefix('\n').unwrap_or(piece);
        }
        let Some(at) = memchr::memchr2(b'\r', 0, piece.as_bytes()) else { return text.push_str(piece) };
        text.push_str(&piece[..at]);
        if piece.as_bytes()[at] == b'\r' {
            text.push('\n');
            *after_return = true;
        }
        piece = &piece[at + 1..];
    }
}

/// A fetched page as text, as a browser would decode it.
pub fn decode_document(bytes: &[u8], charset: Option<&str>) -> String {
    let sent =
        charset.and_then(|label| Encoding::for_label_no_replacement(label.trim_matches('"').as_bytes()));
    let guessed = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    };
    sent.or_else(|| sniff::declared_in_markup(bytes)).unwrap_or_else(guessed).decode(bytes).0.into_owned()
}

fn encoding(head: &[u8], charset: Option<&str>) -> Result<&'static Encoding, FormatError> {
    let Some(label) = charset else { return Ok(sniff::declared_in_markup(head).unwrap_or(UTF_8)) };
    Encoding::for_label_no_replacement(label.trim_matches('"').as_bytes()).ok_or_else(|| {
        FormatError::Parameter(format!(
            "`charset`: {} is not one such as `utf-8` or `windows-1254`",
            excerpt(label)
        ))
    })
}

/// The first bytes, and a source that still starts with them.
fn peek(mut source: Source) -> Result<(Vec<u8>, Source), FormatError> {
    let mut head = Vec::new();
    source.by_ref().take(sniff::HEAD_BYTES as u64).read_to_end(&mut head).map_err(blame)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(source))))
}

/// Counts the bytes as they came, and marks the source's own errors, to tell them from those of the decompression above it.
struct Upload<'a> {
    source: Source<'a>,
    bytes_received: Rc<Cell<u64>>,
}

impl Read for Upload<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count =
            self.source.read(buffer).map_err(|error| io::Error::new(error.kind(), FormatError::Io(error)))?;
        self.bytes_received.update(|bytes| bytes + count as u64);
        Ok(count)
    }
}

fn blame(error: io::Error) -> FormatError {
    error.downcast().unwrap_or_else(FormatError::Compression)
}
