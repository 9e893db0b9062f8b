//! One transaction on some shards. Their counts move from one version of the tweets to a later one, all at once.

use std::cmp::Reverse;
use std::slice;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use newsecho_core::matching::second_stage::SecondStage;
use newsecho_core::records::ArticleKey;
use rustc_hash::{FxHashMap, FxHashSet};
use tokio::task::spawn_blocking;

use super::Memory;
use super::delta::{Delta, Snapshot};
use super::judge::{Findings, judge};
use super::pace::Pace;
use super::policy::Need;
use super::tracking::{Kept, Tracking, concerned, wake};
use crate::counting::Counting;
use crate::counting::sql::{ArticleResult, Refit, Shards, Spec, shard_of};
use crate::runtime::database::failure::is_transient;
use crate::runtime::{Result, locked};

/// Bounds the texts and matches that a pass holds.
pub const MAX_REFITS: usize = 2000;
const MIN_REFITS: usize = 32;

impl Counting {
    pub(super) async fn pass(&self, mut shards: Shards, pace: Pace, memory: &Arc<Memory>) -> Result<()> {
        let reader = self.reader();
        let meanings = reader.meanings.clone();
        let mut refits = shards.refits().await?;
        let (delta, revision) = self.delta(&mut shards, &refits, memory).await?;
        let mut closed = Vec::new();
        if !delta.is_empty() {
            let (step, directory) = (delta.clone(), self.articles.directory().await?);
            closed = concerned(&mut shards, &spawn_blocking(move || step.reach(&directory)).await?).await?;
            refits.retain(|refit| shards.fits_versions.contains_key(&shard_of(refit.article)));
            shards.keep_expired(&delta.removals.expired).await?;
        }
        let mut tracking = self.kept.take(&mut shards).await?;
        wake(&mut shards, closed, &mut tracking).await?;
        let (step, encoder) = (delta.clone(), meanings.clone());
        let (tracking, tainted) = spawn_blocking(move || {
            let mut tainted = Vec::new();
            for (&article, tracked) in tracking.iter_mut().filter(|(_, tracked)| tracked.is_awake) {
                tracked.assess(&step, encoder.as_deref());
                if !step.removed.is_empty()
                    && tracked.models.sources().any(|tweet| step.removed.contains(&tweet))
                {
                    tainted.push(article);
                }
            }
            (tracking, tainted)
        })
        .await?;
        if !tainted.is_empty() {
            shards.queue(&tainted).await?;
            refits = shards.refits().await?;
        }

        let mut queued: FxHashSet<_> = refits.iter().map(|refit| refit.article).collect();
        let asked =
            refits.iter().filter(|refit| refit.due && refit.revision <= revision).map(|refit| refit.article);
        let outgrown =
            outgrown(&tracking, &queued, if pace == Pace::Bulk { Need::Urgent } else { Need::Due });
        let mut due =
            Vec::from_iter(asked.chain(outgrown).take(memory.refits_at_once.load(Ordering::Relaxed)));
        let (specs, unreadable) = specs(&mut shards, &due).await?;
        due.retain(|article| unreadable.iter().all(|(failed, _)| failed != article));
        let (step, asked, shared, wanted) = (delta.clone(), queued.clone(), memory.clone(), due.len());
        let work = move || {
            let mut tracking = tracking;
            let findings = reader.lend(|means| {
                shared.threads.install(|| judge(&step, &due, &asked, specs, &mut tracking, means))
            });
            findings.map(|findings| (findings, tracking))
        };
        let (mut findings, mut tracking) = spawn_blocking(work).await??;
        // Reading an article that there is no time for is wasted.
        let at_once = if findings.refitted < wanted {
            2 * findings.refitted
        } else {
            2 * memory.refits_at_once.load(Ordering::Relaxed)
        };
        memory.refits_at_once.store(at_once.clamp(MIN_REFITS, MAX_REFITS), Ordering::Relaxed);
        self.fits.fetch_add(findings.refitted as u64, Ordering::Relaxed);
        findings.failures.retain(|(article, _)| unreadable.iter().all(|(failed, _)| failed != article));
        findings.failures.extend(unreadable);
        let mut stages = tracking.values().filter_map(|tracked| tracked.models.second_stage.as_ref());
        if meanings.is_some() && stages.any(SecondStage::needs_multilingual) {
            self.encoder.multilingual.ask();
            self.needs_multilingual.store(true, Ordering::SeqCst);
        }

        let mut recounted = shards.uncount(&findings.stale).await?;
        recounted.extend(findings.outcomes.iter().map(|outcome| outcome.0));
        let refitted =
            findings.outcomes.iter().filter(|(_, outcome)| !matches!(outcome, ArticleResult::Extended(_)));
        let refitted = Vec::from_iter(refitted.map(|outcome| outcome.0));
        let failed = record(&mut shards, findings, &refits).await?;
        shards.update_engagement(&delta.removals.recounted).await?;
        for article in &refitted {
            queued.remove(article);
            tracking
                .entry(*article)
                .and_modify(|tracked| tracked.state.written = shards.fits_versions[&shard_of(*article)]);
        }
        queued.extend(&failed);
        for (article, counted) in shards.totals(&recounted).await? {
            tracking
                .entry(ArticleKey(article))
                .and_modify(|tracked| (tracked.state.counted, tracked.assessed_at) = (counted, None));
        }
        tracking
            .values_mut()
            .filter(|tracked| tracked.is_awake)
            .for_each(|tracked| tracked.assess(&delta, meanings.as_deref()));
        let unreviewed = keep_outgrown_open(&mut shards, &mut tracking, &queued, &self.kept).await?;

        let fits_versions = shards.fits_versions.clone();
        shards.commit(delta.corpus.version, &unreviewed).await?;
        if failed.is_empty() {
            self.kept.put_back(tracking, delta.corpus.version, &fits_versions);
        }
        Ok(())
    }

