//! Tables that line up in a terminal and paste into Markdown.

use std::fmt;
use std::io::{self, Write};

pub struct Table {
    title: String,
    /// The headings come first.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: impl ToString, headings: impl IntoIterator<Item: ToString>) -> Self {
        let mut table = Self { title: title.to_string(), rows: Vec::new() };
        table.push(headings);
        table
    }

    pub fn push(&mut self, cells: impl IntoIterator<Item: ToString>) {
        self.rows.push(cells.into_iter().map(|cell| cell.to_string()).collect());
    }

    pub fn print(&self) -> io::Result<()> {
        writeln!(io::stdout(), "{self}")
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let width = |column| {
            self.rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max()
        };
        let widths: Vec<usize> = (0..).map_while(width).collect();
        let rule = widths.iter().map(|&width| "-".repeat(width)).collect();
        writeln!(formatter, "{}\n", self.title)?;
        for row in self.rows[..1].iter().chain([&rule]).chain(&self.rows[1..]) {
            row.iter().zip(&widths).try_for_each(|(cell, width)| write!(formatter, "| {cell:width$} "))?;
            writeln!(formatter, "|")?;
        }
        Ok(())
    }
}
