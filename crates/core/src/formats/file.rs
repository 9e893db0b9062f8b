//! Reading a whole file, by the syntax that its start shows.

use super::error::FormatError;
use super::input::Input;
use super::json::Frames;
use super::names::Names;
use super::options::ReadOptions;
use super::reader::{Reader, Record, Sink};
use super::sniff::{self, Syntax};
use super::table;

/// Enough to see the line after a cut first one.
const SNIFFED_BYTES: usize = 64 << 10;

pub fn read<R: Record>(
    source: Box<dyn std::io::Read + '_>,
    options: &ReadOptions,
    sink: Sink<R>,
) -> Result<(), FormatError> {
    let names = Names::new(R::NAMES, &options.columns)?;
    let mut input = Input::open(source, options.charset.as_deref(), R::ACCEPTED)?;
    let mut reader = Reader::new(names, options, sink);
    input.fill(SNIFFED_BYTES)?;
    let outcome = match sniff::syntax(input.rest()) {
        Syntax::Json => reader.json(Frames::new(input)),
        Syntax::Table => table::read(input, &mut reader),
        Syntax::Feed => R::from_feed(input)
            .map(|items| (1..).zip(items).for_each(|(place, item)| reader.emit(place, item))),
        Syntax::Other(looks_like) => Err(FormatError::Unsupported { looks_like, accepted: R::ACCEPTED }),
    };
    outcome.and(reader.release())
}
