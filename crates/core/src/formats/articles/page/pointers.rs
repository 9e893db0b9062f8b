//! Where a page sends its reader on to.

use dom_query::Document;
use url::Url;

use crate::formats::html;

/// A page that waits longer means to be read first.
const MAX_WAIT_SECONDS: f32 = 10.0;

/// The address to which a page only forwards, by `<meta http-equiv=refresh>`.
pub fn refresh_target(html: &str, url: &Url) -> Option<Url> {
    refresh_in(&html::parse(html)?, url)
}

pub(super) fn refresh_in(document: &Document, url: &Url) -> Option<Url> {
    // Whole articles send readers without JavaScript elsewhere.
    let has_article = document.select("p").text().len() > 1000;
    let tag = document.select_single("meta[http-equiv=refresh i]");
    let content = tag.attr("content").filter(|_| !has_article)?;
    let (wait, target) = content.split_once([';', ','])?;
    let named = target.split_once('=').filter(|(name, _)| name.trim().eq_ignore_ascii_case("url"));
    let target = named.map_or(target, |(_, target)| target).trim().trim_matches(['\'', '"']);
    let is_prompt = wait.trim().parse().is_ok_and(|wait: f32| wait <= MAX_WAIT_SECONDS);
    url.join(target).ok().filter(|target| is_prompt && target != url)
}

/// The feeds that a page announces, in its order. Those of readers' comments are left out.
pub fn feeds_of_page(html: &str, url: &Url) -> Vec<Url> {
    let Some(document) = html::parse(html) else { return Vec::new() };
    let links = document.select(
        "link[rel~=alternate i]:is([type*='rss+xml' i], [type*='atom+xml' i], [type*='feed+json' i]):not([href*='/comments/'])",
    );
    links.nodes().iter().filter_map(|link| url.join(link.attr("href")?.trim()).ok()).collect()
}
