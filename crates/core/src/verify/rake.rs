//! Rapid automatic keyword extraction (Rose, Engel, Cramer and Cowley 2010).

use rustc_hash::FxHashMap;

use crate::text::{Term, Token};

/// RAKE keeps a third of its phrases, which of a tweet would often be one.
const FEWEST_PHRASES: usize = 3;

/// The best phrases of `text`, best first. Stop words and punctuation end a phrase.
pub fn keywords<'a>(text: &str, tokens: impl IntoIterator<Item = &'a Token>) -> Vec<Vec<Term>> {
    let (mut phrases, mut end) = (Vec::<Vec<Term>>::new(), None);
    for token in tokens {
        let Some(term) = token.term.as_deref().map(Term::of) else { continue };
        let follows =
            end.and_then(|end| text.get(end..token.span.start)).is_some_and(|gap| gap.trim().is_empty());
        match phrases.last_mut() {
            Some(phrase) if follows => phrase.push(term),
            _ => phrases.push(vec![term]),
        }
        end = Some(token.span.end);
    }
    // A word scores its degree over its frequency: the mean length of the phrases that it is in.
    let mut words: FxHashMap<Term, (f32, f32)> = FxHashMap::default();
    for phrase in &phrases {
        for &term in phrase {
            let (degree, frequency) = words.entry(term).or_default();
            *degree += phrase.len() as f32;
            *frequency += 1.0;
        }
    }
    let score = |phrase: &[Term]| phrase.iter().map(|term| words[term].0 / words[term].1).sum::<f32>();
    let mut scored: Vec<_> = phrases.into_iter().map(|phrase| (score(&phrase), phrase)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.dedup();
    scored.truncate(FEWEST_PHRASES.max(scored.len() / 3));
    scored.into_iter().map(|(_, phrase)| phrase).collect()
}

#[cfg(test)]
mod tests {
    use crate::text::{self, Language::English};

    #[test]
    fn longer_phrases_win_and_punctuation_ends_them() {
        let claim = "Ferry aground, harbour master blames the fog and a broken radar on the bridge";
        let phrases = ["harbour master blames", "ferry aground", "broken radar"];
        let expected = phrases.map(|phrase| text::terms(phrase, English));
        assert_eq!(super::keywords(claim, &text::tokens(claim, English)), expected);
    }
}
