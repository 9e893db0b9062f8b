//! Where a JSON value ends, found without parsing it.

use super::LIST_KEYS;
use crate::formats::limits::MAX_NESTING;

#[derive(Debug, PartialEq, Eq)]
pub enum Extent {
    /// The object closes after this many bytes.
    Whole(usize),
    /// The text ends first.
    Open,
    /// A line ends inside a string, or the next record starts inside this one.
    Cut,
    TooDeep,
}

/// The extent of the object that `text` starts with.
pub fn object(text: &[u8]) -> Extent {
    // One bit for each open level, set for an array.
    let (mut arrays, mut depth) = (0u64, 0);
    let mut previous = b':';
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        match byte {
            b' ' | b'\n' | b'\t' => {
                at += 1;
                continue;
            }
            b'"' => match string(&text[at..]) {
                Extent::Whole(length) => at += length - 1,
                other => return other,
            },
            b'{' | b'[' => {
                let expected = matches!(previous, b':' | b'[') || (previous == b',' && arrays & 1 == 1);
                if !expected && text[..at].ends_with(b"\n") {
                    return Extent::Cut;
                }
                if depth == MAX_NESTING {
                    return Extent::TooDeep;
                }
                (arrays, depth) = (arrays << 1 | u64::from(byte == b'['), depth + 1);
            }
            b'}' | b']' if depth == 1 => return Extent::Whole(at + 1),
            b'}' | b']' => (arrays, depth) = (arrays >> 1, depth - 1),
            _ => {}
        }
        previous = byte;
        at += 1;
    }
    Extent::Open
}

/// The extent of the string that `text` starts with.
pub fn string(text: &[u8]) -> Extent {
    let mut at = 1;
    while let Some(found) = text.get(at..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest)) {
        at += found;
        match text[at] {
            b'"' => return Extent::Whole(at + 1),
            b'\\' if text.get(at + 1) != Some(&b'\n') => at += 2,
            _ => return Extent::Cut,
        }
    }
    Extent::Open
}

/// Where the list starts in an object such as `{"count": 9, "tweets": [`.
///
/// Not `data`: Twitter's v2 puts the authors and originals of that list after it.
pub fn list_start(text: &str) -> Option<usize> {
    let keyed = |(start, _): (usize, &str)| {
        Some((
            start,
            text[..start].trim_end().strip_suffix(':')?.trim_end().strip_suffix('"')?.rsplit('"').next()?,
        ))
    };
    // Mastodon's archive starts with a list that holds no records.
    let (start, key) =
        text.match_indices('[').take(2).map_while(keyed).find(|(_, key)| *key != "@context")?;
    (key != "data" && LIST_KEYS.contains(&key)).then_some(start)
}

/// Where the next line starts that opens an object, and is indented by at most `indent`.
pub fn next_record(text: &[u8], indent: usize) -> Option<usize> {
    memchr::memchr_iter(b'\n', text).map(|at| at + 1).find(|&start| {
        let mut line = text[start..].iter().take(indent + 1);
        line.find(|byte| !matches!(byte, b' ' | b'\t')) == Some(&b'{')
    })
}