    /// With the revision up to which refits may be made: each must see every tweet acknowledged before it.
    /// Shards that are behind go only as far as the others have, so that they can all move together again.
    async fn delta(
        &self,
        shards: &mut Shards,
        refits: &[Refit],
        memory: &Memory,
    ) -> Result<(Arc<Delta>, i64)> {
        let since = shards.matched_through;
        let (last, prepared) = locked(&memory.step).clone().unzip();
        let snapshot = match last.filter(|last| last.corpus.version > since) {
            Some(last) => last,
            None => {
                let revision =
                    refits.iter().map(|refit| refit.revision).fold(self.changes.latest().revision, i64::max);
                Snapshot { corpus: self.tweets.corpus().await?, revision }
            }
        };
        let (corpus, revision) = (snapshot.corpus.clone(), snapshot.revision);
        let delta =
            match prepared.filter(|delta| (delta.since, delta.corpus.version) == (since, corpus.version)) {
                Some(delta) => delta,
                None => {
                    let removals = shards.removed_through(corpus.version).await?;
                    Arc::new(spawn_blocking(move || Delta::new(since, corpus, removals)).await?)
                }
            };
        *locked(&memory.step) = Some((snapshot, delta.clone()));
        Ok((delta, revision))
    }
}

/// The most urgent first, and of those the ones with the most new evidence.
fn outgrown(
    tracking: &Tracking,
    queued: &FxHashSet<ArticleKey>,
    least: Need,
) -> impl Iterator<Item = ArticleKey> + use<> {
    let due = tracking.iter().filter(|(article, tracked)| tracked.need >= least && !queued.contains(article));
    let mut due = Vec::from_iter(due.map(|(&article, tracked)| {
        (Reverse((tracked.need, (tracked.promise / (tracked.models.promise + 1.0)).to_bits())), article)
    }));
    due.sort_unstable();
    due.into_iter().map(|(_, article)| article)
}

/// Returns the shards that still have an article to refit.
async fn keep_outgrown_open(
    shards: &mut Shards,
    tracking: &mut Tracking,
    queued: &FxHashSet<ArticleKey>,
    kept: &Kept,
) -> Result<Vec<i16>> {
    let (mut unreviewed, mut reopened, mut helped) = (FxHashSet::default(), Vec::new(), Vec::new());
    for (&article, tracked) in tracking
        .iter_mut()
        .filter(|(article, tracked)| tracked.need > Need::None && !queued.contains(article))
    {
        unreviewed.insert(shard_of(article));
        reopened.extend(std::mem::take(&mut tracked.state.is_closed).then_some(article));
        helped.extend((!kept.is_own(article)).then_some(article));
    }
    // Only this server knows that they are due, and it forgets the articles of a shard that it has helped with.
    shards.queue(&helped).await?;
    shards.reopen(&reopened).await?;
    Ok(unreviewed.into_iter().collect())
}

/// Also returns the articles that cannot be read, each with the reason.
async fn specs(
    shards: &mut Shards,
    articles: &[ArticleKey],
) -> Result<(Vec<Spec>, Vec<(ArticleKey, String)>)> {
    match shards.specs(articles).await {
        Err(error) if !is_transient(&error) => {}
        all => return Ok((all?, Vec::new())),
    }
    let (mut specs, mut unreadable) = (Vec::new(), Vec::new());
    for &article in articles {
        match shards.specs(&[article]).await {
            Err(error) if !is_transient(&error) => unreadable.push((article, error.to_string())),
            spec => specs.extend(spec?),
        }
    }
    Ok((specs, unreadable))
}

/// Returns the articles that failed, each now queued for another attempt.
async fn record(shards: &mut Shards, findings: Findings, refits: &[Refit]) -> Result<Vec<ArticleKey>> {
    let Findings { outcomes, mut failures, .. } = findings;
    match shards.write(&outcomes).await {
        Err(error) if !is_transient(&error) => {
            for outcome in &outcomes {
                match shards.write(slice::from_ref(outcome)).await {
                    Err(error) if !is_transient(&error) => failures.push((outcome.0, error.to_string())),
                    written => written?,
                }
            }
        }
        written => written?,
    }
    let refits: FxHashMap<_, _> = refits.iter().map(|refit| (refit.article, refit)).collect();
    let failed: Vec<_> = failures.iter().map(|&(article, _)| article).collect();
    let done = outcomes.iter().filter(|(article, outcome)| {
        !matches!(outcome, ArticleResult::Extended(_)) && !failed.contains(article)
    });
    shards
        .finish_refits(&done.filter_map(|(article, _)| refits.get(article).copied()).collect::<Vec<_>>())
        .await?;
    for (article, error) in &failures {
        tracing::warn!(article = article.0, error, "matching an article failed");
        shards.postpone(*article, refits.get(article).copied(), error).await?;
    }
    Ok(failed)
}
