//! The article in a web page.

mod body;
mod byline;
mod dates;
mod marks;
mod pointers;
mod title;

use url::Url;

pub use self::dates::is_plausible;
use self::marks::Marks;
pub use self::pointers::{feeds_of_page, refresh_target};
use super::obstacle::{self, NoArticle, Page};
use crate::formats::{cell, html};

/// A longer `lang` is a template that was never filled in.
const MAX_TAG_BYTES: usize = 12;

/// Icons, and words for screen readers such as "opens new tab", which would break up sentences.
const UNSEEN: &str = "script, style, svg, template, .sr-only, .visually-hidden, .screen-reader-text, \
                      [style*='clip:rect(0'], [style*='clip: rect(0']";

impl Page {
    /// Fails if the address that was `asked` for led only to a front page, as many dead ones do.
    pub fn check_redirect(&self, asked: &str, landed: &Url) -> Result<(), NoArticle> {
        let asked_for_home = Url::parse(asked).is_ok_and(|asked| obstacle::is_home(&asked));
        let is_section = !self.states_its_date && obstacle::lies_above(landed, asked);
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
    let (marks, address) = (Marks::of(&document), Url::parse(url).ok());
    document.select(UNSEEN).remove();
    if address.as_ref().is_some_and(|address| pointers::refresh_in(&document, address).is_some()) {
        return Err(NoArticle::Forwarding);
    }
    let canonical = document.select_single("link[rel~=canonical]").attr("href");
    let canonical = canonical.as_deref().or(marks.meta("og:url"));
    let canonical = canonical.and_then(|href| address.as_ref()?.join(href.trim()).ok());
    let canonical = canonical.filter(|address| matches!(address.scheme(), "http" | "https"));
    let headings = ["title", "h1"].map(|tag| document.select_single(tag).text().to_string());
    let (language, stated_time) =
        (document.select_single("html").attr("lang"), dates::stated(&marks, &document));
    let title = title::find(&marks, &document, address.as_ref());
    let page = Page {
        published_at: stated_time.or_else(|| dates::shown(&document, url)),
        states_its_date: stated_time.is_some(),
        updated_at: dates::updated(&marks),
        section: byline::section(&marks),
        byline: byline::byline(&marks),
        language: language.as_deref().and_then(cleaned).filter(|tag| tag.len() <= MAX_TAG_BYTES),
        canonical_url: canonical
            .as_ref()
            .filter(|address| !obstacle::is_home(address) && !obstacle::lies_above(address, url))
            .map(Url::to_string),
        body: body::find(document, &marks),
        title,
    };
    let claims_home = canonical.as_ref().is_some_and(obstacle::is_home)
        && address.is_some_and(|address| !obstacle::is_home(&address));
    obstacle::find(&page, &headings, claims_home).map_or(Ok(page), Err)
}

fn cleaned(text: &str) -> Option<String> {
    Some(cell::prose(&text.replace(['\0', '\u{ad}'], ""))).filter(|text| !text.is_empty())
}

fn one_line(text: &str) -> Option<String> {
    cleaned(&Vec::from_iter(text.split_whitespace()).join(" "))
}

/// For comparing texts whatever their case, spaces and punctuation.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
