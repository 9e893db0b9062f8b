//! The feeds of Google News and Bing link a page of their own, which no post links.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use url::Url;

use crate::records::ArticleRecord;

/// With the article's own address, if the item's holds it.
pub fn unwrapped(item: ArticleRecord) -> ArticleRecord {
    let Some(link) = item.url.as_deref().and_then(|url| Url::parse(url).ok()) else { return item };
    match link.host_str() {
        Some("www.bing.com" | "bing.com") if link.path() == "/news/apiclick.aspx" => {
            let own =
                link.query_pairs().find(|(name, _)| name == "url").map(|(_, url)| url.replace('\0', ""));
            ArticleRecord { url: own.or(item.url), ..item }
        }
        // The title ends with the outlet's name, and the description only repeats it.
        Some("news.google.com") => {
            let own = address_in_googles_id(&link);
            let title = item
                .title
                .as_deref()
                .map(|title| title.rsplit_once(" - ").map_or(title, |(title, _)| title).into());
            ArticleRecord { is_teaser: own.is_some(), url: own.or(item.url), title, body: None, ..item }
        }
        _ => item,
    }
}

/// The id is a protocol buffer. Since 2024 most hold a token that only Google can read.
fn address_in_googles_id(link: &Url) -> Option<String> {
    let message = URL_SAFE_NO_PAD.decode(link.path_segments()?.next_back()?.trim_end_matches('=')).ok()?;
    let (length, rest) = match message.strip_prefix(b"\x08\x13\x22")? {
        [length @ ..0x80, rest @ ..] => (usize::from(*length), rest),
        [low, high, rest @ ..] => (usize::from(low & 0x7f) | usize::from(*high) << 7, rest),
        _ => return None,
    };
    Url::parse(str::from_utf8(rest.get(..length)?).ok()?).ok().map(String::from)
}
