//! The computation of a pass: refitting some articles, and searching the changed tweets for the others.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use newsecho_core::corpus::Changes;
use newsecho_core::matching::second_stage::Means;
use newsecho_core::records::ArticleKey;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::delta::Delta;
use super::tracking::{Tracked, Tracking};
use crate::counting::models::{Models, STORED_FORMAT};
use crate::counting::sql::{ArticleResult, FitState, Match, Spec, StoredFit};

/// Refits give way after this long, so that new tweets keep showing while many articles are due.
const REFIT_SLICE: Duration = Duration::from_millis(250);

/// Searching this share of all tweets costs about as much as a refit, so the refit is not put off.
/// With few tweets, neither takes long.
const LARGE_STEP: usize = 8;
const FEW_TWEETS: usize = 50_000;

/// Until the feed has passed a window, a score that moves by no more than this is not worth writing.
const STREAMING_LEEWAY: f32 = 0.05;

#[derive(Default)]
pub struct Findings {
    pub outcomes: Vec<(ArticleKey, ArticleResult)>,
    pub failures: Vec<(ArticleKey, String)>,
    /// Tweets to take out of the counts before the outcomes go in.
    pub stale: Vec<String>,
    /// How many of the articles that were due it got to.
    pub refitted: usize,
}

/// Refits `due`, in order and as far as time allows, and keeps `tracking` in step with the outcomes.
/// `queued` are the articles whose refit was asked for. The others have outgrown their fit.
pub fn judge(
    delta: &Delta,
    due: &[ArticleKey],
    queued: &FxHashSet<ArticleKey>,
    specs: Vec<Spec>,
    tracking: &mut Tracking,
    means: Means,
) -> Findings {
    let specs: FxHashMap<_, _> = specs.into_iter().map(|spec| (spec.article.key, spec)).collect();
    let (mut findings, started) = (Findings::default(), Instant::now());
    let is_large_step = delta.written >= FEW_TWEETS && delta.written * LARGE_STEP > delta.corpus.len();
    let in_time = due.iter().take_while(|_| is_large_step || started.elapsed() < REFIT_SLICE);
    let fit = |&article: &ArticleKey| {
        let work = || {
            specs.get(&article).map(|spec| refit(spec, delta, queued.contains(&article), means)).transpose()
        };
        (article, attempt(work))
    };
    let fits: Vec<_> = in_time.par_bridge().map(fit).collect();
    let refitted = FxHashSet::from_iter(fits.iter().map(|fit| fit.0));

    let others =
        tracking.par_iter_mut().filter(|(article, tracked)| tracked.is_awake && !refitted.contains(article));
    if !delta.is_empty() {
        findings.stale.extend_from_slice(&delta.changes().revisited);
        let found =
            others.map(|(&article, tracked)| (article, attempt(|| Ok(extend(tracked, delta, means)))));
        for (article, found) in found.collect::<Vec<_>>() {
            match found {
                Ok(found) if found.is_empty() => {}
                Ok(found) => findings.outcomes.push((article, ArticleResult::Extended(found))),
                Err(error) => findings.failures.push((article, error)),
            }
        }
    }
    findings.refitted = fits.len();
    for (article, fit) in fits {
        tracking.remove(&article);
        match fit {
            Ok(Some((models, fit, matches))) => {
                let (format, is_closed) = (fit.format, fit.closed_on.is_some());
                tracking.insert(
                    article,
                    Tracked::new(models, FitState { article, written: 0, format, is_closed, counted: 0 }),
                );
                findings.outcomes.push((article, ArticleResult::Refitted(fit, matches)));
            }
            Ok(None) => findings.outcomes.push((article, ArticleResult::Deleted)),
            Err(error) => findings.failures.push((article, error)),
        }
    }
    findings.stale.extend_from_slice(&delta.removals.deleted);
    findings.stale.extend(delta.returned());
    findings
}

fn extend(tracked: &mut Tracked, delta: &Delta, means: Means) -> Vec<Match> {
    let Changes { scope, context, .. } = delta.changes();
    let candidates = tracked.models.candidates(scope, means);
    let promise = candidates.promise(|doc| doc.version() > delta.since);
    if promise > 0.0 {
        (tracked.promise, tracked.assessed_at) = (tracked.promise + promise, None);
    }
    let mut found = tracked.models.search(scope, &candidates, means);
    found.retain(|found| !context.contains(&found.tally.key));
    found
}

/// Once tweets have expired, a new fit knows less than the last one did. So unless the article itself has changed,
/// what counts goes on counting. A fit that was only asked for adds links and new tweets, and leaves the rest.
fn refit(
    spec: &Spec,
    delta: &Delta,
    was_asked_for: bool,
    means: Means,
) -> postcard::Result<(Models, StoredFit, Vec<Match>)> {
    let (mut models, mut matches) = Models::fit_and_search(spec, &delta.corpus, means);
    let window = models.criteria.window;
    let standing = spec.expiring.filter(|last| last.is_current && last.window == window);
    if standing.is_some() {
        matches.retain(|found| {
            (found.own && !was_asked_for) || found.tally.linked || delta.brings(found.tally.key)
        });
    }
    models.total =
        matches.iter().filter(|found| found.own).count().max(standing.map_or(0, |last| last.total));
    let is_provisional = !was_asked_for && models.is_streaming(delta, models.pool_size);
    let fit = StoredFit {
        revision: spec.revision,
        format: STORED_FORMAT,
        models: models.to_bytes()?,
        window,
        closed_on: models.can_close(delta).then(|| models.sources().collect()),
        is_by_words: models.second_stage.as_ref().is_some_and(|stage| stage.is_by_words()),
        is_supplement: standing.is_some(),
        score_leeway: if is_provisional { STREAMING_LEEWAY } else { 0.0 },
    };
    Ok((models, fit, matches))
}

/// One article's failure must not hold back the others.
fn attempt<T>(work: impl FnOnce() -> postcard::Result<T>) -> Result<T, String> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(made) => made.map_err(|error| format!("its models cannot be stored: {error}")),
        Err(_) => Err("matching panicked; the server's log has the cause".into()),
    }
}
