//! Writing what a pass found: models, matches and counts, which change together.

use newsecho_core::corpus::TweetKey;
use newsecho_core::matching::verdict::Kind;
use newsecho_core::records::{ArticleKey, Period, PostType};
use rustc_hash::{FxHashMap, FxHashSet};
use sqlx::postgres::PgRow;
use sqlx::{Acquire, AssertSqlSafe, PgConnection, Result, Row};

use super::fits::time_range;
use super::match_log::Movements;
use super::matches::{Batch, ENGAGEMENT, Match, match_rows, read_match};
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
        let query = uncounting("WHERE tweet = ANY($2) AND article % 16 = ANY($1)");
        let gone: Vec<(i64, String, bool)> =
            sqlx::query_as(query).bind(self.numbers()).bind(tweets).fetch_all(&mut *self.transaction).await?;
        let mut movements = Movements::default();
        for (article, tweet, _) in gone.iter().filter(|(.., own)| *own) {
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
        let query = "UPDATE counts SET engagement = engagement + gain, stamp = DEFAULT
             FROM (SELECT key, sum(gain) AS gain FROM unnest($1::bigint[], $2::bigint[]) AS gains (key, gain) GROUP BY key) AS summed
             WHERE article = key";
        let (articles, gains): (Vec<i64>, Vec<i64>) = rows
            .iter()
            .map(|(article, tweet, before, own)| (article, i64::from(*own) * now[tweet].total() - before))
            .unzip();
        sqlx::query(query).bind(articles).bind(gains).execute(&mut *self.transaction).await.map(drop)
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
        let query = "WITH uncounted AS (DELETE FROM counts WHERE article = ANY($1)) DELETE FROM matches WHERE article = ANY($1)";
        sqlx::query(query).bind(deleted).execute(connection).await?;
    }
    Ok(standing)
}

/// Deletes the matches that `which` selects, takes them out of the counts, and gives each one's article, tweet and `own`.
fn uncounting(which: &str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
"WITH gone AS (DELETE FROM matches {which} RETURNING article, tweet, linked, own, {ENGAGEMENT} AS engagement),
             uncounted AS (
                 UPDATE counts SET linked = counts.linked - less.linked, related = counts.related - less.related,
                     story = counts.story - less.story, engagement = counts.engagement - less.engagement, stamp = DEFAULT, epoch = DEFAULT
                 FROM (SELECT article, count(*) FILTER (WHERE linked) AS linked, count(*) FILTER (WHERE own AND NOT linked) AS related,
                         count(*) FILTER (WHERE NOT own) AS story, sum(own::int * engagement) AS engagement
                     FROM gone GROUP BY article) AS less
                 WHERE counts.article = less.article)
         SELECT article, tweet, own FROM gone"))
}

/// Each by its article, its time and its tweet.
async fn remove_matches(connection: &mut PgConnection, rows: Vec<(i64, i64, String)>) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let query = uncounting(
        "USING unnest($1::bigint[], $2::bigint[], $3::text[]) AS outdated (key, micros, id)
         WHERE (article, at, tweet) = (key, micros, id)",
    );
    let (articles, times, tweets): (Vec<_>, Vec<_>, Vec<_>) = rows.into_iter().collect();
    sqlx::query(query).bind(articles).bind(times).bind(tweets).execute(connection).await.map(drop)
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
    let engagement = |batch: &Batch| -> i64 {
        batch
            .1
            .iter()
            .filter(|found| found.own)
            .filter_map(|found| engagements.get(&found.tweet))
            .map(|counts| counts.total())
            .sum()
    };
    let count = |kind| {
        Vec::from_iter(
            batches.iter().map(|batch| batch.1.iter().filter(|found| found.kind() == kind).count() as i64),
        )
    };
    let each =
        |figure: fn(&[&Match]) -> Option<i64>| Vec::from_iter(batches.iter().map(|batch| figure(&batch.1)));
    // A reader that tops its matches up would not find those of a refit.
    let query = "INSERT INTO counts (article, linked, related, story, first_at, last_at, engagement)
         SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $8::bigint[])
         ON CONFLICT (article) DO UPDATE
         SET linked = counts.linked + excluded.linked, related = counts.related + excluded.related,
             story = counts.story + excluded.story, engagement = counts.engagement + excluded.engagement, stamp = DEFAULT,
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
        .bind(Vec::from_iter(batches.iter().map(engagement)))
        .execute(connection)
        .await?;
    Ok(())
}
