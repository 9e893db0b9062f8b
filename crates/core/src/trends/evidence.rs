//! What is known of a trend, as the two ways to a category read it.

use rustc_hash::FxHashMap;

use super::TWEETS_READ;
use crate::audience::{Follows, Influence, Member, sample};
use crate::corpus::{AuthorKey, Doc};
use crate::text::Term;

/// The paper leaves this open. With many fewer, most trends share no author with any other.
const LEADERS: usize = 500;

#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub(super) words: Vec<(Term, f32)>,
    pub(super) leaders: Vec<AuthorKey>,
}

impl Evidence {
    pub fn leaders<'a>(authors: Influence<'a>, follows: &Follows) -> Vec<Member<'a>> {
        authors.leaders(follows, LEADERS)
    }

    pub fn of(tweets: &[Doc], leaders: &[Member]) -> Self {
        let mut uses = FxHashMap::<Term, f32>::default();
        let read = sample(tweets, TWEETS_READ);
        read.iter().flat_map(|doc| doc.terms()).for_each(|&term| *uses.entry(term).or_default() += 1.0);
        let leaders = leaders.iter().map(|member| member.author).collect();
        Self { words: uses.into_iter().collect(), leaders }
    }
}
