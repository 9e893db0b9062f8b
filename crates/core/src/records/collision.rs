//! Telling an update of a post from another post with the same id, as when two files number their rows.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::{MAX_ID_BYTES, Tombstone, Tweet, TweetId};

/// Starts the id of a record that came with none.
pub const MADE_ID_PREFIX: &str = "made:";

/// How a file gave a post.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Origin {
    pub is_table_row: bool,
    /// Of a record with no id whose time depends on `tz` or `date_order`: a hash of it as it is written.
    pub written: Option<i64>,
    /// The id of the post that it reposts, quotes or replies to was rounded, and is left out.
    pub has_lost_parent: bool,
}

/// What has an id already.
#[derive(Clone, Copy)]
pub enum Holder<'a> {
    Stored(&'a Tweet),
    Gone(Tombstone),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Likeness {
    Same,
    Unclear,
    Different,
}

/// The id of a post whose own is taken. It is the same each time that the post is sent.
pub fn spare_id(tweet: &Tweet) -> TweetId {
    const HASH_DIGITS: usize = 12;
    let content = [&tweet.text, tweet.author.as_deref().unwrap_or_default()].join("\0");
    let (id, hash) = (tweet.id.as_str(), xxh3_64(content.as_bytes()) >> (64 - 4 * HASH_DIGITS));
    let id = &id[..id.floor_char_boundary(MAX_ID_BYTES - HASH_DIGITS - 1)];
    TweetId::new(format!("{id}~{hash:0HASH_DIGITS$x}")).expect("it is no longer than an id may be")
}

/// For each of the posts of one file, whether it needs its `spare_id`. `holder` must know their ids and spare ids.
pub fn displaced<'a>(
    posts: &[(&'a Tweet, Origin)],
    holder: impl Fn(&str) -> Option<Holder<'a>>,
) -> Vec<bool> {
    let mut first_in_file = FxHashMap::default();
    let mut judge = |&(tweet, origin): &(&'a Tweet, Origin)| {
        let earlier = || first_in_file.get(&tweet.id).copied().map(Holder::Stored);
        let likeness = match holder(tweet.id.as_str()).or_else(earlier) {
            Some(Holder::Stored(held)) => Some(compare(held, tweet, origin)),
            Some(Holder::Gone(tombstone)) => Some(compare_with_gone(tombstone, tweet)),
            None => None,
        };
        let was_displaced_before = || holder(spare_id(tweet).as_str()).is_some();
        if likeness != Some(Likeness::Same) && was_displaced_before() {
            return Some(Likeness::Different);
        }
        first_in_file.entry(&tweet.id).or_insert(tweet);
        likeness
    };
    let judged = Vec::from_iter(posts.iter().map(&mut judge));

    // Where a record alone does not show it, the file does: it is another file if most of its known ids look so.
    let count =
        |wanted: fn(Likeness) -> bool| judged.iter().flatten().filter(|&&found| wanted(found)).count();
    let is_other_file = count(|found| found != Likeness::Same) > count(|found| found == Likeness::Same);
    let numbers = RowNumbers::among(posts.iter().map(|(tweet, _)| tweet.id.as_str()));
    let is_displaced = |((tweet, origin), likeness): (&(&Tweet, Origin), _)| match likeness {
        Some(Likeness::Different) => true,
        Some(Likeness::Unclear) => origin.is_table_row && is_other_file && numbers.has(tweet.id.as_str()),
        _ => false,
    };
    posts.iter().zip(judged).map(is_displaced).collect()
}

/// The ids of a file that may only count its rows.
pub struct RowNumbers(FxHashSet<u32>);

impl RowNumbers {
    pub fn among<'a>(ids: impl Iterator<Item = &'a str>) -> Self {
        Self(ids.filter_map(number).collect())
    }

    pub fn has(&self, id: &str) -> bool {
        number(id).is_some_and(|own| {
            own <= 1 || self.0.contains(&(own - 1)) || self.0.contains(&own.saturating_add(1))
        })
    }
}

/// An id may have its platform before it.
fn number(id: &str) -> Option<u32> {
    id.rsplit(':').next()?.parse().ok()
}

/// An id that a platform gave, or that was made from the content, names one post in every file.
pub fn is_universal(id: &TweetId) -> bool {
    id.twitter_time().is_some() || id.as_str().contains("://") || id.as_str().starts_with(MADE_ID_PREFIX)
}

fn compare(held: &Tweet, new: &Tweet, origin: Origin) -> Likeness {
    fn agree<T: PartialEq>(held: Option<T>, new: Option<T>) -> Option<bool> {
        held.zip(new).map(|(held, new)| held == new)
    }
    let (old, now) = (held.byline(), new.byline());
    let time = agree(held.created_at, new.created_at);
    let author = agree(old.author_id, now.author_id).max(agree(old.handle(), now.handle()));
    let is_same_text = held.text == new.text || new.continues_as(held) || held.continues_as(new);
    let is_edit = || is_same_text || resembles(&held.text, &new.text);
    let is_different = if origin.written.is_some() {
        // The holder's time has been corrected, so its made id is no longer that of its content.
        time == Some(false)
    } else if is_universal(&new.id) {
        author == Some(false) && !is_edit()
    } else if author == Some(false) {
        !(is_same_text && time == Some(true))
    } else if is_same_text {
        false
    } else {
        let is_elsewhere =
            [time, agree(held.permalink.as_ref(), new.permalink.as_ref())].contains(&Some(false));
        match (is_edit(), is_elsewhere) {
            (true, false) => false,
            (false, true) => true,
            _ => return Likeness::Unclear,
        }
    };
    if is_different { Likeness::Different } else { Likeness::Same }
}

fn compare_with_gone(gone: Tombstone, new: &Tweet) -> Likeness {
    let own = Tombstone::of(new);
    let is_by_another = gone.author.zip(own.author).is_some_and(|(then, now)| then != now);
    if is_universal(&new.id) || gone.opening.is_none() || gone.opening == own.opening {
        Likeness::Same
    } else if gone.expired || is_by_another {
        Likeness::Different
    } else {
        Likeness::Unclear
    }
}

/// One text extends the other, or they have more than two thirds of their words in common and the same links.
pub fn resembles(one: &str, other: &str) -> bool {
    let [ones, others] = [one, other].map(|text| FxHashSet::from_iter(text.split_whitespace()));
    let extends = |long: &str, short: &str| !short.is_empty() && long.starts_with(short);
    let has_same_links = !ones.symmetric_difference(&others).any(|word| word.contains("://"));
    extends(one, other)
        || extends(other, one)
        || (has_same_links && 3 * ones.intersection(&others).count() > 2 * ones.union(&others).count())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const ROW: Origin = Origin { is_table_row: true, written: None, has_lost_parent: false };

    fn post(id: &str, author: &str, day: u32, text: &str) -> Tweet {
        Tweet {
            author: Some(author.to_owned()).filter(|author| !author.is_empty()),
            created_at: format!("2024-01-{day:02}T10:00:00Z").parse().ok(),
            ..Tweet::new(TweetId::new(id).unwrap(), text)
        }
    }

    fn outcome(stored: &[Tweet], file: &[Tweet], origin: Origin) -> Vec<bool> {
        let holder = |id: &str| stored.iter().find(|held| held.id.as_str() == id).map(Holder::Stored);
        displaced(&Vec::from_iter(file.iter().map(|tweet| (tweet, origin))), holder)
    }

    #[test]
    fn a_record_alone_is_an_update_unless_its_author_or_its_time_and_words_say_otherwise() {
        let stored = [post("7", "ada", 1, "The rink stays open until March")];
        for (author, day, text, is_displaced) in [
            ("", 0, "Other words", false),
            ("Ada", 1, "Other words", false),
            ("ada", 2, "The rink stays open until March", false),
            ("ada", 2, "The rink stays open until March, I hear", false),
            ("renamed", 1, "The rink stays open until March", false),
            ("ada", 2, "Other words", true),
            ("ben", 1, "Other words", true),
            ("ben", 2, "The rink stays open until March", true),
        ] {
            assert_eq!(
                outcome(&stored, &[post("7", author, day, text)], ROW),
                [is_displaced],
                "{author} {day} {text}"
            );
        }
    }

    #[test]
    fn rows_with_only_a_number_and_a_text_are_judged_as_a_file() {
        let file = |texts: [&str; 3]| {
            Vec::from_iter((1..).zip(texts).map(|(id, text)| post(&format!("{id}"), "", 0, text)))
        };
        let (stored, other) = (file(["ice", "skates", "ankles"]), file(["flour", "eggs", "milk"]));
        assert_eq!(outcome(&stored, &other, ROW), [true; 3]);
        assert_eq!(outcome(&stored, &file(["ice", "rewritten", "ankles"]), ROW), [false; 3]);
        assert_eq!(outcome(&stored, &other, Origin::default()), [false; 3]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_file_sent_again_lands_where_it_did(
            files in prop::collection::vec(prop::collection::vec(("[ab]?", 0..3_u32, "[xyz]( [xyz])?"), 1..5), 1..4),
        ) {
            let mut stored: Vec<Tweet> = Vec::new();
            for rows in files {
                let file = Vec::from_iter(
                    rows.iter().zip(1..).map(|((author, day, text), id)| post(&format!("{id}"), author, *day, text)),
                );
                let first = outcome(&stored, &file, ROW);
                for (tweet, &is_displaced) in file.iter().zip(&first) {
                    let placed = Tweet { id: if is_displaced { spare_id(tweet) } else { tweet.id.clone() }, ..tweet.clone() };
                    match stored.iter_mut().find(|held| held.id == placed.id) {
                        Some(held) => *held = held.updated_by(&placed),
                        None => stored.push(placed),
                    }
                }
                prop_assert_eq!(outcome(&stored, &file, ROW), first);
            }
        }
    }
}
