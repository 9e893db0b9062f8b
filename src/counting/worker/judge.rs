//! The computation of a pass: refitting some articles, and searching the changed tweets for the others.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use chrono::TimeDelta;
use newsecho_core::corpus::{Changes, Corpus, TweetKey, Version};
use newsecho_core::matching::second_stage::Means;
use newsecho_core::records::{ArticleKey, Period};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::counting::models::{Models, STORED_FORMAT};
use crate::counting::sql::{ArticleResult, Spec, StoredFit};
use crate::tweets::sql::Removals;

/// Refits give way after this long, so that new tweets keep showing while many articles are due.
const REFIT_SLICE: Duration = Duration::from_millis(150);

/// Searching this share of all tweets costs about as much as a refit, so the refit is not put off.
const LARGE_STEP: usize = 8;

/// The step from one version of the tweets to a later one.
pub struct Delta {
    pub since: Version,
    pub corpus: Arc<Corpus>,
    pub removals: Removals,
    /// Those that were deleted or replaced. An expired tweet changes no verdict.
    pub removed: FxHashSet<TweetKey>,
    changes: OnceLock<Changes>,
}

impl Delta {
    pub fn new(since: Version, corpus: Arc<Corpus>, removals: Removals) -> Self {
        let removed = removals.deleted.iter().map(|id| TweetKey::of(id)).collect();
        Self { since, corpus, removals, removed, changes: OnceLock::new() }
    }

    fn changes(&self) -> &Changes {
        self.changes
            .get_or_init(|| self.corpus.changes(self.since, &Vec::from_iter(self.removed.iter().copied())))
    }

    /// Every article judges this tweet in this step.
    fn brings(&self, tweet: TweetKey) -> bool {
        self.since < self.corpus.version
            && self.changes().scope.find(tweet).is_some()
            && !self.changes().context.contains(&tweet)
    }

    /// New tweets that are as old as expired ones. They may be among those, and must not count twice.
    fn returned(&self) -> Vec<String> {
        let Some(through) = self.removals.expired_through.filter(|_| self.since < self.corpus.version) else {
            return Vec::new();
        };
        let old =
            self.changes().scope.dated(Period { from: None, to: Some(through + TimeDelta::microseconds(1)) });
        old.docs().filter(|doc| doc.version() > self.since).map(|doc| doc.id().to_owned()).collect()
    }
}

#[derive(Default)]
pub struct Findings {
    pub outcomes: Vec<(ArticleKey, ArticleResult)>,
    pub failures: Vec<(ArticleKey, String)>,
    /// Tweets to take out of the counts before the outcomes go in.
    pub stale: Vec<String>,
}

/// Refits `due`, in order and as far as time allows, and keeps `live` in step with the outcomes.
/// `queued` are the articles whose refit was asked for. The others have outgrown their fit.
pub fn judge(
    delta: &Delta,
    due: &[ArticleKey],
    queued: &FxHashSet<ArticleKey>,
    specs: Vec<Spec>,
    live: &mut FxHashMap<ArticleKey, Models>,
    means: Means,
) -> Findings {
    let specs: FxHashMap<_, _> = specs.into_iter().map(|spec| (spec.article.key, spec)).collect();
    let (mut findings, mut refitted) = (Findings::default(), FxHashSet::default());
    let started = Instant::now();
    let is_large_step = delta.corpus.written_since(delta.since) * LARGE_STEP > delta.corpus.len();
    for &article in due.iter().take_while(|_| is_large_step || started.elapsed() < REFIT_SLICE) {
        refitted.insert(article);
        findings.attempt(article, || {
            let Some(spec) = specs.get(&article) else {
                live.remove(&article);
                return Ok(Some(ArticleResult::Deleted));
            };
            let (models, outcome) = refit(spec, delta, queued.contains(&article), means)?;
            live.insert(article, models);
            Ok(Some(outcome))
        });
    }
    let keeps_matches =
        findings.outcomes.iter().any(|(_, outcome)| matches!(outcome, ArticleResult::Supplemented(..)));
    let mut others = live.iter().filter(|(article, _)| !refitted.contains(article)).peekable();
    if delta.since < delta.corpus.version && (keeps_matches || others.peek().is_some()) {
        let Changes { scope, revisited, context } = delta.changes();
        findings.stale.extend_from_slice(revisited);
        for (&article, models) in others {
            findings.attempt(article, || {
                let mut found = models.search(scope, means);
                found.retain(|found| !context.contains(&found.tally.key));
                Ok((!found.is_empty()).then_some(ArticleResult::Extended(found)))
            });
        }
    }
    findings.stale.extend_from_slice(&delta.removals.deleted);
    findings.stale.extend(delta.returned());
    findings
}

/// Once tweets have expired, a new fit knows less than the last one did. So unless the article itself has changed,
/// what counts goes on counting. A fit that was only asked for adds links and new tweets, and leaves the rest.
fn refit(
    spec: &Spec,
    delta: &Delta,
    was_asked_for: bool,
    means: Means,
) -> postcard::Result<(Models, ArticleResult)> {
    let mut models = Models::fit(spec, &delta.corpus, means);
    let mut matches = models.search(&delta.corpus, means);
    let window = models.criteria.window;
    let standing = spec.expiring.filter(|last| last.is_current && last.window == window);
    if standing.is_some() {
        matches.retain(|found| {
            (found.own && !was_asked_for) || found.tally.linked || delta.brings(found.tally.key)
        });
    }
    models.total =
        matches.iter().filter(|found| found.own).count().max(standing.map_or(0, |last| last.total));
    let fit =
        StoredFit { revision: spec.revision, format: STORED_FORMAT, models: models.to_bytes()?, window };
    Ok((
        models,
        if standing.is_some() {
            ArticleResult::Supplemented(fit, matches)
        } else {
            ArticleResult::Refitted(fit, matches)
        },
    ))
}

impl Findings {
    /// One article's failure must not hold back the others.
    fn attempt(
        &mut self,
        article: ArticleKey,
        work: impl FnOnce() -> postcard::Result<Option<ArticleResult>>,
    ) {
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(outcome)) => self.outcomes.extend(outcome.map(|outcome| (article, outcome))),
            Ok(Err(error)) => self.failures.push((article, format!("its models cannot be stored: {error}"))),
            Err(_) => {
                self.failures.push((article, "matching panicked; the server's log has the cause".into()))
            }
        }
    }
}
