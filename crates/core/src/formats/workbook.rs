//! Excel's `.xlsx`. Each sheet is written out as CSV, and then read as any table.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use rustc_hash::{FxHashMap, FxHashSet};

use super::archive::{Archive, damaged};
use super::error::FormatError;
use super::limits::{MAX_COLUMNS, MAX_WORKBOOK_BYTES, max_unpacked};
use super::table::HEADER_ROWS;

/// Excel's own limit.
const MAX_ROWS: usize = 1 << 20;

const MAX_SHEETS: usize = 256;

/// Excel keeps 15 digits of a number.
const FIRST_ROUNDED: f64 = 1e15;

pub struct Workbook {
    xlsx: Xlsx<BufReader<File>>,
    /// How many more bytes of CSV its sheets may come to. Each cell can repeat one long text.
    room: u64,
}

pub struct Sheet {
    pub csv: File,
    /// The line of the CSV on which each row starts, as cells can hold line breaks.
    pub first_lines: Vec<u64>,
}

impl Workbook {
    pub fn open(mut archive: Archive) -> Result<Self, FormatError> {
        let (room, mut unpacked) = (max_unpacked(archive.size), 0);
        // The sizes in the table of contents can lie, and calamine does not stop at them.
        for index in 0..archive.zip.len() {
            let member = archive.zip.by_index(index).map_err(damaged)?;
            let allowed = room.min(MAX_WORKBOOK_BYTES) + 1 - unpacked;
            unpacked += io::copy(&mut member.take(allowed), &mut io::sink()).map_err(damaged)?;
            if unpacked > room.min(MAX_WORKBOOK_BYTES) {
                return Err(if unpacked > room {
                    FormatError::PackedTooWell
                } else {
                    FormatError::WorkbookTooLarge
                });
            }
        }
        let parts = archive.zip.len();
        let xlsx = Xlsx::new(archive.zip.into_inner()).map_err(unreadable)?;
        // Any number of sheets can name one part, which would be read for each.
        if xlsx.sheets_metadata().len() > parts.min(MAX_SHEETS) {
            return Err(FormatError::Workbook(format!(
                "it has more than {MAX_SHEETS} sheets, or lacks some"
            )));
        }
        Ok(Self { xlsx, room })
    }

    pub fn visible_sheets(&self) -> Vec<String> {
        let sheets = self.xlsx.sheets_metadata().iter();
        let shown = sheets
            .filter(|sheet| (sheet.typ, sheet.visible) == (SheetType::WorkSheet, SheetVisible::Visible));
        shown.map(|sheet| sheet.name.clone()).collect()
    }

    /// Under a header that `names_links`, a cell such as "Read more" stands for the address that it leads to.
    pub fn sheet(&mut self, name: &str, names_links: impl Fn(&str) -> bool) -> Result<Sheet, FormatError> {
        let hyperlinks = self.xlsx.hyperlinks_by_sheet_name(name).map_err(unreadable)?.into_iter();
        let mut targets =
            FxHashMap::from_iter(hyperlinks.filter_map(|link| Some((link.range.start, link.target?))));
        let mut link_columns = FxHashSet::default();
        let mut cells = self.xlsx.worksheet_cells_reader(name).map_err(unreadable)?;
        let mut csv = BufWriter::new(tempfile::tempfile().map_err(FormatError::Io)?);
        let (mut first_lines, mut line, mut last_column) = (vec![1], 1, 0);
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            self.room = self.room.checked_sub(1).ok_or(FormatError::PackedTooWell)?;
            let Some(mut text) = text(cell.get_value()) else { continue };
            let (row, column) = (cell.get_position().0 as usize, cell.get_position().1 as usize);
            if row >= MAX_ROWS || column >= MAX_COLUMNS {
                return Err(FormatError::Workbook("a cell lies outside any sheet".into()));
            }
            if link_columns.contains(&column) && !text.contains("://") {
                text = targets.remove(&cell.get_position()).unwrap_or(text);
            } else if !targets.is_empty() && row < HEADER_ROWS && names_links(&text) {
                link_columns.insert(column);
            }
            let mut piece = String::new();
            while first_lines.len() <= row {
                piece.push('\n');
                (line, last_column) = (line + 1, 0);
                first_lines.push(line);
            }
            piece += &",".repeat(column.saturating_sub(std::mem::replace(&mut last_column, column)));
            piece += &format!("\"{}\"", text.replace('"', "\"\""));
            line += text.matches('\n').count() as u64;
            self.room = self.room.checked_sub(piece.len() as u64).ok_or(FormatError::PackedTooWell)?;
            csv.write_all(piece.as_bytes()).map_err(FormatError::Io)?;
        }
        let mut csv = csv.into_inner().map_err(|error| FormatError::Io(error.into()))?;
        csv.rewind().map_err(FormatError::Io)?;
        Ok(Sheet { csv, first_lines })
    }
}

/// As Excel would write it in a CSV, but with dates that can be read in only one way.
fn text(cell: &DataRef) -> Option<String> {
    Some(match cell {
        DataRef::SharedString(text) => text.replace("\r\n", "\n"),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.replace("\r\n", "\n")
        }
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if *number >= FIRST_ROUNDED => format!("{number:E}").replace('E', "E+"),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let (date, clock) =
                (format!("{year:04}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
            match time.as_f64() {
                ..1.0 => clock,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {clock}"),
            }
        }
        DataRef::Error(_) | DataRef::Empty => return None,
    })
}

fn unreadable(error: XlsxError) -> FormatError {
    FormatError::Workbook(error.to_string())
}
