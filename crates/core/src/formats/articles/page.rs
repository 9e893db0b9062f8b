//! The article in a web page, by a port of Mozilla's Readability.

use chrono::{Datelike, TimeDelta};
use dom_smoothie::{Config, Readability, TextMode};
use url::Url;

use super::obstacle::{self, NoArticle, Page};
use crate::formats::time::parse_time;
use crate::formats::{cell, html};
use crate::records::Time;

/// A longer `lang` is a template that was never filled in.
const MAX_TAG_BYTES: usize = 12;

/// Marks of the date that Readability does not look for.
const PUBLISHED: &str = "meta[name='article:published_time'], meta[name=pubdate], meta[name=datePublished], \
                         [itemprop=datePublished]";

/// Icons, and words for screen readers such as "opens new tab", which would break up sentences.
const UNSEEN: &str =
    "svg, .sr-only, .visually-hidden, .screen-reader-text, [style*='clip:rect(0'], [style*='clip: rect(0']";

impl Page {
    /// Fails if the address that was `asked` for led only to a front page, as many dead ones do.
    pub fn check_redirect(&self, asked: &str, landed: &Url) -> Result<(), NoArticle> {
        let asked_for_home = Url::parse(asked).is_ok_and(|asked| obstacle::is_home(&asked));
        let is_section = self.published_at.is_none() && obstacle::lies_above(landed, asked);
        if is_section || (obstacle::is_home(landed) && !asked_for_home) {
            Err(NoArticle::HomePage)
        } else {
            Ok(())
        }
    }
}

/// Reads the page that is found at `url`.
pub fn read_page(html: &str, url: &str) -> Result<Page, NoArticle> {
    let document = html::parse(html).ok_or(NoArticle::TooComplex)?;
    let config = Config { text_mode: TextMode::Formatted, ..Config::default() };
    let mut reader =
        Readability::with_document(document, None, Some(config)).map_err(|_| NoArticle::NoText)?;
    let attribute = |selector: &str, name: &str| {
        reader.doc.select_single(selector).attr(name).map(|value| value.to_string())
    };
    let canonical =
        attribute("link[rel~=canonical]", "href").or_else(|| attribute("meta[property='og:url']", "content"));
    let canonical = canonical.and_then(|href| Url::parse(url).ok()?.join(href.trim()).ok());
    let canonical = canonical.filter(|address| matches!(address.scheme(), "http" | "https"));
    let marked_time =
        attribute(PUBLISHED, "content").or_else(|| attribute(PUBLISHED, "datetime")).or_else(|| {
            attribute("article time[datetime]", "datetime")
                .filter(|_| reader.doc.select("article").length() == 1)
        });
    reader.doc.select(UNSEEN).remove();
    let headings = [
        reader.doc.select_single("title").text().to_string(),
        reader.doc.select_single("h1").text().to_string(),
    ];

    let metadata = reader.get_article_metadata(reader.parse_json_ld());
    let time = |text: Option<String>| parse_time(&text?).ok().filter(is_plausible);
    let page = Page {
        title: cleaned(&metadata.title),
        body: reader.parse().ok().and_then(|article| cleaned(&article.text_content)),
        published_at: time(metadata.published_time).or(time(marked_time)),
        updated_at: time(metadata.modified_time),
        language: metadata.lang.as_deref().and_then(cleaned).filter(|tag| tag.len() <= MAX_TAG_BYTES),
        canonical_url: canonical
            .as_ref()
            .filter(|address| !obstacle::is_home(address) && !obstacle::lies_above(address, url))
            .map(Url::to_string),
    };
    let claims_home = canonical.as_ref().is_some_and(obstacle::is_home)
        && Url::parse(url).is_ok_and(|url| !obstacle::is_home(&url));
    obstacle::find(&page, &headings, claims_home).map_or(Ok(page), Err)
}

fn cleaned(text: &str) -> Option<String> {
    Some(cell::prose(&text.replace('\0', ""))).filter(|text| !text.is_empty())
}

/// Sites write the first day of 1970 or of the year 1 for a date that they lack.
pub(super) fn is_plausible(time: &Time) -> bool {
    (1800..2200).contains(&time.year()) && time.timestamp().abs() > TimeDelta::days(1).num_seconds()
}
