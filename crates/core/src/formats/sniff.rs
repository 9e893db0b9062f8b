//! What a file is, by its first bytes. Names and content types are too often wrong to be asked.

use encoding_rs::{Encoding, UTF_8};

pub const HEAD_BYTES: usize = 4096;

/// Browsers also heed a `<meta charset>` that follows long scripts.
const MARKUP_BYTES: usize = 256 << 10;

/// What a file that is not text looks like.
pub fn binary(head: &[u8], encoding: &'static Encoding) -> Option<&'static str> {
    // Only kinds with long signatures are named. Others are two plain letters, with which a table can begin too.
    let named = infer::get(head).and_then(|kind| match kind.extension() {
        "zip" | "xlsx" | "docx" | "ods" => {
            Some("a ZIP archive inside another packed file (send it by itself)")
        }
        "xls" | "doc" | "msi" => Some("an old Excel or Word file (save the sheet as CSV UTF-8)"),
        "pdf" => Some("a PDF"),
        "png" | "jpg" | "webp" => Some("a PNG, JPEG or WebP picture"),
        "sqlite" => Some("an SQLite database (export the table as CSV)"),
        "tar" | "bz2" | "xz" | "7z" | "rar" if head.contains(&0) || str::from_utf8(head).is_err() => {
            Some("an archive (unpack it)")
        }
        _ => None,
    });
    if named.is_some() {
        return named;
    }
    if encoding != UTF_8 || Encoding::for_bom(head).is_some() {
        return None;
    }
    let controls = head.iter().filter(|byte| matches!(byte, 1..=8 | 14..=26)).count();
    match head {
        [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => {
            Some("UTF-16 with no byte-order mark (add `?charset=utf-16le` or `utf-16be`)")
        }
        _ => (controls > 2 + head.len() / 50).then_some("binary data"),
    }
}

/// The character set that an XML declaration or a `<meta>` tag names.
pub fn declared_in_markup(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(MARKUP_BYTES)]).to_ascii_lowercase();
    let mut tags = head.trim_start().strip_prefix('<')?.split('<');
    let label = tags.find_map(|tag| match tag.split('>').next()? {
        tag if tag.starts_with("?xml") => Some(tag.split_once("encoding")?.1),
        tag if tag.starts_with("meta") => Some(tag.split_once("charset")?.1),
        _ => None,
    })?;
    let label = label.trim_start_matches(['=', ' ', '"', '\'']).split(['"', '\'', ' ', ';', '/']).next()?;
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json,
    /// With the name of its format.
    Feed(&'static str),
    Table,
    /// What the file looks like instead.
    Other(&'static str),
}

pub fn syntax(head: &str) -> Syntax {
    let mut lines = head.lines().map(str::trim).filter(|line| !line.is_empty() && !is_remark(line));
    let Some(first) = lines.next() else { return Syntax::Json };
    if first.starts_with('<') {
        let root = head.split('<').map(|tag| tag.split([' ', '\n', '\t', '>']).next().unwrap_or(tag));
        let format = |name| match name {
            "rss" | "rdf:RDF" => Some("RSS"),
            "feed" => Some("Atom"),
            "urlset" => Some("news sitemap"),
            _ => None,
        };
        return root
            .take(20)
            .find_map(format)
            .map_or(Syntax::Other("an HTML page or an XML document"), Syntax::Feed);
    }
    // A stream may start with a tool's greeting, or in the middle of a record.
    let objects = lines.take(2).filter(|line| line.starts_with("{\"") && line.ends_with('}')).count();
    let is_array = first.strip_prefix('[').is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
    if first.starts_with(['{', '\u{1e}']) || is_array || is_assignment(first) || objects > 0 {
        Syntax::Json
    } else {
        Syntax::Table
    }
}

pub fn is_web_page(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(MARKUP_BYTES)]);
    matches!(syntax(head.trim_start_matches('\u{feff}')), Syntax::Other(_))
}

/// A comment, or the fence around text that was copied from Markdown.
pub fn is_remark(line: &str) -> bool {
    line.starts_with("//") || line.starts_with("```")
}

/// How the files of Twitter's account archive start, since 2018 and before.
pub fn is_assignment(line: &str) -> bool {
    line.starts_with("window.YTD.") || line.starts_with("Grailbird.data.")
}
