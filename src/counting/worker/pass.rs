//! One transaction on one shard. Its counts move from one version of the tweets to a later one, all at once.

use std::slice;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use newsecho_core::matching::second_stage::{Meanings, SecondStage};
use newsecho_core::records::ArticleKey;
use rustc_hash::{FxHashMap, FxHashSet};
use tokio::task::spawn_blocking;

use super::judge::{Delta, Findings, judge};
use super::policy::Pace;
use crate::counting::Counting;
use crate::counting::models::{Models, STORED_FORMAT};
use crate::counting::sql::{ArticleResult, Counts, Refit, Shard, Spec};
use crate::runtime::database::failure::is_transient;
use crate::runtime::{Result, locked};

/// Bounds the texts and matches that a pass holds.
const MAX_REFITS: usize = 1000;

/// A shard's models, as of one of its `fits_version`s.
pub struct Live {
    fits_version: i64,
    models: FxHashMap<ArticleKey, Models>,
}

/// What this process's workers keep between passes. All of it can be read again from the database.
#[derive(Default)]
pub struct Memory {
    live: Mutex<FxHashMap<i16, Live>>,
    /// The shards move through the same steps, so the first to take one prepares it for the others.
    pub delta: Mutex<Option<Arc<Delta>>>,
}

impl Counting {
    pub async fn pass(&self, mut shard: Shard, pace: Pace, memory: &Memory) -> Result<()> {
        let reader = self.reader();
        let meanings = reader.meanings.clone();
        let kept =
            locked(&memory.live).remove(&shard.number).filter(|live| live.fits_version == shard.fits_version);
        let mut models = match kept {
            Some(live) => live.models,
            None => load(&mut shard).await?,
        };
        let mut refits = shard.refits().await?;
        let delta = self.delta(&mut shard, refits.iter().any(|refit| refit.due), memory).await?;
        shard.keep_expired(&delta.removals.expired).await?;
        if !delta.removed.is_empty() {
            let tainted = models
                .iter()
                .filter(|(_, models)| models.sources().any(|tweet| delta.removed.contains(&tweet)));
            shard.queue(&tainted.map(|(&article, _)| article).collect::<Vec<_>>()).await?;
            refits = shard.refits().await?;
        }

        let mut queued: FxHashSet<_> = refits.iter().map(|refit| refit.article).collect();
        let asked = refits.iter().filter(|refit| refit.due).map(|refit| refit.article);
        let counts = shard.counts().await?;
        let mut due: Vec<_> = asked
            .chain(outgrown(pace, meanings.as_deref(), &models, &queued, &delta, &counts))
            .take(MAX_REFITS)
            .collect();
        let (specs, unreadable) = specs(&mut shard, &due).await?;
        due.retain(|article| unreadable.iter().all(|(failed, _)| failed != article));
        let (step, asked) = (delta.clone(), queued.clone());
        let work =
            move || reader.lend(|means| (judge(&step, &due, &asked, specs, &mut models, means), models));
        let (mut findings, models) = spawn_blocking(work).await??;
        findings.failures.extend(unreadable);
        let mut stages = models.values().filter_map(|models| models.second_stage.as_ref());
        if meanings.is_some() && stages.any(SecondStage::needs_multilingual) {
            self.encoder.multilingual.ask();
            self.needs_multilingual.store(true, Ordering::SeqCst);
        }

        let unchanged = findings.outcomes.is_empty() && findings.stale.is_empty();
        let failed = record(&mut shard, findings, &refits).await?;
        queued.extend(&failed);
        let counts = if unchanged { counts } else { shard.counts().await? };
        let reviewed =
            outgrown(Pace::Calm, meanings.as_deref(), &models, &queued, &delta, &counts).next().is_none();
        let (number, fits_version) = (shard.number, shard.fits_version);
        shard.commit(delta.corpus.version, reviewed).await?;
        if failed.is_empty() {
            locked(&memory.live).insert(number, Live { fits_version, models });
        }
        Ok(())
    }

