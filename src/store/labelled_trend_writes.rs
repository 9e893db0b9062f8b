//! Writing labelled trends, and taking deleted tweets and authors out of them.

use serde_json::json;
use sqlx::{PgConnection, PgTransaction};

use super::copy::Rows;
use super::tombstones::Deleted;
use super::upload_records::{self, Effect, Undone};
use super::{Result, Saved, Store, UploadId, UploadKind, labelled_trends};
use crate::corpus::AuthorKey;
use crate::trends::{LabelledTrend, MAX_CLASSES, MAX_LABELLED_TRENDS};

impl Store {
    /// Starts a change to labelled trends or follows.
    pub(super) async fn revise_trends(&self) -> Result<PgTransaction<'static>> {
        Ok(self.pool.begin_with("BEGIN; UPDATE trend_head SET revision = revision + 1").await?)
    }

    /// Leaves out tweets that were deleted. Saves nothing, and gives `None`, if a limit would be passed.
    pub async fn save_labelled_trends(
        &self,
        upload: UploadId,
        trends: Vec<LabelledTrend>,
    ) -> Result<Option<Saved>> {
        let mut transaction = self.revise_trends().await?;
        let (mut saved, mut effects) = (Saved::default(), Vec::new());
        for mut trend in trends {
            leave_out_deleted(&mut transaction, &mut trend).await?;
            let effect = match labelled_trends::named(&mut *transaction, &trend.topic, &trend.day).await? {
                Some(stored) if stored == trend => {
                    saved.duplicates += 1;
                    Effect::Repeated
                }
                Some(stored) => {
                    saved.updated += 1;
                    Effect::Replaced(json!(stored))
                }
                None => {
                    saved.inserted += 1;
                    Effect::Added
                }
            };
            if !matches!(effect, Effect::Repeated) {
                replace(&mut transaction, &trend).await?;
            }
            // Neither name holds a line break.
            effects.push((format!("{}\n{}", trend.topic, trend.day), effect));
        }
        upload_records::note(&mut transaction, upload, UploadKind::LabelledTrends, effects).await?;
        let query = "SELECT count(*) <= $1 AND count(DISTINCT label) <= $2 FROM labelled_trends";
        let fits =
            sqlx::query_scalar::<_, bool>(query).bind(MAX_LABELLED_TRENDS as i64).bind(MAX_CLASSES as i64);
        if !fits.fetch_one(&mut *transaction).await? {
            return Ok(None);
        }
        transaction.commit().await?;
        Ok(Some(saved))
    }

    /// Those that have all of the names given. Returns how many there were.
    pub async fn delete_labelled_trends(
        &self,
        topic: Option<&str>,
        day: Option<&str>,
        label: Option<&str>,
    ) -> Result<u64> {
        let mut transaction = self.revise_trends().await?;
        let query = "DELETE FROM labelled_trends
             WHERE topic = coalesce($1, topic) AND day = coalesce($2, day) AND label = coalesce($3, label)
            RETURNING topic || chr(10) || day";
        let deleted: Vec<String> =
            sqlx::query_scalar(query).bind(topic).bind(day).bind(label).fetch_all(&mut *transaction).await?;
        let records = Vec::from_iter(deleted.iter().map(String::as_str));
        upload_records::forget(&mut transaction, UploadKind::LabelledTrends, &records).await?;
        transaction.commit().await?;
        Ok(deleted.len() as u64)
    }

    /// Undoes the next of an upload's records.
    pub async fn take_back_labelled_trends(&self, upload: UploadId) -> Result<Undone> {
        let mut transaction = self.revise_trends().await?;
        let undo = upload_records::withdraw::<LabelledTrend>(&mut transaction, upload).await?;
        let query = sqlx::query("DELETE FROM labelled_trends WHERE topic || chr(10) || day = ANY($1)");
        query.bind(&undo.remove).execute(&mut *transaction).await?;
        for (_, before) in &undo.restore {
            replace(&mut transaction, before).await?;
        }
        transaction.commit().await?;
        Ok(undo.counts())
    }

    /// Takes these tweets and authors out of labelled trends, their earlier versions, and follows.
    /// Call it before the tweets leave `tweets`. Returns how many were stored nowhere else.
    pub async fn unteach(&self, ids: &[&str], authors: &[AuthorKey]) -> Result<u64> {
        let mut transaction = self.revise_trends().await?;
        let mut changed = !authors.is_empty() && remove_authors(&mut transaction, authors).await?;
        let query = "WITH gone AS (DELETE FROM labelled_tweets WHERE id = ANY($1) RETURNING id),
                 earlier AS (
                     UPDATE upload_records SET before = jsonb_set(before::jsonb, '{tweets}', jsonb_path_query_array(
                         before::jsonb, '$.tweets[*] ? (!(@.id == $ids[*]))', jsonb_build_object('ids', $1::text[])))::text
                     WHERE kind = 'labelled_trends' AND before IS NOT NULL
                         AND jsonb_path_exists(before::jsonb, '$.tweets[*] ? (@.id == $ids[*])', jsonb_build_object('ids', $1::text[]))
                     RETURNING 1)
             SELECT count(*) > 0 OR EXISTS (SELECT FROM earlier),
                 count(DISTINCT id) FILTER (WHERE NOT EXISTS (SELECT FROM tweets WHERE id = gone.id)) FROM gone";
        let (any, only_here): (bool, i64) =
            sqlx::query_as(query).bind(ids).fetch_one(&mut *transaction).await?;
        changed |= any;
        if changed {
            transaction.commit().await?;
        }
        Ok(only_here as u64)
    }
}

