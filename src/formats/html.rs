//! Pieces of HTML, as in a Mastodon post or a feed's item.

use dom_query::Document;

use super::error::Fault;
use super::limits::MAX_MARKUP_NESTING;

/// Elements that need no closing tag.
const SELF_ENDING: &str = "area base br col embed hr img input link meta param source track wbr \
                           p li dt dd tr td th option";

pub fn fragment(html: &str) -> Result<Document, Fault> {
    if is_too_deep(html) {
        return Err(Fault::new(
            "too_deep",
            format!("the HTML nests deeper than {MAX_MARKUP_NESTING} levels"),
        ));
    }
    let fragment = Document::fragment(html);
    fragment.select("script, style").remove();
    Ok(fragment)
}

/// The text with its paragraphs and line breaks, and its entities decoded.
pub fn text(html: &str) -> Result<String, Fault> {
    Ok(fragment(html)?.formatted_text().to_string())
}

/// Parsing HTML takes time in the square of its depth, so the depth is estimated from the tags first.
pub fn is_too_deep(markup: &str) -> bool {
    let mut open: Vec<&str> = Vec::new();
    for tag in markup.split('<').skip(1) {
        let (closes, tag) = tag.strip_prefix('/').map_or((false, tag), |tag| (true, tag));
        let name = tag.split(|c: char| c.is_whitespace() || c == '>' || c == '/').next().unwrap_or(tag);
        let Some((inside, _)) =
            tag.split_once('>').filter(|_| name.starts_with(|c: char| c.is_ascii_alphabetic()))
        else {
            continue;
        };
        if closes {
            open.truncate(
                open.iter().rposition(|other| other.eq_ignore_ascii_case(name)).unwrap_or(open.len()),
            );
        } else if !inside.ends_with('/')
            && !SELF_ENDING.split_whitespace().any(|other| other.eq_ignore_ascii_case(name))
        {
            open.push(name);
        }
        if open.len() > MAX_MARKUP_NESTING {
            return true;
        }
    }
    false
}
