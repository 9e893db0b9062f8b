//! Writing systems, and the words of those that have no spaces.

use std::ops::Range;
use std::sync::LazyLock;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use super::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Script {
    Latin,
    Arabic,
    Bengali,
    Cyrillic,
    Devanagari,
    Greek,
    Han,
    Hangul,
    Hebrew,
    Kana,
    Tamil,
    Other,
}

impl Script {
    /// By a folded word's first letter. Digits count as Latin.
    pub fn of(folded: &str) -> Self {
        match folded.chars().next().unwrap_or_default() {
            '\0'..='\u{36f}' => Self::Latin,
            '\u{370}'..='\u{3ff}' => Self::Greek,
            '\u{400}'..='\u{52f}' => Self::Cyrillic,
            '\u{590}'..='\u{5ff}' => Self::Hebrew,
            '\u{600}'..='\u{6ff}' => Self::Arabic,
            '\u{900}'..='\u{97f}' => Self::Devanagari,
            '\u{980}'..='\u{9ff}' => Self::Bengali,
            '\u{b80}'..='\u{bff}' => Self::Tamil,
            '\u{3040}'..='\u{30ff}' => Self::Kana,
            '\u{3400}'..='\u{9fff}' => Self::Han,
            '\u{ac00}'..='\u{d7af}' => Self::Hangul,
            _ => Self::Other,
        }
    }

    pub fn writes(self, language: Language) -> bool {
        self == language.script() || (self, language) == (Self::Han, Language::Japanese)
    }
}

/// The byte ranges of the words in a run of Chinese, Japanese, Thai, Lao, Khmer or Burmese.
pub fn unspaced_words(run: &str) -> Vec<Range<usize>> {
    static SEGMENTER: LazyLock<WordSegmenterBorrowed> =
        LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));
    let bounds = Vec::from_iter(SEGMENTER.segment_str(run));
    bounds.windows(2).map(|word| word[0]..word[1]).collect()
}
