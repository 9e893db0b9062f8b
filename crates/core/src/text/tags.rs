//! Hashtags as wholes, for trends: the words of #MeToo are too common to be terms.

use super::{Term, fold};

/// Each as a term, whatever its case and accents, and as written.
pub fn tags(text: &str) -> impl Iterator<Item = (Term, &str)> {
    // Not the fragment of a link, nor an entity such as &#x27;.
    let opens_tag =
        move |&at: &usize| !text[..at].ends_with(|before| is_in_tag(before) || matches!(before, '/' | '&'));
    let tags = text.match_indices('#').map(|(at, _)| at).filter(opens_tag).map(move |at| {
        &text[at..text[at + 1..].find(|found| !is_in_tag(found)).map_or(text.len(), |length| at + 1 + length)]
    });
    tags.filter(|tag| tag.contains(char::is_alphabetic))
        .map(|tag| (Term::of(&format!("#{}", fold(&tag[1..]))), tag))
}

pub fn is_in_tag(found: char) -> bool {
    found.is_alphanumeric() || found == '_'
}
