//! RSS, Atom and JSON Feed.

use feed_rs::model::{Entry, Person};
use url::Url;

use super::{aggregators, extent, lenient, odd_items, sitemap};
use crate::formats::error::{Fault, FormatError, Rejection};
use crate::formats::input::{Input, is_malformed};
use crate::formats::limits::MAX_FEED_BYTES;
use crate::formats::sniff::{self, Syntax};
use crate::formats::time::parse_time;
use crate::formats::{cell, html};
use crate::records::ArticleRecord;

/// A shorter text is taken for a summary of the article.
const TEASER_CHARS: usize = 1000;

type Items = Vec<Result<ArticleRecord, Fault>>;

/// The items of the feed that was fetched from `url`, against which relative links are resolved.
pub fn read_feed(
    bytes: &[u8],
    charset: Option<&str>,
    url: &str,
) -> Result<Vec<Result<ArticleRecord, Rejection>>, FormatError> {
    let input = Input::open(Box::new(bytes), charset, "RSS, Atom and JSON Feed")?;
    let items = (1..).zip(from_input(input, Some(url))?);
    Ok(items.map(|(place, item)| item.map_err(|fault| fault.at(place))).collect())
}

pub fn from_input(mut input: Input, base: Option<&str>) -> Result<Items, FormatError> {
    input.fill(MAX_FEED_BYTES + 1)?;
    match input.rest() {
        text if text.len() > MAX_FEED_BYTES => Err(FormatError::FeedTooLarge),
        text if matches!(sniff::syntax(text), Syntax::Other(_)) => {
            Err(FormatError::Feed("it is a web page".into()))
        }

        text => items(text, base),
    }
}

pub fn items(text: &str, base: Option<&str>) -> Result<Items, FormatError> {
    let text = &lenient::standardised(text);
    if !extent::is_within_limits(text) {
        return Err(FormatError::FeedTooComplex);
    }
    if text.trim_start().starts_with('<') && sitemap::is_sitemap(text) {
        if is_malformed(text) {
            return Err(FormatError::Encoding);
        }
        return Ok(sitemap::articles(text)?.into_iter().map(Ok).collect());
    }
    parsed(text, base).or_else(|error| {
        let alone = |feed: String| {
            parsed(&feed, base).unwrap_or_else(|error| vec![Err(Fault::new(error.code(), error.to_string()))])
        };
        let items = Vec::from_iter(odd_items::one_feed_each(text).into_iter().flatten().flat_map(alone));
        if items.iter().any(Result::is_ok) { Ok(items) } else { Err(error) }
    })
}

fn parsed(text: &str, base: Option<&str>) -> Result<Items, FormatError> {
    if is_malformed(text) {
        return Err(FormatError::Encoding);
    }
    let parser = feed_rs::parser::Builder::new()
        .base_uri(base)
        .id_generator(|_, _, _| String::new())
        .timestamp_parser(|text| parse_time(text).ok().filter(super::page::is_plausible))
        .build();
    let feed = parser.parse(text.as_bytes()).map_err(|error| FormatError::Feed(error.to_string()))?;
    let site =
        base.or(feed.links.first().map(|link| link.href.as_str())).and_then(|url| Url::parse(url).ok());
    Ok(feed
        .entries
        .into_iter()
        .map(|entry| article(entry, site.as_ref()).map(aggregators::unwrapped))
        .collect())
}

/// An item's id is unique only in its feed, and many feeds claim the language of their software's
/// default, so neither is kept.
fn article(entry: Entry, site: Option<&Url>) -> Result<ArticleRecord, Fault> {
    let pages = entry
        .links
        .iter()
        .filter(|link| link.target.is_none() && link.rel.as_deref().is_none_or(|rel| rel == "alternate"));
    // FeedBurner's `/~r/` address only counts clicks, and the article's own follows it.
    let link = pages
        .map(|link| link.href.trim())
        .filter(|href| !href.is_empty())
        .min_by_key(|href| href.contains("/~r/"));
    let url =
        link.or(Some(entry.id.as_str()).filter(|id| id.starts_with("http://") || id.starts_with("https://")));
    let url = url.ok_or_else(|| Fault::new("missing_url", "the item has no link"))?;
    let absolute = site.filter(|_| Url::parse(url).is_err()).and_then(|site| site.join(url).ok());

    let content =
        entry.content.and_then(|content| content.body).map(|body| readable(&body)).transpose()?.flatten();
    let summary = entry.summary.map(|summary| readable(&summary.content)).transpose()?.flatten();
    let body = content.or(summary);
    let is_whole = |body: &str| {
        body.chars().nth(TEASER_CHARS).is_some()
            && !["…", "...", "…]", "...]"].iter().any(|cut| body.ends_with(cut))
    };
    let section = entry.categories.first().map(|category| category.label.as_ref().unwrap_or(&category.term));
    let names = Vec::from_iter(entry.authors.iter().filter_map(name_of));
    Ok(ArticleRecord {
        is_teaser: !body.as_deref().is_some_and(is_whole),
        section: section.map(|section| readable(section)).transpose()?.flatten(),
        byline: readable(&names.join(", "))?,
        url: Some(absolute.map_or_else(|| url.replace('\0', ""), String::from)),
        title: entry.title.map(|title| readable(&title.content)).transpose()?.flatten(),
        body,
        published_at: entry.published.or(entry.updated),
        updated_at: entry
            .updated
            .filter(|updated| entry.published.is_some_and(|published| published < *updated)),
        ..ArticleRecord::default()
    })
}

/// RSS writes `ada@news.example (Ada Reed)`. An address alone is no byline.
fn name_of(person: &Person) -> Option<&str> {
    let written = person.name.as_deref().or(person.email.as_deref())?;
    let name = written.split_once('(').filter(|(address, _)| address.contains('@'));
    let in_brackets = written.trim().strip_prefix('(').or(name.map(|(_, name)| name));
    Some(in_brackets.map_or(written, |name| name.trim_end_matches(')'))).filter(|name| !name.contains('@'))
}

/// Feeds hold HTML whatever type they declare, so it is told by its tags.
fn readable(text: &str) -> Result<Option<String>, Fault> {
    let is_html = ["</", "/>", "<br", "<p>", "<img"].iter().any(|tag| text.contains(tag));
    let text = if is_html { html::text(text)? } else { html_escape::decode_html_entities(text).into_owned() };
    Ok(Some(cell::prose(&text.replace('\0', ""))).filter(|text| !text.is_empty()))
}
