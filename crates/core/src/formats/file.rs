//! Reading a whole file, by the syntax that its start shows.

use std::io::Read;
use std::ops::ControlFlow;

use super::archive::{self, Archive, Part};
use super::error::{FormatError, Rejection};
use super::input::{Input, Source};
use super::json::Frames;
use super::names::Names;
use super::options::ReadOptions;
use super::reader::{Reader, Record, Sink};
use super::recognised::Recognised;
use super::row::Field;
use super::sniff::{self, Syntax};
use super::table;
use super::workbook::{Sheet, Workbook};

/// Enough to see the line after a cut first one.
const SNIFFED_BYTES: usize = 64 << 10;

pub fn read<R: Record>(
    mut source: Source,
    options: &ReadOptions,
    sink: Sink<R>,
) -> Result<Recognised, FormatError> {
    let mut head = Vec::new();
    source.by_ref().take(archive::SIGNATURE.len() as u64).read_to_end(&mut head).map_err(FormatError::Io)?;
    let source = head.as_slice().chain(source);
    if head != archive::SIGNATURE {
        return read_text(Box::new(source), options, sink);
    }
    match Archive::open(source)? {
        archive if archive.is_workbook() => read_workbook(Workbook::open(archive)?, options, sink),
        archive => read_archive(archive, options, sink),
    }
}

fn read_text<R: Record>(
    source: Source,
    options: &ReadOptions,
    sink: Sink<R>,
) -> Result<Recognised, FormatError> {
    let names = Names::new(R::NAMES, &options.columns)?;
    let mut input = Input::open(source, options.charset.as_deref(), R::ACCEPTED)?;
    let mut reader = Reader::new(names, options, sink);
    input.fill(SNIFFED_BYTES)?;
    let outcome = match sniff::syntax(input.rest()) {
        Syntax::Json => reader.json(Frames::new(input)),
        Syntax::Table => table::read(input, &mut reader, options.needs_sure_header),
        Syntax::Feed(format) => {
            reader.recognised.add_format(format);
            R::from_feed(input)
                .map(|items| (1..).zip(items).for_each(|(place, item)| reader.emit(place, item)))
        }
        Syntax::Other(looks_like) => Err(FormatError::Unsupported { looks_like, accepted: R::ACCEPTED }),
    };
    outcome.and(reader.release())?;
    Ok(Recognised { unused_columns: reader.names.unused(), ..reader.recognised })
}

fn read_archive<R: Record>(
    mut archive: Archive,
    options: &ReadOptions,
    sink: Sink<R>,
) -> Result<Recognised, FormatError> {
    let (files, others) = archive.data_files()?;
    let empty = FormatError::Unsupported {
        looks_like: "a ZIP archive with no table, JSON or feed in it",
        accepted: R::ACCEPTED,
    };
    let read = |&index: &usize, options: &ReadOptions, sink: Sink<R>| {
        read_text(Box::new(archive.member(index)?), options, sink)
    };
    let mut recognised = read_parts(&files, empty, options, sink, read)?;
    recognised.pass_over(others);
    Ok(recognised)
}

fn read_workbook<R: Record>(
    mut workbook: Workbook,
    options: &ReadOptions,
    sink: Sink<R>,
) -> Result<Recognised, FormatError> {
    let (sheets, options) = (workbook.visible_sheets(), ReadOptions { charset: None, ..options.clone() });
    let names = Names::new(R::NAMES, &options.columns)?;
    let names_links = |header: &str| {
        names.find(header).is_some_and(|column| {
            matches!(column.field, Field::Url | Field::Urls | Field::Link | Field::Permalink)
        })
    };
    let sheets = Vec::from_iter(sheets.into_iter().map(|name| (archive::part_name(&name), name)));
    let recognised = read_parts(
        &sheets,
        FormatError::Workbook("it shows no sheet".into()),
        &options,
        sink,
        |name, options, sink| {
            let Sheet { csv, first_lines } = workbook.sheet(name, names_links)?;
            let row = |line| first_lines.partition_point(|&first| first <= line) as u64;
            read_text(Box::new(csv), options, &mut |record| {
                sink(
                    record
                        .map(|(line, record)| (row(line), record))
                        .map_err(|fault| Rejection { line: row(fault.line), ..fault }),
                )
            })
        },
    )?;
    Ok(Recognised { formats: vec!["Excel workbook"], ..recognised })
}

/// Passes over a sheet or a file that is no table of such records, unless all are so.
fn read_parts<R: Record, Key>(
    parts: &[Part<Key>],
    if_none: FormatError,
    options: &ReadOptions,
    sink: Sink<R>,
    mut read: impl FnMut(&Key, &ReadOptions, Sink<R>) -> Result<Recognised, FormatError>,
) -> Result<Recognised, FormatError> {
    let (is_one_of_many, mut refusal) = (parts.len() > 1, if_none);
    // A codebook has a `description`, so such a header counts only if no part has a better one.
    for needs_sure_header in [true, false].into_iter().skip(usize::from(!is_one_of_many)) {
        let options = ReadOptions { needs_sure_header, ..options.clone() };
        let (mut all, mut flow) = (Recognised::default(), ControlFlow::Continue(()));
        for (name, key) in parts {
            let outcome = read(key, &options, &mut |record| {
                flow = sink(record.map_err(|fault| if is_one_of_many { fault.in_part(name) } else { fault }));
                flow
            });
            match outcome {
                Ok(recognised) => all.absorb(recognised),
                Err(error @ (FormatError::NoHeader { .. } | FormatError::Unsupported { .. })) => {
                    if all.passed_over.is_empty() {
                        refusal = error;
                    }
                    all.pass_over([name.clone()]);
                }
                Err(error) if is_one_of_many => return Err(FormatError::InPart(name.clone(), error.into())),
                Err(error) => return Err(error),
            }
            if flow.is_break() {
                break;
            }
        }
        if !all.formats.is_empty() {
            return Ok(all);
        }
    }
    Err(refusal)
}
