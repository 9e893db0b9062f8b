//! Writing labelled trends, and taking deleted tweets and authors out of them.

use serde_json::json;
use sqlx::{PgConnection, PgTransaction};

use super::copy::Rows;
use super::tweet_writes::deleted_among;
use super::{Result, Saved, Store, labelled_trends};
use crate::corpus::AuthorKey;
use crate::trends::{LabelledTrend, MAX_CLASSES, MAX_LABELLED_TRENDS};

impl Store {
    /// Starts a change to labelled trends or follows.
    pub(super) async fn revise_trends(&self) -> Result<PgTransaction<'static>> {
        Ok(self.pool.begin_with("BEGIN; UPDATE trend_head SET revision = revision + 1").await?)
    }

    /// Leaves out tweets that were deleted. Saves nothing, and gives `None`, if a limit would be passed.
    pub async fn save_labelled_trends(&self, trends: Vec<LabelledTrend>) -> Result<Option<Saved>> {
        let mut transaction = self.revise_trends().await?;
        let ids: Vec<_> =
            trends.iter().flat_map(|trend| &trend.tweets).map(|tweet| tweet.id.as_str()).collect();
        let deleted = deleted_among(&mut transaction, &ids).await?;
        let mut saved = Saved::default();
        for mut trend in trends {
            trend.tweets.retain(|tweet| !deleted.contains(tweet.id.as_str()));
            match labelled_trends::named(&mut *transaction, &trend.topic, &trend.day).await? {
                Some(stored) if stored == trend => {
                    saved.duplicates += 1;
                    continue;
                }
                Some(_) => saved.updated += 1,
                None => saved.inserted += 1,
            }
            replace(&mut transaction, &trend).await?;
        }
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
             WHERE topic = coalesce($1, topic) AND day = coalesce($2, day) AND label = coalesce($3, label)";
        let deleted = sqlx::query(query).bind(topic).bind(day).bind(label).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(deleted.rows_affected())
    }

    /// Takes out of labelled trends and follows these tweets, and all that has one of an account's names.
    /// Call it before they leave `tweets`. Returns how many tweets were stored nowhere else.
    pub async fn unteach(&self, ids: &[String], names: &[String]) -> Result<u64> {
        let mut transaction = self.revise_trends().await?;
        let mut changed = !names.is_empty() && remove_account(&mut transaction, names).await?;
        let query = "WITH gone AS (
                 DELETE FROM labelled_tweets WHERE id = ANY($1) OR lower(author) = ANY($2) OR author_id = ANY($2) RETURNING id),
                 noted AS (INSERT INTO deleted_tweets SELECT DISTINCT id FROM gone ON CONFLICT DO NOTHING)
             SELECT count(*) > 0, count(DISTINCT id) FILTER (WHERE NOT EXISTS (SELECT FROM tweets WHERE id = gone.id)) FROM gone";
        let (any, only_here): (bool, i64) =
            sqlx::query_as(query).bind(ids).bind(names).fetch_one(&mut *transaction).await?;
        changed |= any;
        if changed {
            transaction.commit().await?;
        }
        Ok(only_here as u64)
    }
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

/// Says whether anything named it.
async fn remove_account(connection: &mut PgConnection, names: &[String]) -> Result<bool> {
    let keys: Vec<i64> = names.iter().map(|name| AuthorKey::of(name).0 as i64).collect();
    let query =
        "WITH unfollowed AS (DELETE FROM follows WHERE follower = ANY($1) OR followed = ANY($1) RETURNING 1),
             unlisted AS (
                 UPDATE labelled_trends SET (authors, author_tweets) = (
                     SELECT coalesce(array_agg(author), '{}'), coalesce(array_agg(tweets), '{}')
                     FROM unnest(authors, author_tweets) AS listed (author, tweets) WHERE author <> ALL($1))
                 WHERE authors && $1 RETURNING 1)
         SELECT EXISTS (SELECT FROM unfollowed) OR EXISTS (SELECT FROM unlisted)";
    Ok(sqlx::query_scalar(query).bind(keys).fetch_one(connection).await?)
}
