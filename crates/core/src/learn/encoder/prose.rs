//! A post as the sentences that the encoder was trained on.

use crate::text::{self, Language};

/// More than the encoder reads, so that a long text costs no more than a short one.
const MAX_BYTES: usize = 1500;

/// Links go, entities are decoded, and hashtags and handles become words.
pub fn of(post: &str) -> String {
    let opening = html_escape::decode_html_entities(&post[..post.floor_char_boundary(MAX_BYTES)]);
    let words = opening.split_whitespace().map(before_link).filter(|word| !word.is_empty());
    let spell_out = |word: &str| match word.trim_start_matches(['(', '.', '"']).strip_prefix(['#', '@']) {
        Some(joined) => text::hashtag_words(joined, Language::English).join(" "),
        None => word.to_owned(),
    };
    words.map(spell_out).collect::<Vec<_>>().join(" ")
}

/// A copied post often has its link stuck to the last word.
fn before_link(word: &str) -> &str {
    let starts = ["http://", "https://", "pic.twitter.", "pic.x."].iter().filter_map(|link| word.find(link));
    &word[..starts.min().unwrap_or(word.len())]
}

#[cfg(test)]
mod tests {
    #[test]
    fn links_go_and_hashtags_become_words() {
        let post = "Fish &amp; chips\nare back! https://t.co/x1 #HarbourFestivalpic.twitter.com/y2";
        assert_eq!(super::of(post), "Fish & chips are back! harbour festival");
    }
}
