//! Characters as a reader sees them: an HTML entity is the one that it stands for.

use unicode_normalization::char::is_combining_mark;

/// Longer than any entity in real use. It keeps a run of ampersands linear.
const LONGEST_ENTITY: usize = 12;

/// The character at byte `at`, and the byte after it.
#[inline]
pub fn read(text: &str, at: usize) -> Option<(char, usize)> {
    match *text.as_bytes().get(at)? {
        b'&' => Some(entity(text, at + 1).unwrap_or(('&', at + 1))),
        byte if byte.is_ascii() => Some((char::from(byte), at + 1)),
        _ => text[at..].chars().next().map(|found| (found, at + found.len_utf8())),
    }
}

fn entity(text: &str, mut name: usize) -> Option<(char, usize)> {
    // Exports often escape what the platform had escaped already: `&amp;quot;`.
    let mut ampersand = None;
    while text[name..].starts_with("amp;") {
        name += "amp;".len();
        ampersand = Some(('&', name));
    }
    let inner = || {
        let end = name + text[name..].bytes().take(LONGEST_ENTITY).position(|byte| byte == b';')? + 1;
        let written = format!("&{}", &text[name..end]);
        let decoded: char = html_escape::decode_html_entities(&written).parse().ok()?;
        Some((decoded, end))
    };
    inner().or(ampersand)
}

/// Each character with the byte at which it starts.
pub fn indices(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (found, next) = read(text, at)?;
        Some((std::mem::replace(&mut at, next), found))
    })
}

pub fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '’' | '‘' | '`' | '´' | 'ʼ')
}

/// Soft hyphens, joiners, direction marks and variation selectors.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Letter,
    Digit,
    /// A letter of a script without spaces.
    Unspaced,
    /// Belongs to the character before it.
    Mark,
    Separator,
}

#[inline]
pub fn class(character: char) -> Class {
    match character {
        'a'..='z' | 'A'..='Z' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ɏ' => Class::Letter,
        '0'..='9' => Class::Digit,
        // The last two are letters to Unicode, but are used as an apostrophe and an emoji.
        '\0'..='\x7f' | 'ʼ' | 'ℹ' => Class::Separator,
        _ if is_combining_mark(character) || is_invisible(character) => Class::Mark,
        _ if !character.is_alphanumeric() => Class::Separator,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => Class::Unspaced,
        '\u{3040}'..='\u{309f}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' => Class::Unspaced,
        _ => Class::Letter,
    }
}
