//! An article's key terms, by Mihalcea and Tarau's TextRank.
//!
//! They keep only nouns and adjectives. With no tagger, a jump here lands more often on a rare word instead.

use rustc_hash::FxHashMap;

use super::Article;
use crate::audience::heaviest;
use crate::graph::page_rank;
use crate::text::{self, Term};

const KEY_TERMS: usize = 10;

/// Words this many places apart, or fewer, are joined.
const WINDOW: usize = 2;

/// A word as common as this is worth half a jump.
const COMMON: f32 = 1e-4;

/// With their ranks, highest first.
pub fn key_terms(article: &Article) -> Vec<(Term, f32)> {
    let (text, language) = article.text();
    let (mut terms, mut nodes) = (Vec::new(), FxHashMap::default());
    let mut node = |term: Term| {
        *nodes.entry(term).or_insert_with(|| {
            terms.push(term);
            terms.len() as u32 - 1
        })
    };
    let words: Vec<u32> = text::terms(&text, language).into_iter().map(&mut node).collect();
    let near = (1..=WINDOW).flat_map(|apart| words.iter().zip(words.iter().skip(apart)));
    let links: Vec<_> = near.filter(|(a, b)| a != b).flat_map(|(&a, &b)| [(a, b), (b, a)]).collect();
    let rarity = |&term: &Term| COMMON / (COMMON + text::frequency(term, language));
    let jumps: Vec<f64> = terms.iter().map(|term| rarity(term).into()).collect();
    heaviest(terms.into_iter().zip(page_rank(&jumps, &links).into_iter().map(|rank| rank as f32)), KEY_TERMS)
}
