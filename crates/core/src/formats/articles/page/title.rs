//! An article's headline, without the name of its site.

use dom_query::Document;
use url::Url;

use super::marks::Marks;
use super::{letters, one_line};

const SEPARATORS: [&str; 11] = [" | ", " - ", " – ", " — ", " * ", " · ", " :: ", " » ", "｜", "：", "ㅣ"];

/// No headline is longer, and this bounds the comparing.
const MAX_BYTES: usize = 1000;

/// The one on its card comes first, as posts that share the article repeat that.
pub fn find(marks: &Marks, document: &Document, address: Option<&Url>) -> Option<String> {
    let mut sites = Vec::from_iter(marks.site_names().iter().map(|name| letters(name)));
    sites.extend(address.and_then(Url::domain).map(|host| letters(host.trim_start_matches("www."))));
    let headings = document.select("h1");
    let mut headings = Vec::from_iter(
        headings.nodes().iter().take(10).filter_map(|heading| one_line(&heading.formatted_text())),
    );
    headings.retain(|heading| heading.len() <= MAX_BYTES && !sites.contains(&letters(heading)));

    let marked = marks.metas("og:title twitter:title").map(Into::into).chain(marks.property("headline"));
    let given = marked
        .chain(one_line(&document.select_single("title").text()))
        .filter(|title| title.len() <= MAX_BYTES);
    let mut given = given.map(|title| without_site(&title, &sites, &headings).to_owned());
    given.find(|title| !sites.contains(&letters(title))).or(headings.first().cloned())
}

/// Cuts at the separator before or after the site's name, or around what the page shows as its heading.
fn without_site<'a>(title: &'a str, sites: &[String], headings: &[String]) -> &'a str {
    let mut cuts = Vec::from_iter(SEPARATORS.iter().flat_map(|separator| title.match_indices(separator)));
    cuts.sort_unstable();
    let halves = || {
        cuts.iter()
            .map(|&(at, separator)| (&title[..at], title.get(at + separator.len()..).unwrap_or_default()))
    };
    let is_heading = |part: &str| headings.iter().any(|heading| letters(heading) == letters(part));
    let is_site = |part: &str| {
        let name = letters(
            SEPARATORS.iter().fold(part, |part, separator| part.split(separator).next().unwrap_or(part)),
        );
        let is_in = |site: &String| {
            name.len() > 1
                && (site.starts_with(&name)
                    || (site.len() > 3 && name.contains(site) && name.len() < 2 * site.len()))
        };
        sites.iter().any(is_in)
    };
    if is_heading(title) && !title.contains(" | ") {
        return title;
    }
    let before =
        halves().find(|(before, after)| is_heading(before) || is_site(after)).map(|(before, _)| before);
    let after = || halves().find(|(before, _)| is_site(before)).map(|(_, after)| after);
    let title = before.or_else(after).unwrap_or(title);
    // No headline has a bar in it. What follows one is a section or an edition.
    title
        .split_once(" | ")
        .filter(|(before, after)| before.len() > after.len())
        .map_or(title, |(before, _)| before)
}
