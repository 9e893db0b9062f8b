//! Letter case and diacritics.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::decompose_compatible;

use super::Language;
use super::characters::is_invisible;

/// Lower case without diacritics, the same in every language: `İ`, `I` and `ı` all give `i`.
pub fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(word.len());
    for written in word.chars() {
        decompose_compatible(written, |part| {
            part.to_lowercase().for_each(|letter| push_plain(&mut folded, letter));
        });
    }
    // Hangul and kana came apart too, and their parts are no diacritics.
    if folded.is_ascii() { folded } else { folded.stream_safe().nfc().collect() }
}

fn push_plain(folded: &mut String, letter: char) {
    match letter {
        'ı' => folded.push('i'),
        'ø' => folded.push('o'),
        'ł' => folded.push('l'),
        'đ' => folded.push('d'),
        'ς' => folded.push('σ'),
        'ß' => folded.push_str("ss"),
        'æ' => folded.push_str("ae"),
        'œ' => folded.push_str("oe"),
        // Accents, then the optional vowel points of Hebrew and Arabic. Indic vowel signs are letters, and stay.
        '\u{300}'..='\u{36f}' | '\u{20d0}'..='\u{20ff}' | '\u{591}'..='\u{5bd}' | '\u{64b}'..='\u{652}' => {}
        _ if is_invisible(letter) => {}
        _ => folded.push(letter),
    }
}

/// Lower case with diacritics kept. In Turkish `I` gives `ı`; `İ` gives `i` everywhere.
pub fn lowercase(word: &str, language: Language) -> String {
    let visible = word.chars().filter(|&letter| !is_invisible(letter));
    let dotted = visible.stream_safe().nfkc().map(|letter| match letter {
        'İ' => 'i',
        'I' if language == Language::Turkish => 'ı',
        _ => letter,
    });
    // Software that knows no Turkish lowers İ to an i with a second dot.
    dotted.collect::<String>().to_lowercase().replace("i\u{307}", "i")
}
