//! Writing what a pass found: models, matches and counts, which change together.

use newsecho_core::corpus::TweetKey;
use newsecho_core::matching::verdict::Kind;
use newsecho_core::records::{ArticleKey, Period};
use rustc_hash::{FxHashMap, FxHashSet};
use sqlx::postgres::PgRow;
use sqlx::{Acquire, AssertSqlSafe, PgConnection, Result, Row};

use super::fits::time_range;
use super::matches::{Batch, Match, match_rows, read_match};
use super::shards::{Shards, shard_of};
use crate::runtime::database::copy::Rows;

/// Takes the rows of `gone` out of the counts.
const UNCOUNT: &str = "UPDATE counts SET linked = counts.linked - less.linked, related = counts.related - less.related,
         story = counts.story - less.story, stamp = DEFAULT, epoch = DEFAULT
     FROM (SELECT article, count(*) FILTER (WHERE linked) AS linked, count(*) FILTER (WHERE own AND NOT linked) AS related,
             count(*) FILTER (WHERE NOT own) AS story
         FROM gone GROUP BY article) AS less
     WHERE counts.article = less.article RETURNING counts.article";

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
                UPDATE counts SET stamp = DEFAULT, epoch = DEFAULT WHERE article IN (SELECT article FROM kept)";
            sqlx::query(query).bind(self.numbers()).bind(tweets).execute(&mut *self.transaction).await?;
        }
        Ok(())
    }

    /// Takes tweets out of the shards' matches and counts. Returns the articles that had any.
    pub async fn uncount(&mut self, tweets: &[String]) -> Result<Vec<ArticleKey>> {
        if tweets.is_empty() {
            return Ok(Vec::new());
        }
        let query = format!(
            "WITH gone AS (DELETE FROM matches WHERE tweet = ANY($2) AND article % 16 = ANY($1) RETURNING article, linked, own)
             {UNCOUNT}"
        );
        let query = sqlx::query_scalar(AssertSqlSafe(query)).bind(self.numbers()).bind(tweets);
        Ok(query.fetch_all(&mut *self.transaction).await?.into_iter().map(ArticleKey).collect())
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
        let (mut batches, mut outdated) = (Vec::<Batch>::new(), Vec::new());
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
                    outdated.extend(gone.into_iter().map(|gone| (article.0, gone.at(), gone.tweet)));
                    batches.push((article, new, None));
                }
                ArticleResult::Extended(matches) => {
                    batches.push((article, matches.iter().collect(), Some(self.matched_through + 1)))
                }
                ArticleResult::Deleted => {}
            }
        }
        fits.copy(&mut savepoint).await?;
        remove_matches(&mut savepoint, outdated).await?;
        batches.retain(|(_, matches, _)| !matches.is_empty());
        add_matches(&mut savepoint, &batches).await?;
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

/// Removes the fits that these outcomes replace, and all results of deleted articles. Returns the refitted ones' matches.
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
        let query = "WITH unfitted AS (
                     DELETE FROM fits USING unnest($1::bigint[] || $2::bigint[]) AS key WHERE (shard, article) = (key % 16, key)),
                 uncounted AS (DELETE FROM counts WHERE article = ANY($2)),
                 unmatched AS (DELETE FROM matches WHERE article = ANY($2))
             SELECT * FROM matches WHERE article = ANY($1)";
        let read = |row: PgRow| Ok((ArticleKey(row.try_get("article")?), read_match(&row)?));
        for (article, row) in
            sqlx::query(query).bind(refitted).bind(deleted).try_map(read).fetch_all(connection).await?
        {
            standing.entry(article).or_default().push(row);
        }
    }
    Ok(standing)
}

/// Each by its article, its time and its tweet.
async fn remove_matches(connection: &mut PgConnection, rows: Vec<(i64, i64, String)>) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let query = format!(
        "WITH gone AS (
             DELETE FROM matches USING unnest($1::bigint[], $2::bigint[], $3::text[]) AS outdated (key, micros, id)
             WHERE (article, at, tweet) = (key, micros, id) RETURNING article, linked, own)
         {UNCOUNT}"
    );
    let (articles, times, tweets): (Vec<_>, Vec<_>, Vec<_>) = rows.into_iter().collect();
    sqlx::query(AssertSqlSafe(query))
        .bind(articles)
        .bind(times)
        .bind(tweets)
        .execute(connection)
        .await
        .map(drop)
}

async fn add_matches(connection: &mut PgConnection, batches: &[Batch<'_>]) -> Result<()> {
    if batches.is_empty() {
        return Ok(());
    }
    match_rows(batches).copy(connection).await?;
    let count = |kind| {
        Vec::from_iter(
            batches.iter().map(|batch| batch.1.iter().filter(|found| found.kind() == kind).count() as i64),
        )
    };
    let each =
        |figure: fn(&[&Match]) -> Option<i64>| Vec::from_iter(batches.iter().map(|batch| figure(&batch.1)));
    // A reader that tops its matches up would not find those of a refit.
    let query = "INSERT INTO counts (article, linked, related, story, first_at, last_at)
         SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[])
         ON CONFLICT (article) DO UPDATE
         SET linked = counts.linked + excluded.linked, related = counts.related + excluded.related,
             story = counts.story + excluded.story, stamp = DEFAULT,
             epoch = CASE WHEN counts.article = ANY($7) THEN excluded.epoch ELSE counts.epoch END,
             first_at = least(counts.first_at, excluded.first_at), last_at = greatest(counts.last_at, excluded.last_at)";
    sqlx::query(query)
        .bind(Vec::from_iter(batches.iter().map(|(article, ..)| article.0)))
        .bind(count(Kind::Linked))
        .bind(count(Kind::Related))
        .bind(count(Kind::Story))
        .bind(each(|matches| matches.iter().map(|found| found.at()).min()))
        .bind(each(|matches| matches.iter().map(|found| found.at()).max()))
        .bind(Vec::from_iter(batches.iter().filter(|batch| batch.2.is_none()).map(|batch| batch.0.0)))
        .execute(connection)
        .await?;
    Ok(())
}
