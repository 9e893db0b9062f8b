//! The paper's structural and lexical features, as a few numbers well below one.

use super::polarity::Polarity;
use crate::text::{Language, Origin, Token};

/// The other groups have length one. At these sizes the counts inform a model without ruling it.
const POLARITY_WEIGHT: f32 = 0.35;
const SHAPE_WEIGHT: f32 = 0.1;
/// The summed rating of one strong word or two mild ones.
const STRONG: f32 = 3.0;
const LONG_POST_WORDS: f32 = 30.0;

pub fn of(text: &str, tokens: &[Token], language: Language) -> Vec<f32> {
    let Polarity { positive, negative } = Polarity::of(text, tokens, language);
    let leaning = (positive + 1.0) / (positive + negative + 2.0);
    let polarity = [(positive / STRONG).tanh(), (negative / STRONG).tanh(), leaning];

    let few = |count: usize| (count as f32 / 2.0).tanh();
    let words = |wanted: fn(&Token) -> bool| tokens.iter().filter(|token| wanted(token)).count();
    let shape = [
        (tokens.len() as f32 / LONG_POST_WORDS).tanh(),
        few(text.matches('!').count()),
        few(text.matches('?').count()),
        few(text.matches("://").count()),
        few(words(|token| token.origin == Origin::Hashtag)),
        few(words(|token| token.origin == Origin::Mention)),
        few(words(|token| token.text.starts_with(char::is_numeric))),
        few(words(|token| token.text.len() > 3 && token.text.chars().all(char::is_uppercase))),
    ];
    let weighted = polarity.map(|value| value * POLARITY_WEIGHT).into_iter();
    weighted.chain(shape.map(|value| value * SHAPE_WEIGHT)).collect()
}
