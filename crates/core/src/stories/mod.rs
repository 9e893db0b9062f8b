//! Stories: groups of articles on one event. `docs/stories.md` explains.
//!
//! Only the articles' texts and times decide, so an article has its story and its rivals before any post is counted.

mod boilerplate;
mod ids;
mod linkage;
mod neighbours;
mod profile;

pub use boilerplate::{Boilerplate, Edges};
pub use ids::StoryId;
pub use profile::{LEAD_CHARACTERS, Profile, Vocabulary};

use chrono::TimeDelta;
use rustc_hash::{FxHashMap, FxHashSet};

use self::neighbours::Neighbours;
use crate::audience::heaviest;
use crate::records::{ArticleKey, Time};

/// Articles further apart than this are no rivals, since no post is in the window of both.
pub const REACH: TimeDelta = TimeDelta::days(8);

const MOST_RIVALS: usize = 6;

/// An article of another story that is less alike than this draws none of the same posts.
const LEAST_RIVALRY: f32 = 0.02;

pub struct Member {
    pub key: ArticleKey,
    pub published_at: Option<Time>,
    pub vocabulary: Vocabulary,
    /// `None` until it is first grouped.
    pub story: Option<StoryId>,
    /// An editor chose its story.
    pub pinned: bool,
    /// It is new or edited, or something next to it has gone.
    pub changed: bool,
}

#[derive(Debug, PartialEq)]
pub struct Placement {
    pub article: ArticleKey,
    pub story: StoryId,
    /// The articles that may explain the same posts, ascending, each with whether it is of the same story.
    pub rivals: Vec<(ArticleKey, bool)>,
    /// Those of them that are of its story, or more like it than chance makes any. The others take few of its posts.
    pub close_rivals: Vec<ArticleKey>,
}

pub struct Grouping {
    pub placements: Vec<Placement>,
    /// Each id that has ended, with that of the story that it is now a part of.
    pub merges: Vec<(StoryId, StoryId)>,
}

/// Groups the changed members again, with all the stories that they touch.
/// Ties go by the order of `members`, so give one that does not depend on their arrival.
pub fn group(mut members: Vec<Member>, first_new_id: i64) -> Grouping {
    members.sort_by_key(|member| member.published_at);
    let profiles = Profile::of_each(&Vec::from_iter(members.iter().map(|member| &member.vocabulary)));
    let neighbours = Neighbours::among(&profiles);
    let touched = touched(&members, &neighbours);
    let alike = neighbours.of_each(&touched);

    let is_free = |at: &usize| !members[*at].pinned;
    let pairs =
        touched.iter().zip(&alike).flat_map(|(&at, alike)| alike.iter().map(move |near| (at, near.0)));
    let times = Vec::from_iter(members.iter().map(|member| member.published_at));
    let free = Vec::from_iter(touched.iter().copied().filter(is_free));
    let groups = linkage::cluster(&free, pairs, &profiles, &times);
    let mut stories = Vec::from_iter(members.iter().map(|member| member.story));
    let merges = ids::assign(&groups, &mut stories, first_new_id);

    let place = |(&at, alike): (&usize, &Vec<(usize, f32)>)| {
        let is_near = |other: usize| times[at].zip(times[other]).is_none_or(|(a, b)| (a - b).abs() <= REACH);
        let is_rival = |&(other, likeness): &(usize, f32)| {
            is_near(other) && (stories[other] == stories[at] || likeness >= LEAST_RIVALRY)
        };
        let nearest = heaviest(alike.iter().copied().filter(is_rival), MOST_RIVALS);
        let by_chance = linkage::luckiest_likeness(linkage::peers(times[at], &times), 1.0);
        let close = nearest
            .iter()
            .filter(|&&(other, likeness)| stories[other] == stories[at] || likeness >= by_chance);
        let close_rivals = close.map(|&(other, _)| members[other].key).collect();
        let mut rivals = Vec::from_iter(
            nearest.iter().map(|&(other, _)| (members[other].key, stories[other] == stories[at])),
        );
        rivals.sort_unstable();
        Some(Placement { article: members[at].key, story: stories[at]?, rivals, close_rivals })
    };
    Grouping { placements: touched.iter().zip(&alike).filter_map(place).collect(), merges }
}

/// The positions of the changed members, of those like them, and of all that share a story with either. Ascending.
fn touched(members: &[Member], neighbours: &Neighbours) -> Vec<usize> {
    let changed = Vec::from_iter((0..members.len()).filter(|&at| members[at].changed));
    if changed.len() == members.len() {
        return changed;
    }
    let alike = neighbours.of_each(&changed).into_iter().flatten();
    let near: FxHashMap<_, _> = alike
        .filter_map(|(at, likeness)| (likeness >= LEAST_RIVALRY).then_some(at))
        .chain(changed)
        .map(|at| (at, members[at].story))
        .collect();
    let stories: FxHashSet<_> = near.values().flatten().collect();
    let is_touched = |at: &usize| {
        near.contains_key(at) || members[*at].story.is_some_and(|story| stories.contains(&story))
    };
    (0..members.len()).filter(is_touched).collect()
}

#[cfg(test)]
pub(crate) mod tests;
