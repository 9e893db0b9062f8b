//! What scripts and people write into JSON that a strict parser refuses.
//!
//! The crates that repair JSON also close a record that was cut short, and JSON5's parsers round long ids.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// A string, which stays; a comma before a closing bracket; or what Python writes for a missing number.
static FLAWS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)("(?:[^"\\]|\\.)*"?)|,(\s*[}\]])|NaN|-?Infinity"#).expect("the pattern is valid")
});

/// With spaces for control characters, `null` for what is not a number, and no comma before a closing bracket.
pub fn mended(json: &str) -> String {
    let json = json.replace(|c: char| c < ' ' && c != '\n', " ");
    let mend =
        |found: &Captures| found.get(1).or(found.get(2)).map_or("null", |kept| kept.as_str()).to_owned();
    FLAWS.replace_all(&json, mend).into_owned()
}
