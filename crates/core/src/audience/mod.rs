//! What a set of tweets shows of the people behind it. Topics, trends and popularity all ask this.

mod clock;
mod examples;
mod forecast;
mod influence;
mod interactions;
mod momentum;
mod spelling;
mod timeline;

pub use clock::end_of;
pub use examples::{examples, sample};
pub use forecast::{Forecast, HORIZON, Start, forecast};
pub use influence::{Follows, Influence, Influencer, Member};
pub use interactions::{interactions_among, is_interaction};
pub use momentum::{Pace, Stretch, concentration, peak_per_hour};
pub use spelling::Spellings;
pub use timeline::Timeline;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::corpus::{AuthorKey, Corpus, Doc, TweetKey};

/// Those of `keys` that are in `corpus`.
pub fn docs<'a>(keys: &[TweetKey], corpus: &'a Corpus) -> Vec<Doc<'a>> {
    keys.iter().filter_map(|&key| corpus.find(key)).collect()
}

/// A number for the author. A tweet that names none has a number of its own.
pub fn author_of(doc: Doc) -> u64 {
    doc.author().map_or(doc.key().0, |author| author.0)
}

pub fn count_authors<'a>(docs: impl IntoIterator<Item = Doc<'a>>) -> usize {
    let names = docs.into_iter().map(|doc| (AuthorKey(author_of(doc)), doc.account_id()));
    FxHashSet::from_iter(accounts(&Vec::from_iter(names))).len()
}

/// Leaving out the tweets that name none.
pub fn count_named_authors<'a>(docs: impl IntoIterator<Item = Doc<'a>>) -> usize {
    count_authors(docs.into_iter().filter(|doc| doc.author().is_some()))
}

/// One key for each post, from its author and its account's id. The id is the same after a change of handle, and a
/// post that lacks one takes it from another with its handle.
pub fn accounts(posts: &[(AuthorKey, Option<AuthorKey>)]) -> impl Iterator<Item = AuthorKey> {
    let mut ids = FxHashMap::default();
    for (author, id) in posts.iter().filter_map(|&(author, id)| Some((author, id?))) {
        ids.entry(author).and_modify(|least| *least = id.min(*least)).or_insert(id);
    }
    posts.iter().map(move |&(author, id)| id.or_else(|| ids.get(&author).copied()).unwrap_or(author))
}

/// The `count` entries of highest weight, highest first. Ties go by key, so the order is always the same.
pub fn heaviest<K: Ord>(entries: impl IntoIterator<Item = (K, f32)>, count: usize) -> Vec<(K, f32)> {
    let order = |a: &(K, f32), b: &(K, f32)| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0));
    let mut entries: Vec<_> = entries.into_iter().collect();
    if entries.len() > count {
        entries.select_nth_unstable_by(count, order);
        entries.truncate(count);
        entries.shrink_to_fit();
    }
    entries.sort_unstable_by(order);
    entries
}

#[cfg(test)]
pub(crate) mod tests;
