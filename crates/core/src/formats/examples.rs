//! A table of texts and their labels.

use super::cell;
use super::conventions::Conventions;
use super::error::Fault;
use super::names::NameTable;
use super::reader::Record;
use super::row::{Field, Row};
use crate::records::Example;

impl Record for Example {
    const ACCEPTED: &'static str = "CSV, TSV, JSON or JSON Lines with the fields `text` and `label`";
    const NAMES: NameTable = &[
        (
            Field::Text,
            "text tweet fulltext content sentence metin icerik | headline title message body baslik",
        ),
        (Field::Label, "label class etiket sinif | category sentiment target topic kategori"),
    ];
    const KEYS: &'static [Field] = &[Field::Text];

    fn from_row(row: &Row, _: &Conventions) -> Result<Self, Fault> {
        let text =
            row.text(Field::Text).ok_or_else(|| Fault::new("missing_text", "the record has no `text`"))?;
        let label =
            row.text(Field::Label).ok_or_else(|| Fault::new("missing_label", "the record has no `label`"))?;
        Ok(Self { text: cell::prose(text), label: cell::prose(label) })
    }
}
