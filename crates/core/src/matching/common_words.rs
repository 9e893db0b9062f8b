//! The everyday words of a language that has no word lists, learned from its posts and articles.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Evidence;
use super::uses::Uses;
use crate::corpus::Usage;
use crate::text::{self, Term};

/// With fewer posts than this in its language, too little is known of an article's words to judge a text by them.
pub const FEWEST_POSTS: usize = 200;

/// A word is common if this share of the posts has it.
const POST_SHARE: f32 = 0.02;

/// Or if this many articles on other stories open with it.
const ARTICLES: usize = 2;

/// Or if the body has it this often and as this share of its words, and the title has no use for it.
const BODY_USES: u32 = 4;
const BODY_SHARE: f32 = 0.015;

const SHORT_LETTERS: usize = 6;

pub struct CommonWords<'p, 'a> {
    posts: Option<Usage<'p, 'a>>,
    in_articles: FxHashMap<Term, usize>,
    body_length: u32,
    /// Until the posts can tell, length must.
    short: FxHashSet<Term>,
}

impl<'p, 'a> CommonWords<'p, 'a> {
    pub fn of(evidence: &'p Evidence<'a>, uses: &FxHashMap<Term, Uses>) -> Self {
        let mut in_articles = FxHashMap::default();
        let terms =
            evidence.neighbours.iter().flat_map(|text| text::distinct(text::terms(text, evidence.language)));
        terms.for_each(|term| *in_articles.entry(term).or_default() += 1);
        let posts = Some(evidence.pool.usage(evidence.language)).filter(|usage| usage.posts >= FEWEST_POSTS);
        let mut short = FxHashSet::default();
        for part in [evidence.title, evidence.body].into_iter().filter(|_| posts.is_none()) {
            text::for_each_term(part, evidence.language, |term, span| {
                let word = &part[span];
                if word.chars().count() <= SHORT_LETTERS && word.chars().all(char::is_lowercase) {
                    short.insert(term);
                }
            });
        }
        Self { posts, short, in_articles, body_length: uses.values().map(|uses| uses.in_body).sum() }
    }

    /// A name is never common. Nor is a word of the title for its posts alone, which may all be on this story.
    pub fn has(&self, term: Term, uses: Uses) -> bool {
        let in_body =
            || uses.in_body >= BODY_USES && uses.in_body as f32 >= BODY_SHARE * self.body_length as f32;
        let in_posts = |posts: Usage| posts.frequency(term) as f32 >= POST_SHARE * posts.posts as f32;
        uses.as_name <= uses.as_word
            && (self.short.contains(&term)
                || self.in_articles.get(&term).is_some_and(|&articles| articles >= ARTICLES)
                || !uses.in_title && (in_body() || self.posts.is_some_and(in_posts)))
    }
}
