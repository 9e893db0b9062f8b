//! Splits prose into sentences.

/// Their full stop ends no sentence, though a capital follows.
const TITLES: [&str; 30] = [
    "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Jr", "Sr", "Gen", "Gov", "Sen", "Rep", "Lt", "Col", "Sgt",
    "Capt", "Rev", "Mt", "No", "vs", "Jan", "Feb", "Aug", "Sept", "Oct", "Nov", "Dec", "Doç", "Av", "Sn",
];
const CLOSERS: [char; 7] = ['"', '\'', '”', '’', '»', ')', ']'];

/// The sentences in order, trimmed. A line break ends one, unless the next line goes on in lower case.
pub fn sentences(text: &str) -> Vec<&str> {
    let (mut found, mut start, mut at) = (Vec::new(), 0, 0);
    while at < text.len() {
        let rest = &text[at..];
        let word = first_word(rest);
        let next = rest[word.len()..].trim_start();
        let gap = &rest[word.len()..rest.len() - next.len()];
        at = text.len() - next.len();
        if next.is_empty()
            || !next.starts_with(char::is_lowercase) && (gap.contains('\n') || ends_sentence(word))
        {
            found.push(text[start..at].trim());
            start = at;
        }
    }
    found.retain(|sentence| sentence.contains(char::is_alphanumeric));
    found
}

/// Whether a word after this text may have a capital for its place alone.
pub fn opens_sentence(before: &str) -> bool {
    let before = before.trim_end_matches(' ');
    before.is_empty() || before.ends_with(['.', '!', '?', ':', '"', '“', '\n'])
}

/// Up to a space, or up to and with the full stop of a script that has no spaces.
fn first_word(text: &str) -> &str {
    let end = text.char_indices().find_map(|(at, found)| match found {
        '。' | '！' | '？' => Some(at + found.len_utf8()),
        _ => found.is_whitespace().then_some(at),
    });
    &text[..end.unwrap_or(text.len())]
}

fn ends_sentence(word: &str) -> bool {
    let word = word.trim_end_matches(CLOSERS);
    let Some(before) = word.strip_suffix('.') else {
        return word.ends_with(['!', '?', '…', '。', '！', '？', '؟', '।']);
    };
    let last = before.rsplit(|found: char| !found.is_alphanumeric()).next().unwrap_or_default();
    let is_initial = last.chars().count() == 1
        && before.split('.').all(|part| part.chars().count() <= 2)
        && !before.contains(['\'', '’']);
    // Turkish writes ordinals so: 2. Dünya Savaşı.
    let is_ordinal = (1..=2).contains(&before.len()) && before.bytes().all(|byte| byte.is_ascii_digit());
    !(is_initial && last.starts_with(char::is_alphabetic) || is_ordinal || TITLES.contains(&last))
}
