//! Who matters among some authors: weighted PageRank over their retweets, replies, mentions and follows.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::heaviest;
use super::interactions::addressees;
use crate::corpus::{AuthorKey, Corpus, Doc};
use crate::graph::{Link, page_rank};

/// Whom each account follows.
pub type Follows = FxHashMap<AuthorKey, Vec<AuthorKey>>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Member<'a> {
    pub author: AuthorKey,
    pub handle: Option<&'a str>,
    pub tweets: u32,
    /// PageRank. That of all members sums to one.
    pub influence: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Influencer {
    pub author: String,
    pub tweets: u32,
    /// PageRank among all the authors, which sums to one.
    pub influence: f32,
}

impl Influencer {
    pub const SHOWN: usize = 10;

    /// The first few of those whose handle is known.
    pub fn among(leaders: &[Member]) -> Vec<Self> {
        let named = |member: &Member| {
            Some(Self { author: member.handle?.into(), tweets: member.tweets, influence: member.influence })
        };
        leaders.iter().filter_map(named).take(Self::SHOWN).collect()
    }
}

/// Some authors, and the ties among them.
#[derive(Default)]
pub struct Influence<'a> {
    members: Vec<Member<'a>>,
    places: FxHashMap<AuthorKey, u32>,
    links: Vec<Link>,
}

impl<'a> Influence<'a> {
    /// `corpus` tells who wrote the tweets that `docs` answer.
    pub fn of(docs: &[Doc<'a>], corpus: &Corpus) -> Self {
        let mut graph = Self::default();
        let authored = docs.iter().filter_map(|&doc| Some((graph.add(doc.author()?, doc.handle(), 1), doc)));
        for (from, doc) in authored.collect::<Vec<_>>() {
            let tied =
                addressees(doc, corpus).filter_map(|addressee| graph.places.get(&AuthorKey(addressee)));
            graph.links.extend(tied.map(|&to| (from, to)));
        }
        graph
    }

    /// Adds an author of whom only a number of tweets is known. It may include those that were seen.
    pub fn add_author(&mut self, author: AuthorKey, tweets: u32) {
        let place = self.add(author, None, 0);
        let member = &mut self.members[place as usize];
        member.tweets = member.tweets.max(tweets);
    }

    /// The most influential first. A follow weighs as much as a retweet. Posting much only settles ties.
    pub fn leaders(mut self, follows: &Follows, count: usize) -> Vec<Member<'a>> {
        for (member, from) in self.members.iter().zip(0..) {
            let followed = follows.get(&member.author).into_iter().flatten();
            self.links.extend(followed.filter_map(|author| Some((from, *self.places.get(author)?))));
        }
        let ranks = page_rank(&vec![1.0; self.members.len()], &self.links);
        let ranked = self.members.iter().zip(ranks).enumerate();
        let ranked =
            ranked.map(|(at, (member, rank))| ((Reverse(member.tweets), member.author, at), rank as f32));
        heaviest(ranked, count)
            .into_iter()
            .map(|((.., at), influence)| Member { influence, ..self.members[at] })
            .collect()
    }

    fn add(&mut self, author: AuthorKey, handle: Option<&'a str>, tweets: u32) -> u32 {
        let place = *self.places.entry(author).or_insert_with(|| {
            self.members.push(Member { author, handle, tweets: 0, influence: 0.0 });
            self.members.len() as u32 - 1
        });
        self.members[place as usize].tweets += tweets;
        place
    }
}
