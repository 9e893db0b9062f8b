//! The articles that a worker has in memory: the open ones, and the closed ones that tweets have lately concerned.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use newsecho_core::corpus::Version;
use newsecho_core::records::ArticleKey;
use rustc_hash::FxHashMap;

use super::policy::Need;
use crate::counting::models::{Models, STORED_FORMAT};
use crate::counting::sql::{FitState, Reach, Shards, shard_of};
use crate::runtime::{Result, locked};

/// Late tweets come in runs, so a closed article stays for this long after one.
const LINGER: Duration = Duration::from_mins(1);

/// Of each shard. An undated tweet concerns every article there is.
const MOST_LINGERING: usize = 1000;

/// A pass that would wake more takes fewer shards.
const MOST_WOKEN: usize = 8000;

pub struct Tracked {
    pub models: Models,
    pub state: FitState,
    /// What the tweets since the fit add to the models' `promise`.
    pub promise: f32,
    pub need: Need,
    /// Of the tweets, when `need` was last raised to what they call for.
    pub assessed_at: Option<Version>,
    /// It is open, or the step concerns it.
    pub is_awake: bool,
    woken_at: Option<Instant>,
}

impl Tracked {
    pub fn new(models: Models, state: FitState) -> Box<Self> {
        Box::new(Self {
            models,
            state,
            promise: 0.0,
            need: Need::None,
            assessed_at: None,
            is_awake: true,
            woken_at: None,
        })
    }
}

pub type Tracking = FxHashMap<ArticleKey, Box<Tracked>>;

/// The `matched_through` and the `fits_version` that this process left a shard at.
type LeftAt = (Version, i64);

#[derive(Default)]
struct OwnShard {
    /// Empty before the first pass, and during one.
    left: Option<(LeftAt, Tracking)>,
    /// How many the last pass left.
    articles: usize,
}

/// By the shard's number.
#[derive(Default)]
pub struct Kept(Mutex<FxHashMap<i16, OwnShard>>);

impl Kept {
    /// Forgets the articles of any other shard.
    pub fn limit_to(&self, own: &[i16]) {
        let mut shards = locked(&self.0);
        *shards = own.iter().map(|&number| (number, shards.remove(&number).unwrap_or_default())).collect();
    }

    pub fn is_own(&self, article: ArticleKey) -> bool {
        locked(&self.0).contains_key(&shard_of(article))
    }

    /// Whether one of the shards may have yet to reach this version of the tweets.
    pub fn is_behind(&self, version: Version) -> bool {
        locked(&self.0).values().any(|own| own.left.as_ref().is_none_or(|(left_at, _)| left_at.0 < version))
    }

    pub fn articles(&self) -> usize {
        locked(&self.0).values().map(|own| own.articles).sum()
    }

    /// With the open articles awake. A pass that fails puts nothing back.
    pub async fn take(&self, shards: &mut Shards) -> Result<Tracking> {
        let (mut tracking, mut doubtful, mut changed) =
            (Tracking::default(), Tracking::default(), Vec::new());
        for (&number, &fits_version) in &shards.fits_versions {
            match locked(&self.0).get_mut(&number).and_then(|own| own.left.take()) {
                Some((versions, kept)) if versions == (shards.matched_through, fits_version) => {
                    tracking.extend(kept)
                }
                kept => {
                    doubtful.extend(kept.into_iter().flat_map(|kept| kept.1));
                    changed.push(number);
                }
            }
        }
        tracking.values_mut().for_each(|tracked| tracked.is_awake = !tracked.state.is_closed);
        if !changed.is_empty() {
            let states = shards.open_fits(&changed).await?;
            tracking.extend(load(shards, states, &mut doubtful).await?);
        }
        Ok(tracking)
    }

    /// Takes the shards' versions as they were committed.
    pub fn put_back(
        &self,
        tracking: Tracking,
        matched_through: Version,
        fits_versions: &FxHashMap<i16, i64>,
    ) {
        let empty =
            |(&number, &fits_version)| (number, ((matched_through, fits_version), Tracking::default()));
        let mut shards = FxHashMap::from_iter(fits_versions.iter().map(empty));
        let mut room = MOST_LINGERING * shards.len();
        for (article, tracked) in tracking {
            let lingers = tracked.state.is_closed
                && room > 0
                && tracked.woken_at.is_some_and(|then| then.elapsed() < LINGER);
            room -= usize::from(lingers);
            let stays = lingers || !tracked.state.is_closed;
            if let Some((_, kept)) = shards.get_mut(&shard_of(article)).filter(|_| stays) {
                kept.insert(article, tracked);
            }
        }
        for (number, kept) in shards {
            locked(&self.0)
                .entry(number)
                .and_modify(|own| *own = OwnShard { articles: kept.1.len(), left: Some(kept) });
        }
    }
}

/// The closed articles that a step concerns. If they are many, it leaves some shards to the next pass.
pub async fn concerned(shards: &mut Shards, reach: &Reach) -> Result<Vec<FitState>> {
    let mut states = shards.closed_fits(reach).await?;
    if states.len() > MOST_WOKEN {
        let mut numbers = shards.numbers();
        numbers.truncate((numbers.len() * MOST_WOKEN / states.len()).max(1));
        shards.fits_versions.retain(|number, _| numbers.contains(number));
        states.retain(|state| numbers.contains(&shard_of(state.article)));
    }
    Ok(states)
}

pub async fn wake(shards: &mut Shards, states: Vec<FitState>, tracking: &mut Tracking) -> Result<()> {
    let mut woken = load(shards, states, tracking).await?;
    woken.values_mut().for_each(|tracked| tracked.woken_at = Some(Instant::now()));
    tracking.extend(woken);
    Ok(())
}

/// Reads the models that cannot be taken from `known`. Those that another release wrote are queued for a refit.
async fn load(shards: &mut Shards, states: Vec<FitState>, known: &mut Tracking) -> Result<Tracking> {
    let (mut loaded, mut missing) = (Tracking::default(), FxHashMap::default());
    for state in states {
        match known
            .remove(&state.article)
            .filter(|kept| (kept.state.written, kept.state.format) == (state.written, state.format))
        {
            Some(mut kept) => {
                (kept.state, kept.is_awake) = (state, true);
                loaded.insert(state.article, kept);
            }
            None => drop(missing.insert(state.article, state)),
        }
    }
    if !missing.is_empty() {
        let readable = missing.values().filter(|state| state.format == STORED_FORMAT);
        for (article, bytes) in shards.models(&Vec::from_iter(readable.map(|state| state.article))).await? {
            if let Some(models) = Models::from_bytes(&bytes)
                && let Some(state) = missing.remove(&ArticleKey(article))
            {
                loaded.insert(state.article, Tracked::new(models, state));
            }
        }
        shards.queue(&Vec::from_iter(missing.into_keys())).await?;
    }
    Ok(loaded)
}