    /// A refit must see every tweet acknowledged before it. New tweets alone can take the step that others took.
    async fn delta(&self, shard: &mut Shard, has_refits: bool, memory: &Memory) -> Result<Arc<Delta>> {
        let since = shard.matched_through;
        let prepared = locked(&memory.delta).clone().filter(|delta| delta.since == since);
        if let Some(delta) = prepared.clone().filter(|delta| !has_refits && delta.corpus.version > since) {
            return Ok(delta);
        }
        let corpus = self.tweets.corpus().await?;
        if let Some(delta) = prepared.filter(|delta| delta.corpus.version == corpus.version) {
            return Ok(delta);
        }
        let delta = Arc::new(Delta::new(since, corpus.clone(), shard.removed_through(corpus.version).await?));
        *locked(&memory.delta) = Some(delta.clone());
        Ok(delta)
    }
}

async fn load(shard: &mut Shard) -> Result<FxHashMap<ArticleKey, Models>> {
    let stored = shard.models(STORED_FORMAT).await?;
    let (mut models, mut unreadable) = (FxHashMap::default(), Vec::new());
    for (article, bytes) in stored {
        match bytes.as_deref().and_then(Models::from_bytes) {
            Some(readable) => drop(models.insert(article, readable)),
            None => unreadable.push(article),
        }
    }
    shard.queue(&unreadable).await?;
    Ok(models)
}

/// Also returns the articles that cannot be read, each with the reason.
async fn specs(shard: &mut Shard, articles: &[ArticleKey]) -> Result<(Vec<Spec>, Vec<(ArticleKey, String)>)> {
    match shard.specs(articles).await {
        Err(error) if !is_transient(&error) => {}
        all => return Ok((all?, Vec::new())),
    }
    let (mut specs, mut unreadable) = (Vec::new(), Vec::new());
    for &article in articles {
        match shard.specs(&[article]).await {
            Err(error) if !is_transient(&error) => unreadable.push((article, error.to_string())),
            spec => specs.extend(spec?),
        }
    }
    Ok((specs, unreadable))
}

fn outgrown(
    pace: Pace,
    meanings: Option<&Meanings>,
    models: &FxHashMap<ArticleKey, Models>,
    queued: &FxHashSet<ArticleKey>,
    delta: &Delta,
    counts: &FxHashMap<ArticleKey, Counts>,
) -> impl Iterator<Item = ArticleKey> {
    let unqueued = models.iter().filter(|(article, _)| !queued.contains(article));
    let due = unqueued.filter(move |(article, models)| {
        let lacks_encoder = meanings
            .zip(models.second_stage.as_ref())
            .is_some_and(|(meanings, stage)| stage.would_gain_from(meanings));
        lacks_encoder || pace.refits(models, delta, counts.get(article).copied().unwrap_or_default())
    });
    due.map(|(&article, _)| article)
}

/// Returns the articles that failed, each now queued for another attempt.
async fn record(shard: &mut Shard, findings: Findings, refits: &[Refit]) -> Result<Vec<ArticleKey>> {
    let Findings { outcomes, mut failures, stale } = findings;
    shard.uncount(&stale).await?;
    match shard.write(&outcomes).await {
        Err(error) if !is_transient(&error) => {
            for outcome in &outcomes {
                match shard.write(slice::from_ref(outcome)).await {
                    Err(error) if !is_transient(&error) => failures.push((outcome.0, error.to_string())),
                    written => written?,
                }
            }
        }
        written => written?,
    }
    // An article can fail both in its search and in its refit.
    failures.sort_by_key(|&(article, _)| article);
    failures.dedup_by_key(|&mut (article, _)| article);
    let refits: FxHashMap<_, _> = refits.iter().map(|refit| (refit.article, refit)).collect();
    let failed: Vec<_> = failures.iter().map(|&(article, _)| article).collect();
    let done = outcomes.iter().filter(|(article, outcome)| {
        !matches!(outcome, ArticleResult::Extended(_)) && !failed.contains(article)
    });
    shard
        .finish_refits(&done.filter_map(|(article, _)| refits.get(article).copied()).collect::<Vec<_>>())
        .await?;
    for (article, error) in &failures {
        tracing::warn!(article = article.0, error, "matching an article failed");
        shard.postpone(*article, refits.get(article).copied(), error).await?;
    }
    Ok(failed)
}
