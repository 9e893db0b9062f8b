//! Which field a column's or a key's name stands for.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::error::{FormatError, excerpt};
use super::json::{LIST_KEYS, Object};
use super::row::{Column, DOUBTFUL, Field, MAPPED, Row};

/// Each field with its names, best first, as `simplified` leaves them. Those after `|` often mean
/// something else, and are read only when the record has none of those before it.
pub type NameTable = &'static [(Field, &'static str)];

/// Keys of JSON objects remembered as they are written, which spares simplifying them for each record.
const KEYS_REMEMBERED: usize = 1024;

/// Anything longer is a text, not a name.
const MAX_NAME_BYTES: usize = 256;

pub struct Names {
    columns: FxHashMap<String, Column>,
    mapped: Vec<String>,
    keys: FxHashMap<String, Option<Column>>,
}

impl Names {
    /// `mapping` is the user's own, and replaces the names of each field that it mentions.
    pub fn new(table: NameTable, mapping: &[(String, String)]) -> Result<Self, FormatError> {
        let mut columns = FxHashMap::default();
        for &(field, names) in
            table.iter().filter(|(field, _)| !mapping.iter().any(|(own, _)| own == <&str>::from(field)))
        {
            for (names, first_rank) in names.split('|').zip([MAPPED + 1, DOUBTFUL]) {
                let plain = simplified(field.into());
                for (name, rank) in names.split_whitespace().zip(first_rank..) {
                    columns.insert(name.to_owned(), Column { field, rank, is_plain: name == plain });
                }
            }
        }
        let mut mapped = Vec::new();
        for (own, name) in mapping {
            let fields = || table.iter().map(|(field, _)| *field).filter(|field| !field.only_shows_kind());
            let field = fields().find(|field| own == <&str>::from(field)).ok_or_else(|| {
                let known = fields().map(<&str>::from).collect::<Vec<_>>().join(", ");
                FormatError::Parameter(format!("`columns`: {} is none of the fields {known}", excerpt(own)))
            })?;
            if !name.is_empty() {
                columns.insert(simplified(name), Column { field, rank: MAPPED, is_plain: false });
                mapped.push(name.clone());
            }
        }
        Ok(Self { columns, mapped, keys: FxHashMap::default() })
    }

    pub fn find(&self, name: &str) -> Option<Column> {
        (name.len() <= MAX_NAME_BYTES).then(|| self.columns.get(&simplified(name)).copied()).flatten()
    }

    pub fn check_mapped(&self, header: &[String]) -> Result<(), FormatError> {
        match self
            .mapped
            .iter()
            .find(|name| !header.iter().any(|found| simplified(found) == simplified(name)))
        {
            Some(name) => {
                let (name, header) = (excerpt(name), excerpt(&header.join(", ")));
                Err(FormatError::Parameter(format!(
                    "`columns`: no column is called {name}; the header has {header}"
                )))
            }
            None => Ok(()),
        }
    }

    pub fn remember(&mut self, header: &[String]) {
        header.iter().for_each(|name| _ = self.column(name));
    }

    /// Of the names that were met, in alphabetical order.
    pub fn unused(&self) -> Vec<String> {
        let has_sure_name =
            |field| self.keys.values().flatten().any(|other| other.field == field && other.rank < DOUBTFUL);
        let is_read = |column: Column| {
            !(column.field.only_shows_kind() || (column.rank >= DOUBTFUL && has_sure_name(column.field)))
        };
        let unused = self.keys.iter().filter(|(name, column)| {
            !(column.is_some_and(is_read) || name.trim().is_empty() || LIST_KEYS.contains(&name.as_str()))
        });
        let mut names = Vec::from_iter(unused.map(|(name, _)| name.trim().to_owned()));
        names.sort_unstable();
        names
    }

    fn column(&mut self, key: &str) -> Option<Column> {
        self.keys.get(key).copied().unwrap_or_else(|| {
            let column = self.find(key);
            if self.keys.len() < KEYS_REMEMBERED && key.len() <= MAX_NAME_BYTES {
                self.keys.insert(key.to_owned(), column);
            }
            column
        })
    }

    /// A cell that holds a list or an object keeps its JSON, as it would in a table.
    pub fn row<'a>(&mut self, object: &Object<'a>) -> Row<'a> {
        let mut row = Row::default();
        for (key, value) in object.members() {
            match self.column(key) {
                Some(column) if !value.is_nested() => row.put(column, value.text().unwrap_or_default()),
                Some(column)
                    if !matches!(column.field, Field::Text | Field::Title | Field::Body | Field::Html) =>
                {
                    row.put(column, value.source().into());
                }
                _ => {}
            }
        }
        row
    }
}

/// `Tweet ID`, `tweet_id` and `tweetId` are one name, and so are `İçerik` and `icerik`.
pub fn simplified(name: &str) -> String {
    let letters = name.nfkd().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric());
    letters.map(|c| if c == 'ı' { 'i' } else { c }).collect()
}