async fn leave_out_deleted(connection: &mut PgConnection, trend: &mut LabelledTrend) -> Result<()> {
    let deleted = Deleted::among(connection, &Vec::from_iter(&trend.tweets)).await?;
    trend.tweets.retain(|tweet| {
        deleted.tombstone(&tweet.id).is_none_or(|gone| gone.expired) && !deleted.is_repeated_by(tweet)
    });
    Ok(())
}

async fn replace(connection: &mut PgConnection, trend: &LabelledTrend) -> Result<()> {
    let query = "DELETE FROM labelled_trends WHERE topic = $1 AND day = $2";
    sqlx::query(query).bind(&trend.topic).bind(&trend.day).execute(&mut *connection).await?;
    let (authors, counts): (Vec<_>, Vec<_>) =
        trend.authors.iter().map(|(author, &count)| (author.0 as i64, i64::from(count))).unzip();
    let query = "INSERT INTO labelled_trends (topic, day, label, authors, author_tweets) VALUES ($1, $2, $3, $4, $5) RETURNING key";
    let insert = sqlx::query_scalar(query).bind(&trend.topic).bind(&trend.day).bind(&trend.label);
    let key: i64 = insert.bind(authors).bind(counts).fetch_one(&mut *connection).await?;
    let mut rows = Rows::new("labelled_tweets", "trend, id, author, author_id, record");
    for tweet in &trend.tweets {
        let row = rows.row().value(key).value(tweet.id.as_str());
        row.value(&tweet.author).value(&tweet.author_id).value(json!(tweet).to_string());
    }
    rows.copy(connection).await
}

/// Says whether anything named them.
async fn remove_authors(connection: &mut PgConnection, authors: &[AuthorKey]) -> Result<bool> {
    let keys: &[i64] = bytemuck::cast_slice(authors);
    let query =
        "WITH unfollowed AS (DELETE FROM follows WHERE follower = ANY($1) OR followed = ANY($1) RETURNING 1),
             unlisted AS (
                 UPDATE labelled_trends SET (authors, author_tweets) = (
                     SELECT coalesce(array_agg(author), '{}'), coalesce(array_agg(tweets), '{}')
                     FROM unnest(authors, author_tweets) AS listed (author, tweets) WHERE author <> ALL($1))
                 WHERE authors && $1 RETURNING 1),
             earlier AS (
                 UPDATE upload_records SET before = jsonb_set(before::jsonb, '{authors}', (before::jsonb -> 'authors') - $2::text[])::text
                 WHERE kind = 'labelled_trends' AND before::jsonb -> 'authors' ?| $2 RETURNING 1)
        SELECT EXISTS (SELECT FROM unfollowed) OR EXISTS (SELECT FROM unlisted) OR EXISTS (SELECT FROM earlier)";
    let names = Vec::from_iter(authors.iter().map(|author| author.0.to_string()));
    Ok(sqlx::query_scalar(query).bind(keys).bind(names).fetch_one(connection).await?)
}
