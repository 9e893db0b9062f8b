//! The step from one version of the tweets to a later one.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use chrono::{NaiveTime, TimeDelta, Utc};
use newsecho_core::audience::end_of;
use newsecho_core::corpus::{Changes, Corpus, TweetKey, Version};
use newsecho_core::matching::second_stage::HISTORY;
use newsecho_core::records::{Period, Time};
use rustc_hash::FxHashSet;

use crate::articles::directory::Directory;
use crate::counting::sql::Reach;
use crate::tweets::sql::Removals;

/// Each time that late tweets make a day grow by this factor, the closed articles that have it in their history are looked at.
const DAY_GROWTH: f32 = 1.1;

const MOMENT: TimeDelta = TimeDelta::microseconds(1);

/// The tweets at one version.
#[derive(Clone)]
pub struct Snapshot {
    pub corpus: Arc<Corpus>,
    /// The refits that were asked for up to this revision of the catalog came before it.
    pub revision: i64,
}

pub struct Delta {
    pub since: Version,
    pub corpus: Arc<Corpus>,
    /// How far the tweets have got, so that an archive closes windows as a live stream would have.
    pub clock: Time,
    /// How many tweets it brings.
    pub written: usize,
    pub removals: Removals,
    /// Those that were deleted or replaced. An expired tweet changes no verdict.
    pub removed: FxHashSet<TweetKey>,
    changes: OnceLock<Changes>,
}

impl Delta {
    pub fn new(since: Version, corpus: Arc<Corpus>, removals: Removals) -> Self {
        let removed = removals.deleted.iter().map(|id| TweetKey::of(id)).collect();
        let (clock, written) = (end_of(Period::ALWAYS, &corpus, Utc::now()), corpus.written_since(since));
        Self { since, corpus, clock, written, removals, removed, changes: OnceLock::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.since >= self.corpus.version
    }

    pub fn changes(&self) -> &Changes {
        self.changes
            .get_or_init(|| self.corpus.changes(self.since, &Vec::from_iter(self.removed.iter().copied())))
    }

    /// Every article that it concerns judges this tweet in this step.
    pub fn brings(&self, tweet: TweetKey) -> bool {
        !self.is_empty()
            && self.changes().scope.find(tweet).is_some()
            && !self.changes().context.contains(&tweet)
    }

    /// New tweets that are as old as expired ones. They may be among those, and must not count twice.
    pub fn returned(&self) -> Vec<String> {
        let Some(through) = self.removals.expired_through.filter(|_| !self.is_empty()) else {
            return Vec::new();
        };
        let old = self
            .changes()
            .scope
            .dated(Period { from: self.removals.expired_from, to: Some(through + MOMENT) });
        old.docs().filter(|doc| doc.version() > self.since).map(|doc| doc.id().to_owned()).collect()
    }

    pub fn reach(&self, directory: &Directory) -> Reach {
        let changes = self.changes();
        let (mut days, mut linked) = (BTreeMap::<_, (Time, Time, usize)>::new(), FxHashSet::default());
        let mut has_undated = false;
        for doc in changes.to_judge() {
            linked.extend(doc.links().iter().filter_map(|&link| directory.article(link)));
            match doc.time() {
                Some(time) => {
                    let (first, last, tweets) = days.entry(time.date_naive()).or_insert((time, time, 0));
                    (*first, *last, *tweets) = (
                        time.min(*first),
                        time.max(*last),
                        *tweets + usize::from(doc.version() > self.since),
                    );
                }
                None => has_undated = true,
            }
        }
        let mut periods = Vec::<Period>::new();
        for (day, (first, last, new)) in days {
            let midnight = day.and_time(NaiveTime::MIN).and_utc();
            let stored = self.corpus.dated(Period::between(midnight, midnight + TimeDelta::days(1))).len();
            let size = |tweets: usize| (tweets as f32 + 1.0).log(DAY_GROWTH) as u32;
            let to =
                Some(last + if size(stored) == size(stored.saturating_sub(new)) { MOMENT } else { HISTORY });
            match periods.last_mut().filter(|earlier| earlier.to >= Some(first)) {
                Some(earlier) => earlier.to = earlier.to.max(to),
                None => periods.push(Period { from: Some(first), to }),
            }
        }
        let context =
            changes.context.iter().filter_map(|&key| Some(changes.scope.find(key)?.id().to_owned()));
        Reach {
            periods: if has_undated { vec![Period::ALWAYS] } else { periods },
            linked: linked.into_iter().collect(),
            tweets: context.chain(changes.revisited.iter().chain(&self.removals.deleted).cloned()).collect(),
            removed: self.removed.iter().copied().collect(),
        }
    }
}
