//! What a file was taken for.

use serde::Serialize;
use utoipa::ToSchema;

const MAX_NAMES: usize = 200;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Recognised {
    /// The formats in which records were found.
    #[schema(example = json!(["Twitter v2"]))]
    pub formats: Vec<&'static str>,
    /// The columns of a table, or keys of flat JSON, that were not read. `columns` can name one for a field.
    pub unused_columns: Vec<String>,
    /// The sheets of a workbook, or files of a ZIP archive, that were not read.
    pub passed_over: Vec<String>,
}

impl Recognised {
    pub fn add_format(&mut self, format: &'static str) {
        add_new(&mut self.formats, [format]);
    }

    pub fn pass_over(&mut self, parts: impl IntoIterator<Item = String>) {
        add_new(&mut self.passed_over, parts);
    }

    pub fn absorb(&mut self, other: Self) {
        add_new(&mut self.formats, other.formats);
        add_new(&mut self.unused_columns, other.unused_columns);
        self.pass_over(other.passed_over);
    }
}

fn add_new<Name: PartialEq>(names: &mut Vec<Name>, more: impl IntoIterator<Item = Name>) {
    for name in more {
        if names.len() < MAX_NAMES && !names.contains(&name) {
            names.push(name);
        }
    }
}
