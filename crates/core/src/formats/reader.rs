//! The way from a file to its records, the same for every kind of record.

use std::ops::ControlFlow;

use super::conventions::Conventions;
use super::error::{Fault, FormatError, Rejection, excerpt};
use super::input::{Input, is_malformed};
use super::json::{Frames, Json, LIST_KEYS, Object, mended};
use super::limits::MAX_HELD_BYTES;
use super::names::{NameTable, Names};
use super::options::ReadOptions;
use super::recognised::Recognised;
use super::row::{Field, Row};

pub type Sink<'a, R> = &'a mut dyn FnMut(Result<(u64, R), Rejection>) -> ControlFlow<()>;

/// A kind of record that files hold.
pub trait Record: Sized {
    /// The formats that it is read from, for messages.
    const ACCEPTED: &'static str;
    const NAMES: NameTable;
    /// A header names at least one of these.
    const KEYS: &'static [Field];

    fn from_row(row: &Row, conventions: &Conventions) -> Result<Self, Fault>;

    /// What else a row says, besides its record.
    fn beside(_row: &Row) -> Vec<Self> {
        Vec::new()
    }

    /// Emits the records of an object in some platform's own shape, and names that format, if it was one.
    fn from_platform(
        _object: &Object,
        _source: &str,
        _emit: &mut dyn FnMut(Result<Self, Fault>),
    ) -> Option<&'static str> {
        None
    }

    fn from_feed(_input: Input) -> Result<Vec<Result<Self, Fault>>, FormatError> {
        let looks_like = "a news feed (send it to /articles/batch)";
        Err(FormatError::Unsupported { looks_like, accepted: Self::ACCEPTED })
    }
}

pub struct Reader<'a, R> {
    pub names: Names,
    pub recognised: Recognised,
    conventions: Conventions,
    /// Rows that wait for a later one to show how the file writes its dates or ids.
    held: Vec<(u64, Row<'static>)>,
    held_bytes: usize,
    sink: Sink<'a, R>,
    stopped: bool,
}

impl<'a, R: Record> Reader<'a, R> {
    pub fn new(names: Names, options: &ReadOptions, sink: Sink<'a, R>) -> Self {
        Self {
            names,
            recognised: Recognised::default(),
            conventions: Conventions::new(options),
            held: Vec::new(),
            held_bytes: 0,
            sink,
            stopped: false,
        }
    }

    pub fn stopped(&self) -> bool {
        self.stopped
    }

    pub fn emit(&mut self, line: u64, record: Result<R, Fault>) {
        let record = record.map(|record| (line, record)).map_err(|fault| fault.at(line));
        self.stopped = self.stopped || (self.sink)(record).is_break();
    }

    fn emit_row(&mut self, line: u64, row: &Row) {
        let record = R::from_row(row, &self.conventions);
        let more = if record.is_ok() { R::beside(row) } else { Vec::new() };
        self.emit(line, record);
        more.into_iter().for_each(|more| self.emit(line, Ok(more)));
    }

    pub fn row(&mut self, line: u64, row: Row) -> Result<(), FormatError> {
        self.conventions.learn(&row);

        if !self.conventions.in_doubt() {
            self.release()?;
            self.emit_row(line, &row);
            return Ok(());
        }
        self.held_bytes += size_of::<(u64, Row)>() + row.bytes();
        self.held.push((line, row.into_owned()));
        if self.held_bytes > MAX_HELD_BYTES { self.release() } else { Ok(()) }
    }

    pub fn release(&mut self) -> Result<(), FormatError> {
        if self.held.is_empty() {
            return Ok(());
        }
        let held = std::mem::take(&mut self.held);
        self.held_bytes = 0;
        if let Some((line, value)) =
            held.iter().find_map(|(line, row)| Some((*line, self.conventions.ambiguous_date(row)?)))
        {
            return Err(FormatError::AmbiguousDate { line, value: excerpt(value) });
        }
        self.conventions.trust_ids_if_unsettled();
        for (line, row) in held {
            self.emit_row(line, &row);
        }
        Ok(())
    }

    pub fn json(&mut self, mut frames: Frames) -> Result<(), FormatError> {
        while !self.stopped
            && let Some((line, frame)) = frames.next()?
        {
            match frame {
                Ok(text) if is_malformed(text) => self.emit(line, Err(Fault::bad_encoding())),
                Ok(text) => self.object(line, text)?,
                Err(fault) => self.emit(line, Err(fault)),
            }
        }
        Ok(())
    }

    fn object(&mut self, line: u64, text: &str) -> Result<(), FormatError> {
        let object = match Object::parse(text) {
            Ok(object) => object,
            Err(error) => {
                let mended = mended(text);
                if Object::parse(&mended).is_ok() {
                    return self.object(line, &mended);
                }
                self.emit(
                    line,
                    Err(Fault::new("invalid_json", format!("not valid JSON: {error} of the record"))),
                );
                return Ok(());
            }
        };
        if let Some(format) = R::from_platform(&object, text, &mut |record| self.emit(line, record)) {
            self.recognised.add_format(format);
            return Ok(());
        }
        let row = self.names.row(&object);
        let is_record = R::KEYS.iter().any(|&field| row.text(field).is_some());
        match (!is_record)
            .then(|| LIST_KEYS.iter().map(|key| object.get(key)).find(|list| list.is_array()))
            .flatten()
        {
            Some(list) => self.list(line, text, list),
            None => {
                self.recognised.add_format("JSON");
                self.row(line, row)
            }
        }
    }

    /// Reads the items of `list`, which is a part of the `envelope` that starts on `line`.
    fn list(&mut self, mut line: u64, envelope: &str, list: Json) -> Result<(), FormatError> {
        let mut counted = 0;
        for item in list.items() {
            let start = item.source().as_ptr().addr() - envelope.as_ptr().addr();
            line += envelope[counted..start].matches('\n').count() as u64;
            counted = start;
            self.object(line, item.source())?;
        }
        Ok(())
    }
}
