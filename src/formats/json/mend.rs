//! What scripts and people write into JSON that a strict parser refuses.

use super::scan::{self, Extent};

/// Python's `json.dumps` writes these for a number that is missing.
const NOT_NUMBERS: [&str; 3] = ["NaN", "-Infinity", "Infinity"];

/// With spaces for control characters, `null` for what is not a number, and no comma before a closing bracket.
pub fn mended(json: &str) -> String {
    let json = json.replace(|c: char| c < ' ' && c != '\n', " ");
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json.as_str());
    while let Some(first) = rest.chars().next() {
        let (piece, length) = match first {
            '"' => match scan::string(rest.as_bytes()) {
                Extent::Whole(length) => (&rest[..length], length),
                _ => (rest, rest.len()),
            },
            ',' if rest[1..].trim_start().starts_with(['}', ']']) => (" ", 1),
            _ => match NOT_NUMBERS.iter().find(|word| rest.starts_with(*word)) {
                Some(word) => ("null", word.len()),
                None => (&rest[..first.len_utf8()], first.len_utf8()),
            },
        };
        mended.push_str(piece);
        rest = &rest[length..];
    }
    mended
}
