//! Writing what a pass found: models, matches and counts, which change together.

use std::collections::BTreeMap;

use newsecho_core::corpus::TweetKey;
use newsecho_core::records::{ArticleKey, Period, PostType};
use rustc_hash::{FxHashMap, FxHashSet};
use sqlx::postgres::PgRow;
use sqlx::{Acquire, AssertSqlSafe, PgConnection, Result, Row};

use super::counts::{CountChange, change_counts};
use super::fits::time_range;
use super::match_log::Movements;
use super::matches::{Batch, ENGAGEMENT, Match, kind_of, match_rows, read_match};
use super::shards::{Shards, shard_of};
use crate::runtime::database::copy::Rows;
use crate::tweets::sql::engagements;

pub struct StoredFit {
    /// The article's, when it was fitted.
    pub revision: i64,
    pub format: i64,
    pub models: Vec<u8>,
    pub window: Period,
    /// If it is closed: the tweets whose deletion outdates it.
    pub closed_on: Option<Vec<TweetKey>>,
    pub is_by_words: bool,
    /// Its matches are added to those that stand, and do not replace them. The expired ones stand in any case.
    pub is_supplement: bool,
    /// A match whose score has moved by no more than this keeps its row.
    pub score_leeway: f32,
}

pub enum ArticleResult {
    /// New models, and their matches.
    Refitted(StoredFit, Vec<Match>),
    /// More matches, by the same models.
    Extended(Vec<Match>),
    Deleted,
}

