//! List items as CSV that is safe to open in a spreadsheet.

use newsecho_core::formats::defused;
use serde::Serialize;
use serde_json::Value;

use crate::runtime::{Error, Result};

/// Without it, Excel reads the file in the system's code page and garbles Turkish.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// An item of a list.
pub trait Table: Serialize {
    /// Of the downloaded file.
    const NAME: &str;
    /// Fields of the item's JSON. A dot reaches into an object.
    const COLUMNS: &[&str];
}

pub fn header<Item: Table>() -> Result<Vec<u8>> {
    Ok(format!("{BYTE_ORDER_MARK}{}\r\n", Item::COLUMNS.join(",")).into_bytes())
}

pub fn rows<Item: Table>(items: &[Item]) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    for item in items {
        let item = serde_json::to_value(item).map_err(Error::internal)?;
        let cells = Item::COLUMNS
            .iter()
            .map(|column| cell(column.split('.').fold(&item, |value, field| &value[field])));
        writer.write_record(cells).map_err(Error::internal)?;
    }
    writer.into_inner().map_err(Error::internal)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => defused(text),
        // Links, handles and ids hold no spaces, and read best as a plain row of words.
        Value::Array(items)
            if items.iter().all(|item| item.as_str().is_some_and(|word| !word.contains(' '))) =>
        {
            defused(&items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "))
        }
        Value::Array(_) | Value::Object(_) => defused(&value.to_string()),
        // Scores are single precision, and would print with digits that mean nothing.
        Value::Number(number) if number.is_f64() => (number.as_f64().unwrap_or_default() as f32).to_string(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
    }
}
