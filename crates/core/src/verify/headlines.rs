//! The paper's two steps: keywords are matched to headlines with Aho-Corasick, and an article whose headline
//! passes is scored by the cosine of its body with the claim.
//!
//! The paper does not say how matches become a number. Here it is the share of the headline's terms matched.

use aho_corasick::AhoCorasick;

use super::query::Scored;
use super::{Claim, Index, Mode, Search, rake};
use crate::text::{self, Origin, Term, Token};

/// The paper's alpha and beta.
pub const HEADLINE_THRESHOLD: f32 = 0.11;
pub const BODY_THRESHOLD: f32 = 0.25;

pub(super) fn score(index: &Index, claim: &Claim, search: &Search) -> Vec<Scored> {
    // The strings are of terms, eight bytes each, so a keyword matches its inflections but no part of a word.
    let Ok(automaton) = AhoCorasick::new(keywords(claim, search.mode).iter().map(bytemuck::bytes_of)) else {
        return Vec::new();
    };
    let related = index.bm25(claim.words.terms(), claim.language).filter(|&(_, bm25)| bm25 > 0.0);
    let scored = related.map(|(document, _)| {
        let matched = automaton.find_iter(bytemuck::cast_slice::<Term, u8>(&document.headline)).count();
        let passes = matched as f32 / document.headline.len().max(1) as f32 >= search.headline_threshold;
        let cosine = claim.words.cosine(&document.body);
        Scored {
            key: document.key,
            score: if passes { cosine } else { 0.0 },
            closeness: cosine,
            likeness: None,
            used_encoder: false,
        }
    });
    scored.collect()
}

fn keywords(claim: &Claim, mode: Mode) -> Vec<Term> {
    let tokens = text::tokens(&claim.text, claim.language);
    let (tagged, plain): (Vec<&Token>, Vec<&Token>) =
        tokens.iter().partition(|token| token.origin == Origin::Hashtag);
    let mut keywords = Vec::new();
    if mode != Mode::Hashtags {
        keywords.extend(rake::keywords(&claim.text, plain).concat());
    }
    if mode != Mode::Keywords {
        keywords.extend(tagged.iter().filter_map(|token| token.term.as_deref().map(Term::of)));
    }
    keywords
}
