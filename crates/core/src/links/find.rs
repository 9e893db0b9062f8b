//! Finding links in a tweet.

use linkify::{LinkFinder, LinkKind};
use unicode_normalization::char::is_combining_mark;

use super::canonical::as_served;
use super::{CanonicalUrl, LinkKey};
use crate::records::Tweet;

/// Twitter wraps every link in this, and gives the real ones beside the text.
const TWITTER_WRAPPER: &str = "://t.co/";

/// The distinct addresses that a tweet links, in its `urls` or its text.
pub fn of_tweet(tweet: &Tweet) -> Vec<CanonicalUrl> {
    let mut links: Vec<_> =
        as_written(tweet).filter_map(|address| CanonicalUrl::parse(address).ok()).collect();
    links.sort_unstable();
    links.dedup();
    links
}

/// The spelling in which a tweet shares one of its links. Unlike the canonical one, its site is sure to serve it.
pub fn as_shared(tweet: &Tweet, link: LinkKey) -> Option<String> {
    as_served(as_written(tweet).find(|address| LinkKey::of(address) == Some(link))?)
}

/// The addresses that are written in a text.
pub fn in_text(text: &str) -> impl Iterator<Item = CanonicalUrl> {
    spans(text).filter_map(|address| CanonicalUrl::parse(address).ok())
}

fn as_written(tweet: &Tweet) -> impl Iterator<Item = &str> {
    let cut = tweet.truncated || tweet.reads_as_repost();
    // The start of an address can be another page's whole address.
    let text = match tweet.text.strip_suffix('…') {
        Some(rest) if cut => rest.trim_end_matches(|c: char| !c.is_whitespace()),
        _ => &tweet.text,
    };
    let words = text.split_ascii_whitespace().filter(|word| may_hold_a_link(word));
    let written = words
        .flat_map(move |word| spans(word).filter(move |link| !stands_for_one_of(&tweet.urls, link, word)));
    tweet.urls.iter().map(String::as_str).chain(written).filter(|address| !is_attachment(address))
}

/// A platform shows a link wrapped, or cut short with dots, and gives the real one beside the text.
fn stands_for_one_of(urls: &[String], link: &str, word: &str) -> bool {
    let is_cut =
        || word.split_once(link).is_some_and(|(_, rest)| rest.starts_with("...") || rest.starts_with('…'));
    !urls.is_empty() && link.contains(TWITTER_WRAPPER)
        || is_cut() && urls.iter().any(|url| url.contains(link))
}

/// The page of a tweet's picture or video.
fn is_attachment(address: &str) -> bool {
    let bare = address.trim_start_matches("https://").trim_start_matches("http://");
    bare.starts_with("pic.twitter.com/")
        || bare.starts_with("pic.x.com/")
        || ["https://twitter.com/", "http://twitter.com/", "https://x.com/"]
            .iter()
            .find_map(|site| address.strip_prefix(site))
            .is_some_and(|path| matches!(path.split('/').nth(3), Some("photo" | "video")))
}

fn may_hold_a_link(word: &str) -> bool {
    word.bytes().any(|byte| byte == b'/') || word.as_bytes().windows(4).any(|four| four == b"www.")
}

fn spans(text: &str) -> impl Iterator<Item = &str> {
    text.split(ends_a_link)
        .flat_map(split_before_unspaced_text)
        .filter(|word| may_hold_a_link(word))
        .flat_map(|word| {
            let has_scheme = word.contains("://");
            let mut finder = LinkFinder::new();
            finder.kinds(&[LinkKind::Url]).url_must_have_scheme(has_scheme);
            finder.links(word).map(|link| link.as_str()).filter(move |link| has_scheme || names_a_site(link))
        })
}

/// Chinese, Japanese and Korean follow a link with no space. An address that has them after a slash or an `=` keeps them all.
fn split_before_unspaced_text(word: &str) -> impl Iterator<Item = &str> {
    let is_unspaced = |c: char| matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}');
    let mut rest = word;
    std::iter::from_fn(move || {
        let path = rest.find('/').unwrap_or(rest.len());
        let end = rest[path..]
            .find(is_unspaced)
            .map(|at| path + at)
            .filter(|&end| rest[..end].ends_with(|c: char| c.is_ascii_alphanumeric()));
        let piece;
        (piece, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// Spaces, typographic quotes and emoji are not parts of an address; letters and dashes can be.
fn ends_a_link(c: char) -> bool {
    c.is_whitespace() || !(c.is_ascii() || c.is_alphanumeric() || c == '–' || is_accent(c))
}

fn is_accent(c: char) -> bool {
    const EMOJI_SELECTOR: char = '\u{FE0F}';
    is_combining_mark(c) && c != EMOJI_SELECTOR
}

/// Tells `bbc.co.uk/news` from `e.g/i.e`.
fn names_a_site(link: &str) -> bool {
    let host = link.split('/').next().unwrap_or(link).to_ascii_lowercase();
    host.starts_with("www.")
        || (link.contains('/')
            && host
                .rsplit_once('.')
                .is_some_and(|(_, top)| top.len() > 1 && top.chars().all(char::is_alphabetic)))
}
