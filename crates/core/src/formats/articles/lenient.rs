//! Mends what publishers' feeds commonly get wrong, and a strict XML parser would refuse or misread.
//!
//! feed-rs, which reads the result, has no lenient mode.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// A CDATA section or one of XML's own entities, which stay, or else any `&`.
static AMPERSANDS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)(<!\[CDATA\[.*?(?:\]\]>|$)|&(?:#[^&;]*|amp|lt|gt|quot|apos);)|&")
        .expect("the pattern is valid")
});

static ORIGINAL_LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<feedburner:origLink>([^<"]*)</feedburner:origLink>"#).expect("the pattern is valid")
});

pub fn standardised(feed: &str) -> String {
    let feed = feed.trim_start();
    if !feed.starts_with('<') {
        return feed.to_owned();
    }
    // The text is UTF-8 by now, whatever its declaration says.
    let xml =
        feed.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>")).map_or(feed, |(_, rest)| rest);
    let root = xml.split_once("<rss").and_then(|(_, rest)| rest.split_once('>'));
    let Some((attributes, content)) = root else {
        return ORIGINAL_LINK.replace_all(&with_escaped_ampersands(xml), r#"<link href="$1"/>"#).into_owned();
    };
    // Every version of RSS reads as 2.0, but a default namespace would hide all the items.
    let prefixes: Vec<_> =
        attributes.split_whitespace().filter(|attribute| attribute.starts_with("xmlns:")).collect();
    let content = with_escaped_ampersands(content).replace("feedburner:origLink>", "link>");
    format!("<rss version=\"2.0\" {}>{content}", prefixes.join(" "))
}

/// Escapes each `&` that starts no entity of XML's, as in a link's query or in HTML's `&nbsp;`.
fn with_escaped_ampersands(xml: &str) -> String {
    let escape = |found: &Captures| found.get(1).map_or("&amp;", |kept| kept.as_str()).to_owned();
    AMPERSANDS.replace_all(xml, escape).into_owned()
}