impl Shards {
    /// Leaves these tweets in the shards' counts for good, without their authors.
    pub async fn keep_expired(&mut self, tweets: &[String]) -> Result<()> {
        if !tweets.is_empty() {
            let query = "WITH ranked AS (
                    SELECT article, at, tweet, lead(tweet) OVER (PARTITION BY article, author ORDER BY at, tweet) IS NOT NULL AS repeats
                    FROM matches WHERE article IN (SELECT article FROM matches WHERE tweet = ANY($2) AND article % 16 = ANY($1))),
                 kept AS (
                    UPDATE matches SET expired = true, author = NULL, account_id = NULL,
                        repeats_author = CASE WHEN author IS NOT NULL THEN repeats END
                    FROM ranked WHERE (matches.article, matches.at, matches.tweet) = (ranked.article, ranked.at, ranked.tweet)
                        AND ranked.tweet = ANY($2)
                    RETURNING matches.article)
                SELECT DISTINCT article FROM kept";
            let articles = sqlx::query_scalar(query)
                .bind(self.numbers())
                .bind(tweets)
                .fetch_all(&mut *self.transaction)
                .await?;
            let tally = |article| (article, CountChange { renews_epoch: true, ..CountChange::default() });
            change_counts(&mut self.transaction, articles.into_iter().map(tally).collect()).await?;
        }
        Ok(())
    }

    /// Takes tweets out of the shards' matches and counts. Returns the articles that had any.
    pub async fn uncount(&mut self, tweets: &[String]) -> Result<Vec<ArticleKey>> {
        if tweets.is_empty() {
            return Ok(Vec::new());
        }
        let query = sqlx::query_as(deleting("WHERE tweet = ANY($2) AND article % 16 = ANY($1)"))
            .bind(self.numbers())
            .bind(tweets);
        let gone: Vec<Gone> = query.fetch_all(&mut *self.transaction).await?;
        uncount_rows(&mut self.transaction, &gone).await?;
        let mut movements = Movements::default();
        for (article, tweet, ..) in gone.iter().filter(|(.., own, _)| *own) {
            movements.left(ArticleKey(*article), tweet);
        }
        movements.log(&mut self.transaction).await?;
        Ok(FxHashSet::from_iter(gone.iter().map(|row| ArticleKey(row.0))).into_iter().collect())
    }

    /// Copies the engagement that these tweets have now to the shards' matches of them.
    pub async fn update_engagement(&mut self, tweets: &[String]) -> Result<()> {
        if tweets.is_empty() {
            return Ok(());
        }
        let query = format!(
            "SELECT article, tweet, own::int * {ENGAGEMENT}, own FROM matches WHERE tweet = ANY($2) AND article % 16 = ANY($1)"
        );
        let mut rows: Vec<(i64, String, i64, bool)> = sqlx::query_as(AssertSqlSafe(query))
            .bind(self.numbers())
            .bind(tweets)
            .fetch_all(&mut *self.transaction)
            .await?;
        let now = engagements(&mut *self.transaction, &Vec::from_iter(rows.iter().map(|row| row.1.as_str())))
            .await?;
        rows.retain(|row| now.contains_key(&row.1));
        if rows.is_empty() {
            return Ok(());
        }
        let query = "UPDATE matches SET (likes, reposts, replies, quotes) = (new.likes, new.reposts, new.replies, new.quotes)
             FROM unnest($2::text[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[]) AS new (id, likes, reposts, replies, quotes)
             WHERE tweet = id AND tweet = ANY($2) AND article % 16 = ANY($1)";
        let query = sqlx::query(query).bind(self.numbers()).bind(Vec::from_iter(now.keys()));
        let with_column = |query: sqlx::query::Query<'static, _, _>, at: usize| {
            query.bind(Vec::from_iter(now.values().map(|new| new.counts()[at])))
        };
        (0..4).fold(query, with_column).execute(&mut *self.transaction).await?;
        let mut changes = BTreeMap::<_, CountChange>::new();
        for (article, tweet, before, own) in &rows {
            changes.entry(*article).or_default().engagement += i64::from(*own) * now[tweet].total() - before;
        }
        change_counts(&mut self.transaction, changes).await
    }

    /// Writes all the outcomes or, on an error, none, and leaves the shards usable.
    pub async fn write(&mut self, outcomes: &[(ArticleKey, ArticleResult)]) -> Result<()> {
        if outcomes.is_empty() {
            return Ok(());
        }
        let refitted = outcomes.iter().filter(|(_, outcome)| !matches!(outcome, ArticleResult::Extended(_)));
        for shard in FxHashSet::from_iter(refitted.map(|&(article, _)| shard_of(article))) {
            *self.fits_versions.entry(shard).or_default() += 1;
        }
        let mut savepoint = self.transaction.begin().await?;
        let mut standing = clear(&mut savepoint, outcomes).await?;
        let mut fits = Rows::new(
            "fits",
            "article, revision, format, models, window_from, window_to, written, closed, sources, by_words",
        );
        let (mut batches, mut outdated, mut movements) =
            (Vec::<Batch>::new(), Vec::new(), Movements::default());
        for &(article, ref outcome) in outcomes {
            match outcome {
                ArticleResult::Refitted(fit, matches) => {
                    let row =
                        fits.row().value(article.0).value(fit.revision).value(fit.format).value(&fit.models);
                    row.value(fit.window.from)
                        .value(fit.window.to)
                        .value(self.fits_versions[&shard_of(article)]);
                    row.value(fit.closed_on.as_ref().map(|_| time_range(fit.window)));
                    row.value(fit.closed_on.as_deref().map(bytemuck::cast_slice::<_, i64>))
                        .value(fit.is_by_words);
                    let (gone, new) = difference(standing.remove(&article).unwrap_or_default(), fit, matches);
                    movements.add(article, &gone, &new);
                    outdated.extend(gone.into_iter().map(|gone| (article.0, gone.at(), gone.tweet)));
                    batches.push((article, new, None));
                }
                ArticleResult::Extended(matches) => {
                    let new = Vec::from_iter(matches);
                    movements.add(article, &[], &new);
                    batches.push((article, new, Some(self.matched_through + 1)))
                }
                ArticleResult::Deleted => {
                    movements.add(article, &standing.remove(&article).unwrap_or_default(), &[])
                }
            }
        }
        fits.copy(&mut savepoint).await?;
        remove_matches(&mut savepoint, outdated).await?;
        batches.retain(|(_, matches, _)| !matches.is_empty());
        add_matches(&mut savepoint, &batches).await?;
        movements.log(&mut savepoint).await?;
        savepoint.commit().await
    }
}

/// Of an article's rows, those that a new fit outdates; and of its matches, those that have no row then.
fn difference<'a>(standing: Vec<Match>, fit: &StoredFit, found: &'a [Match]) -> (Vec<Match>, Vec<&'a Match>) {
    let mut standing = FxHashMap::from_iter(standing.into_iter().map(|row| (row.tally.key, row)));
    let (mut gone, mut new) = (Vec::new(), Vec::new());
    for found in found {
        let is_alike = |row: &Match| {
            let has_score = row
                .score
                .zip(found.score)
                .map_or(row.score == found.score, |(a, b)| (a - b).abs() <= fit.score_leeway);
            has_score && (row.own, row.marked, &row.tally) == (found.own, found.marked, &found.tally)
        };
        match standing.remove(&found.tally.key) {
            Some(row) if is_alike(&row) => {}
            row => {
                gone.extend(row);
                new.push(found);
            }
        }
    }
    gone.extend(standing.into_values().filter(|row| !(fit.is_supplement || row.tally.expired)));
    (gone, new)
}

