//! The article in a web page, by a port of Mozilla's Readability.

use dom_smoothie::{Config, Readability, TextMode};
use url::Url;

use super::obstacle::{self, NoArticle};
use crate::formats::time::parse_time;
use crate::formats::{cell, html};
use crate::records::Time;

/// Ten times what a heavy news page has.
const MAX_ELEMENTS: usize = 100_000;

/// Marks of the date that Readability does not look for.
const PUBLISHED: &str = "meta[name='article:published_time'], meta[name=pubdate], meta[name=datePublished], \
                         [itemprop=datePublished]";

/// Icons, and words for screen readers such as "opens new tab", which would break up sentences.
const UNSEEN: &str =
    "svg, .sr-only, .visually-hidden, .screen-reader-text, [style*='clip:rect(0'], [style*='clip: rect(0']";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Page {
    pub title: Option<String>,
    pub body: Option<String>,
    pub published_at: Option<Time>,
    pub updated_at: Option<Time>,
    pub language: Option<String>,
    /// Never a home page, which careless sites name as the canonical address of every article.
    pub canonical_url: Option<String>,
}

/// Reads the page that is found at `url`.
pub fn read_page(html: &str, url: &str) -> Result<Page, NoArticle> {
    if html.matches('<').count() > 2 * MAX_ELEMENTS || html::is_too_deep(html) {
        return Err(NoArticle::TooComplex);
    }
    let config = Config { text_mode: TextMode::Formatted, ..Config::default() };
    let mut reader = Readability::new(html, None, Some(config)).map_err(|_| NoArticle::NoText)?;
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
    let time = |text: Option<String>| parse_time(&text?).ok();
    let page = Page {
        title: cleaned(&metadata.title),
        body: reader.parse().ok().and_then(|article| cleaned(&article.text_content)),
        published_at: time(metadata.published_time).or(time(marked_time)),
        updated_at: time(metadata.modified_time),
        language: metadata.lang.as_deref().and_then(cleaned),
        canonical_url: canonical.as_ref().filter(|address| !obstacle::is_home(address)).map(Url::to_string),
    };
    let claims_home = canonical.as_ref().is_some_and(obstacle::is_home)
        && Url::parse(url).is_ok_and(|url| !obstacle::is_home(&url));
    obstacle::find(&page, &headings, claims_home).map_or(Ok(page), Err)
}

fn cleaned(text: &str) -> Option<String> {
    Some(cell::prose(&text.replace('\0', ""))).filter(|text| !text.is_empty())
}
