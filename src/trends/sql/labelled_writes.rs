//! Writing labelled trends.

use newsecho_core::trends::{LabelledTrend, MAX_CLASSES, MAX_LABELLED_TRENDS};
use serde_json::json;
use sqlx::{PgConnection, Result};

use super::labelled::labelled_trend;
use crate::follows::sql::revise_trends;
use crate::ingest::sql::{forget_records, note_effects, withdraw_records};
use crate::ingest::{Effect, Saved, Undone, UploadId, UploadKind};
use crate::runtime::Database;
use crate::runtime::database::copy::Rows;
use crate::tweets::sql::Deleted;

/// Leaves out tweets that were deleted. Saves nothing, and gives `None`, if a limit would be passed.
pub async fn save_labelled_trends(
    db: &Database,
    upload: UploadId,
    trends: Vec<LabelledTrend>,
) -> Result<Option<Saved>> {
    let mut transaction = revise_trends(db).await?;
    let (mut saved, mut effects) = (Saved::default(), Vec::new());
    for mut trend in trends {
        leave_out_deleted(&mut transaction, &mut trend).await?;
        let effect = match labelled_trend(&mut *transaction, &trend.topic, &trend.day).await? {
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
    note_effects(&mut transaction, upload, UploadKind::LabelledTrends, effects).await?;
    let query = "SELECT count(*) <= $1 AND count(DISTINCT label) <= $2 FROM labelled_trends";
    let fits = sqlx::query_scalar::<_, bool>(query).bind(MAX_LABELLED_TRENDS as i64).bind(MAX_CLASSES as i64);
    if !fits.fetch_one(&mut *transaction).await? {
        return Ok(None);
    }
    transaction.commit().await?;
    Ok(Some(saved))
}

/// Those that have all of the names given. Returns how many there were.
pub async fn delete_labelled_trends(
    db: &Database,
    topic: Option<&str>,
    day: Option<&str>,
    label: Option<&str>,
) -> Result<u64> {
    let mut transaction = revise_trends(db).await?;
    let query = "DELETE FROM labelled_trends
         WHERE topic = coalesce($1, topic) AND day = coalesce($2, day) AND label = coalesce($3, label)
        RETURNING topic || chr(10) || day";
    let deleted: Vec<String> =
        sqlx::query_scalar(query).bind(topic).bind(day).bind(label).fetch_all(&mut *transaction).await?;
    let records = Vec::from_iter(deleted.iter().map(String::as_str));
    forget_records(&mut transaction, UploadKind::LabelledTrends, &records).await?;
    transaction.commit().await?;
    Ok(deleted.len() as u64)
}

/// Undoes the next of an upload's records.
pub async fn take_back_labelled_trends(db: &Database, upload: UploadId) -> Result<Undone> {
    let mut transaction = revise_trends(db).await?;
    let undo = withdraw_records::<LabelledTrend>(&mut transaction, upload).await?;
    let query = sqlx::query("DELETE FROM labelled_trends WHERE topic || chr(10) || day = ANY($1)");
    query.bind(&undo.remove).execute(&mut *transaction).await?;
    for (_, before) in &undo.restore {
        replace(&mut transaction, before).await?;
    }
    transaction.commit().await?;
    Ok(undo.counts())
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