/// Removes the fits that these outcomes replace, and all results of deleted articles. Returns the matches of both.
async fn clear(
    connection: &mut PgConnection,
    outcomes: &[(ArticleKey, ArticleResult)],
) -> Result<FxHashMap<ArticleKey, Vec<Match>>> {
    let keys = |is_wanted: fn(&ArticleResult) -> bool| {
        Vec::from_iter(
            outcomes.iter().filter(|(_, outcome)| is_wanted(outcome)).map(|(article, _)| article.0),
        )
    };
    let refitted = keys(|outcome| matches!(outcome, ArticleResult::Refitted(..)));
    let deleted = keys(|outcome| matches!(outcome, ArticleResult::Deleted));
    let mut standing = FxHashMap::<_, Vec<_>>::default();
    if refitted.len() + deleted.len() > 0 {
        let all = [&refitted[..], &deleted].concat();
        let read = |row: PgRow| Ok((ArticleKey(row.try_get("article")?), read_match(&row)?));
        let query = sqlx::query("SELECT * FROM matches WHERE article = ANY($1)").bind(&all);
        for (article, row) in query.try_map(read).fetch_all(&mut *connection).await? {
            standing.entry(article).or_default().push(row);
        }
        let query = sqlx::query("DELETE FROM fits WHERE shard = ANY($2) AND article = ANY($1)").bind(&all);
        let shards = FxHashSet::from_iter(all.iter().map(|&key| shard_of(ArticleKey(key))));
        query.bind(Vec::from_iter(shards)).execute(&mut *connection).await?;
    }
    if !deleted.is_empty() {
        for query in
            ["DELETE FROM counts WHERE article = ANY($1)", "DELETE FROM matches WHERE article = ANY($1)"]
        {
            sqlx::query(query).bind(&deleted).execute(&mut *connection).await?;
        }
    }
    Ok(standing)
}

/// A deleted match's article, tweet, `linked`, `own` and engagement.
type Gone = (i64, String, bool, bool, i64);

fn deleting(which: &str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!("DELETE FROM matches {which} RETURNING article, tweet, linked, own, {ENGAGEMENT}"))
}

async fn uncount_rows(connection: &mut PgConnection, rows: &[Gone]) -> Result<()> {
    let mut changes = BTreeMap::<_, CountChange>::new();
    for &(article, _, linked, own, engagement) in rows {
        let change = changes.entry(article).or_default();
        change.add(kind_of(linked, own), -1, engagement);
        change.renews_epoch = true;
    }
    change_counts(connection, changes).await
}

/// Each by its article, its time and its tweet.
async fn remove_matches(connection: &mut PgConnection, rows: Vec<(i64, i64, String)>) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let query = deleting(
        "USING unnest($1::bigint[], $2::bigint[], $3::text[]) AS outdated (key, micros, id)
         WHERE (article, at, tweet) = (key, micros, id)",
    );
    let (articles, times, tweets): (Vec<_>, Vec<_>, Vec<_>) = rows.into_iter().collect();
    let gone =
        sqlx::query_as(query).bind(articles).bind(times).bind(tweets).fetch_all(&mut *connection).await?;
    uncount_rows(connection, &gone).await
}

async fn add_matches(connection: &mut PgConnection, batches: &[Batch<'_>]) -> Result<()> {
    if batches.is_empty() {
        return Ok(());
    }
    let all =
        batches.iter().flat_map(|batch| &batch.1).filter(|found| found.tally.post_type != PostType::Repost);
    let ids = FxHashSet::from_iter(all.map(|found| found.tweet.as_str()));
    let engagements = engagements(&mut *connection, &Vec::from_iter(ids)).await?;
    match_rows(batches, &engagements).copy(connection).await?;
    let mut changes = BTreeMap::<_, CountChange>::new();
    for (article, matches, added) in batches {
        let change = changes.entry(article.0).or_default();
        // A reader that tops its matches up would not find those of a refit.
        change.renews_epoch |= added.is_none();
        for found in matches {
            change.add(found.kind(), 1, engagements.get(&found.tweet).map_or(0, |counts| counts.total()));
            change.span(found.at());
        }
    }
    change_counts(connection, changes).await
}
