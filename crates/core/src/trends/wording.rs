//! A trend in words.

use serde::Serialize;
use utoipa::ToSchema;

use crate::audience::Spellings;
use crate::records::Tweet;
use crate::text::{self, Language, Term};

const TERMS_SHOWN: usize = 10;
const TERMS_IN_LABEL: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = TrendWording)]
pub struct Wording {
    /// The first few of its terms.
    #[schema(example = "ferry, Kestrel, aground")]
    pub label: String,
    /// Its words and hashtags as people write them, the lead first.
    pub terms: Vec<String>,
}

impl Wording {
    pub fn of(terms: impl IntoIterator<Item = Term>, sample: &[Tweet]) -> Self {
        let mut spellings = Spellings::default();
        for Tweet { text, language, .. } in sample {
            let language = Language::of(language.as_deref(), text);
            spellings.read(text, language);
            text::tags(text).for_each(|(term, tag)| spellings.add(term, tag));
        }
        let mut words: Vec<&str> = terms.into_iter().filter_map(|term| spellings.of(term)).collect();
        // A handle mostly says who spoke, not what about.
        words.sort_by_key(|word| word.starts_with('@'));
        let mut terms: Vec<String> = Vec::new();
        for word in words {
            if terms.len() < TERMS_SHOWN && !terms.iter().any(|shown| bare(shown) == bare(word)) {
                terms.push(word.to_owned());
            }
        }
        Self { label: label(&terms), terms }
    }
}

/// After #BlueTide, blue adds nothing.
fn label(terms: &[String]) -> String {
    let is_in = |tag: &str, word: &str| tag.starts_with('#') && bare(tag).contains(&bare(word));
    let mut shown: Vec<&str> = Vec::new();
    for term in terms {
        if shown.len() < TERMS_IN_LABEL && !shown.iter().any(|other| is_in(other, term) || is_in(term, other))
        {
            shown.push(term);
        }
    }
    shown.join(", ")
}

/// #Ferry says no more than ferry.
fn bare(word: &str) -> String {
    text::fold(word.trim_start_matches('#'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_does_not_repeat_the_words_of_its_hashtag() {
        let terms = ["#BlueTide", "blue", "glow", "#SeaGlow", "sand", "wave"].map(str::to_owned);
        assert_eq!(super::label(&terms), "#BlueTide, glow, sand");
    }
}
