//! Cuts a stream of JSON into its objects, whether they stand one a line, in arrays or pretty-printed,
//! and finds the next good one after a broken one.

use super::scan::{self, Extent};
use crate::formats::error::{Fault, FormatError, excerpt};
use crate::formats::input::Input;
use crate::formats::limits::{MAX_NESTING, MAX_RECORD_BYTES, MAX_SKIPPED_BYTES};
use crate::formats::sniff;

/// Enough to see the whole prefix of an archive's file, or the indentation of a line.
const LOOKAHEAD: usize = 256;

/// A line, and the text of the object that starts on it.
pub type Frame<'a> = (u64, Result<&'a str, Fault>);

pub struct Frames<'a> {
    input: Input<'a>,
    open_arrays: usize,
    /// The list was inside an object too large to hold, whose other members follow it.
    in_envelope: bool,
    /// Of the line on which the current record starts.
    indent: usize,
}

impl<'a> Frames<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self { input, open_arrays: 0, in_envelope: false, indent: 0 }
    }

    pub fn next(&mut self) -> Result<Option<Frame<'_>>, FormatError> {
        loop {
            self.input.fill(LOOKAHEAD)?;
            let (line, rest) = (self.input.line(), self.input.rest());
            let Some(first) = rest.chars().next() else {
                let cut = std::mem::take(&mut self.open_arrays) > 0;
                return Ok(cut
                    .then(|| (line, Err(invalid("the file ends before its list does: was it cut short?")))));
            };
            match first {
                '{' => match self.measure()? {
                    Extent::Whole(length) => return Ok(Some((line, Ok(self.input.take(length))))),
                    broken if self.enter_envelope(&broken) => continue,
                    broken => return Ok(Some((line, Err(self.skip_broken(&broken)?)))),
                },
                '\n' => {
                    self.indent =
                        rest[1..].bytes().take(LOOKAHEAD / 2).take_while(|b| b" \t".contains(b)).count()
                }
                '[' => self.open_arrays += 1,
                ']' if self.open_arrays == 1 && self.in_envelope => {
                    (self.open_arrays, self.in_envelope) = (0, false);
                    self.skip_to_record(0)?;
                    continue;
                }
                ']' => self.open_arrays = self.open_arrays.saturating_sub(1),
                ',' | ';' | '\u{1e}' | '\u{feff}' => {}
                _ if first.is_whitespace() => {}
                _ => match self.skip_other()? {
                    Some(fault) => return Ok(Some((line, Err(fault)))),
                    None => continue,
                },
            }
            self.input.take(first.len_utf8());
        }
    }

    fn measure(&mut self) -> Result<Extent, FormatError> {
        loop {
            let rest = self.input.rest().as_bytes();
            match scan::object(&rest[..rest.len().min(MAX_RECORD_BYTES)]) {
                Extent::Open if !self.input.ended() && rest.len() < MAX_RECORD_BYTES => self.input.grow()?,
                extent => return Ok(extent),
            }
        }
    }

    /// Steps into the list of a `{"tweets": [...]}` that is too large to hold.
    fn enter_envelope(&mut self, extent: &Extent) -> bool {
        let too_large = *extent == Extent::Open && self.input.rest().len() >= MAX_RECORD_BYTES;
        let start =
            (too_large && self.open_arrays == 0).then(|| scan::list_start(self.input.rest())).flatten();
        start
            .inspect(|&start| {
                self.input.take(start);
                self.in_envelope = true;
            })
            .is_some()
    }

    fn skip_broken(&mut self, extent: &Extent) -> Result<Fault, FormatError> {
        let (first, too_large) = (self.input.line(), self.input.rest().len() >= MAX_RECORD_BYTES);
        if !self.skip_to_record(self.indent)? {
            self.open_arrays = 0;
        }
        let skipped = match self.input.line() - 1 {
            last if last > first => format!("; lines {first} to {last} were skipped"),
            _ => String::new(),
        };
        Ok(match extent {
            Extent::TooDeep => {
                Fault::new("too_deep", format!("the record nests deeper than {MAX_NESTING} levels{skipped}"))
            }
            Extent::Open if too_large => {
                let limit = MAX_RECORD_BYTES >> 20;
                Fault::new(
                    "record_too_large",
                    format!("the record is larger than {limit} MiB: send one a line{skipped}"),
                )
            }
            _ => invalid(format!("the record is cut short, or lacks a closing quote or bracket{skipped}")),
        })
    }

    /// Says whether there is another record.
    fn skip_to_record(&mut self, indent: usize) -> Result<bool, FormatError> {
        let (line, mut skipped) = (self.input.line(), 0);
        while skipped <= MAX_SKIPPED_BYTES {
            let rest = self.input.rest();
            let found = scan::next_record(rest.as_bytes(), indent);
            if found.is_some() || self.input.ended() {
                self.input.take(found.unwrap_or(rest.len()));
                return Ok(found.is_some());
            }
            skipped += self.input.take(rest.floor_char_boundary(rest.len().saturating_sub(LOOKAHEAD))).len();
            self.input.grow()?;
        }
        Err(FormatError::RecordTooLarge { line })
    }

    /// Passes what is not an object: an item of a list, or else the rest of the line.
    fn skip_other(&mut self) -> Result<Option<Fault>, FormatError> {
        let length = loop {
            let rest = self.input.rest();
            let end = match rest.starts_with('"').then(|| scan::string(rest.as_bytes())) {
                _ if sniff::is_assignment(rest) => rest.find(['=', '\n']).map(|at| at + 1),
                _ if self.open_arrays == 0 || sniff::is_remark(rest) => rest.find('\n'),
                Some(Extent::Whole(length)) => Some(length),
                Some(Extent::Open) => None,
                _ => rest.find([',', ']', '\n']),
            };
            match end {
                Some(length) => break length,
                None if self.input.ended() => break rest.len(),
                None if rest.len() > MAX_RECORD_BYTES => {
                    return Err(FormatError::RecordTooLarge { line: self.input.line() });
                }
                None => self.input.grow()?,
            }
        };
        let text = self.input.take(length);
        let harmless = sniff::is_remark(text) || sniff::is_assignment(text);
        Ok((!harmless).then(|| invalid(format!("a record is a JSON object, but this is {}", excerpt(text)))))
    }
}

fn invalid(detail: impl Into<String>) -> Fault {
    Fault::new("invalid_json", detail)
}
