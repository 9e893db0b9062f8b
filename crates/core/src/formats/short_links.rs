//! A table of short addresses and the long ones that they lead to.

use super::conventions::Conventions;
use super::error::Fault;
use super::names::NameTable;
use super::reader::Record;
use super::row::{Field, Row};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ShortLinkRecord {
    pub short: String,
    pub long: String,
}

impl Record for ShortLinkRecord {
    const ACCEPTED: &'static str = "CSV, TSV, JSON or JSON Lines with the fields `short` and `long`";
    const NAMES: NameTable = &[
        (Field::Short, "short shorturl shortlink shortened shortenedurl bitlink kisa | from source link url"),
        (
            Field::Long,
            "long longurl longlink unwoundurl resolvedurl resolved finalurl expandedurl expanded uzun \
             | to target destination destinationurl originalurl",
        ),
    ];
    const KEYS: &'static [Field] = &[Field::Long];

    fn from_row(row: &Row, _: &Conventions) -> Result<Self, Fault> {
        match (row.value(Field::Short), row.value(Field::Long)) {
            (Some(short), Some(long)) => Ok(Self { short: short.to_owned(), long: long.to_owned() }),
            _ => Err(Fault::new("missing_url", "the record needs both `short` and `long`")),
        }
    }
}
