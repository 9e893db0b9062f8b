//! Naming stories, so that each keeps its id as articles come and go.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[schema(example = 1)]
pub struct StoryId(pub i64);

/// Gives each group of positions an id in `stories`. An id goes to the group with most of its articles, and a group
/// takes the id that most of its articles had. Of equals the older id wins.
/// Returns each id that no group kept, with the id of the story that it is now a part of.
pub fn assign(
    groups: &[Vec<usize>],
    stories: &mut [Option<StoryId>],
    first_new_id: i64,
) -> Vec<(StoryId, StoryId)> {
    let mut overlaps = FxHashMap::<(StoryId, usize), usize>::default();
    for (group, members) in groups.iter().enumerate() {
        members
            .iter()
            .filter_map(|&at| stories[at])
            .for_each(|id| *overlaps.entry((id, group)).or_default() += 1);
    }
    let mut overlaps = Vec::from_iter(overlaps);
    overlaps.sort_unstable_by_key(|&(claim, overlap)| (Reverse(overlap), claim));
    let (mut ids, mut taken) = (vec![None; groups.len()], FxHashSet::default());
    for &((id, group), _) in &overlaps {
        if ids[group].is_none() && taken.insert(id) {
            ids[group] = Some(id);
        }
    }
    let lost = overlaps.into_iter().filter(|((id, _), _)| taken.insert(*id));
    let merges = Vec::from_iter(lost.filter_map(|((id, group), _)| Some((id, ids[group]?))));
    // Pinned articles are in no group, and follow their story.
    let heirs = FxHashMap::from_iter(merges.iter().copied());
    stories.iter_mut().flatten().for_each(|story| *story = heirs.get(story).copied().unwrap_or(*story));
    let mut new_ids = (first_new_id..).map(StoryId);
    for (members, id) in groups.iter().zip(ids) {
        let id = id.or_else(|| new_ids.next());
        members.iter().for_each(|&at| stories[at] = id);
    }
    merges
}
