//! Words and phrases by which an editor narrows what counts for an article.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::text::{self, Language};

/// They never affect a post that links the article or has a label.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EditorWords {
    /// A post's text counts only if it has one of these, unless there are none.
    pub require: Vec<String>,
    /// It does not count if it has one of these.
    pub exclude: Vec<String>,
}

impl EditorWords {
    pub fn is_empty(&self) -> bool {
        self.require.is_empty() && self.exclude.is_empty()
    }

    /// A phrase is found where its words stand in a row, in any case and with any ending.
    pub fn allow(&self, text: &str, language: Language) -> bool {
        if self.is_empty() {
            return true;
        }
        let found = Self::words(text, language);
        let has = |phrase: &String| {
            let wanted = Self::words(phrase, language);
            !wanted.is_empty() && found.windows(wanted.len()).any(|run| run == wanted)
        };
        (self.require.is_empty() || self.require.iter().any(has)) && !self.exclude.iter().any(has)
    }

    /// Unlike matchers, this keeps the commonest words: "The Who" is not "the".
    pub fn words(text: &str, language: Language) -> Vec<String> {
        let word = |token: text::Token| token.term.unwrap_or_else(|| text::fold(&token.text));
        text::tokens(text, language).into_iter().map(word).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_are_found_in_any_case_ending_or_hashtag_but_not_inside_words_or_links() {
        let words =
            EditorWords { require: vec!["ferry rescue".into(), "oh".into()], exclude: vec!["car".into()] };
        let allows = |text| words.allow(text, Language::English);
        assert!(
            allows("Two FERRY rescues today")
                && allows("#FerryRescue with cargo")
                && allows("Oh! https://a.example/car")
        );
        assert!(!allows("Rescue ferry") && !allows("Ohio") && !allows("Ferry rescue: cars left behind"));
    }
}
