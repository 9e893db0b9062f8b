//! Finds the words of a text in one pass, without allocating. Links are passed over.

use std::ops::Range;

use serde::Serialize;
use utoipa::ToSchema;

use super::characters::{Class, class, is_apostrophe, read};

/// What a word was written as, or as part of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Word,
    Hashtag,
    Mention,
    Cashtag,
}

/// How far to look for the slash that makes `bit.ly/x` a link.
const LONGEST_HOST: usize = 48;

/// Longer than a clause. It keeps the time to split a run linear in the text.
const LONGEST_RUN_BYTES: usize = 600;

pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// Of the last word. It carries over in `#Covid_19`.
    origin: Origin,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, origin: Origin::Word }
    }

    /// Inside a hashtag whose `#` may be missing.
    pub fn in_hashtag(tag: &'a str) -> Self {
        Self { text: tag, at: 0, origin: Origin::Hashtag }
    }

    fn class_at(&self, at: usize) -> Class {
        read(self.text, at).map_or(Class::Separator, |(found, _)| class(found))
    }

    /// Where a run of one class ends, and its length in characters.
    #[inline]
    fn run(&self, mut at: usize, of: Class) -> (usize, usize) {
        let mut length = 0;
        loop {
            if of == Class::Letter {
                let plain = self.text.as_bytes()[at..].iter().take_while(|b| b.is_ascii_alphabetic()).count();
                at += plain;
                length += plain;
            }
            match read(self.text, at).map(|(found, next)| (class(found), next)) {
                Some((Class::Mark, next)) => at = next,
                Some((found, next)) if found == of => (at, length) = (next, length + 1),
                _ => return (at, length),
            }
        }
    }

    /// A word, with what is joined to it in `U.S`, `AT&T`, `G20` and `F-16`.
    fn word_end(&self, start: usize) -> usize {
        let (mut end, length) = self.run(start, Class::Letter);
        let Some((joint, after)) = read(self.text, end).filter(|_| length <= 2) else { return end };
        let capitals = || !self.text[start..end].chars().any(char::is_lowercase);
        match joint {
            '0'..='9' => self.run(end, Class::Digit).0,
            '-' if self.class_at(after) == Class::Digit && (length == 1 || capitals()) => {
                self.run(after, Class::Digit).0
            }
            '&' => match self.run(after, Class::Letter) {
                (joined, 1) => joined,
                _ => end,
            },
            '.' if length == 1 => {
                while self.text[end..].starts_with('.')
                    && let (initial, 1) = self.run(end + 1, Class::Letter)
                {
                    end = initial;
                }
                end
            }
            _ => end,
        }
    }

    /// A number, with its separators and the letters of `21st`, `1990s` and `5G`.
    fn number_end(&self, start: usize) -> usize {
        let (mut end, _) = self.run(start, Class::Digit);
        while let [b'.' | b',', b'0'..=b'9', ..] = self.text.as_bytes()[end..] {
            end = self.run(end + 1, Class::Digit).0;
        }
        let (joined, _) = self.run(end, Class::Letter);
        let is_any =
            |endings: &[&str]| endings.iter().any(|e| self.text[end..joined].eq_ignore_ascii_case(e));
        if is_any(&["st", "nd", "rd", "th", "s"]) || end - start == 1 && is_any(&["d", "g"]) {
            joined
        } else {
            end
        }
    }

    /// A run of a script without spaces, which may hold many words.
    fn unspaced_end(&self, start: usize) -> usize {
        let mut end = start;
        while end - start < LONGEST_RUN_BYTES
            && let Some((found, next)) = read(self.text, end)
            && matches!(class(found), Class::Unspaced | Class::Mark)
        {
            end = next;
        }
        end
    }

    /// Takes in what follows apostrophes: `don't`, `Ankara'da`, `Kur'an'ı`.
    fn with_endings(&self, mut end: usize) -> usize {
        while let Some((joint, after)) = read(self.text, end)
            && is_apostrophe(joint)
            && self.class_at(after) == Class::Letter
        {
            end = self.run(after, Class::Letter).0;
        }
        end
    }

    /// Where a link starts, if one does within this word: its scheme may be stuck to the word before it.
    fn link_start(&self, word: Range<usize>) -> Option<usize> {
        let (written, rest) = (&self.text[word.clone()], &self.text.as_bytes()[word.end..]);
        match rest {
            [b':', b'/', b'/', ..] => Some(word.start + written.rfind("http").unwrap_or(0)),
            [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9', ..] => {
                let in_host = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-');
                let (host, path) = rest.split_at(rest.iter().take(LONGEST_HOST).take_while(in_host).count());
                let top = host.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
                let has_path = path.starts_with(b"/") && (2..=4).contains(&top.len());
                (has_path && top.iter().all(u8::is_ascii_lowercase) || written.eq_ignore_ascii_case("www"))
                    .then_some(word.start)
            }
            _ => None,
        }
    }

    /// From the end of its first word, which may be in any script.
    fn pass_link(&mut self, end: usize) {
        self.at = end + self.text.as_bytes()[end..].iter().take_while(|byte| byte.is_ascii_graphic()).count();
        let rest = &self.text[self.at..];
        // From U+2000 on come quotation marks, emoji, and scripts that put no space after a link.
        self.at +=
            rest.find(|found: char| found.is_whitespace() || found >= '\u{2000}').unwrap_or(rest.len());
    }
}

impl Iterator for Scanner<'_> {
    type Item = (Range<usize>, Origin);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        // Most words are ASCII letters between spaces.
        let bytes = self.text.as_bytes();
        if bytes.get(self.at) == Some(&b' ') {
            let start = self.at + 1;
            let end = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
            if end > start && bytes.get(end) == Some(&b' ') {
                (self.at, self.origin) = (end, Origin::Word);
                return Some((start..end, Origin::Word));
            }
        }
        loop {
            let start = self.at;
            let (first, next) = read(self.text, start)?;
            let end = match class(first) {
                Class::Letter => self.word_end(start),
                Class::Digit => self.number_end(start),
                Class::Unspaced => self.unspaced_end(start),
                Class::Mark | Class::Separator => {
                    let follows_word = || self.text[..start].ends_with(char::is_alphanumeric);
                    self.origin = match first {
                        '#' | '＃' => Origin::Hashtag,
                        '@' if !follows_word() => Origin::Mention,
                        '$' if self.class_at(next) == Class::Letter && !follows_word() => Origin::Cashtag,
                        '_' => self.origin,
                        _ => Origin::Word,
                    };
                    self.at = next;
                    continue;
                }
            };
            self.at = match self.link_start(start..end) {
                Some(link) if link == start => {
                    self.pass_link(end);
                    continue;
                }
                Some(link) => link,
                None => self.with_endings(end),
            };
            return Some((start..self.at, self.origin));
        }
    }
}
