//! Paths: one percent-encoding, and no AMP or index-page endings.

use std::borrow::Cow;
use std::fmt::Write;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

/// After one of these, `amp` is a subject, not a format.
const LISTINGS: [&str; 12] = [
    "tag", "tags", "topic", "topics", "category", "etiket", "wiki", "search", "author", "product",
    "products", "docs",
];

const INDEX_PAGES: [&str; 3] = ["index.html", "index.htm", "index.php"];

pub(super) fn canonical(path: &str) -> String {
    let mut segments: Vec<Cow<str>> = path.split('/').skip(1).map(|part| respelt(part, "/?#")).collect();
    while trim_ending(&mut segments) {}
    let amp_prefixes = segments.iter().take_while(|segment| *segment == "amp").count();
    let kept = &segments[amp_prefixes.min(segments.len().saturating_sub(1))..];
    kept.iter().flat_map(|segment| ["/", segment]).collect()
}

fn trim_ending(segments: &mut Vec<Cow<str>>) -> bool {
    match segments.as_mut_slice() {
        [.., last] if last.is_empty() || INDEX_PAGES.contains(&last.as_ref()) => {}
        [.., parent, last] if last == "amp" && !LISTINGS.contains(&parent.as_ref()) => {}
        [.., last] => {
            let plain = [(".amp", ""), (".amp.html", ".html")].into_iter().find_map(|(amp, plain)| {
                let name = last.strip_suffix(amp).filter(|name| name.contains(char::is_alphanumeric))?;
                Some(format!("{name}{plain}"))
            });
            return plain.map(|plain| *last = plain.into()).is_some();
        }
        [] => return false,
    }
    segments.pop();
    true
}

/// Decodes all but `reserved`, whose encoding carries meaning, and what cannot stand in an address.
pub(super) fn respelt<'a>(part: &'a str, reserved: &str) -> Cow<'a, str> {
    if !part.contains('%') {
        return part.into();
    }
    let bytes: Vec<u8> = percent_decode_str(part).collect();
    let mut spelling = String::with_capacity(part.len());
    let escape = |spelling: &mut String, bytes: &[u8]| {
        for byte in bytes {
            let _ = write!(spelling, "%{byte:02X}");
        }
    };
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().nfc() {
            if c.is_control() || c.is_whitespace() || "%\\".contains(c) || reserved.contains(c) {
                escape(&mut spelling, c.encode_utf8(&mut [0; 4]).as_bytes());
            } else {
                spelling.push(c);
            }
        }
        escape(&mut spelling, chunk.invalid());
    }
    spelling.into()
}
