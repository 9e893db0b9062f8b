//! Checking an alert: noting what has crossed its threshold, and queueing a message for each.

use chrono::{TimeDelta, Utc};
use newsecho_core::records::Period;
use newsecho_core::text::Term;
use rustc_hash::FxHashMap;
use sqlx::{AssertSqlSafe, PgTransaction, QueryBuilder, Result};

use super::alerts::{ALERTS, AlertDefinition, Condition, StoredAlert, Watch};
use super::deliveries::queue_messages;
use crate::articles::sql::ArticleFilter;
use crate::counting::sql::range_of;
use crate::runtime::Database;

/// Grows whenever a count may change.
const PROGRESS: &str = "(SELECT sum(matched_through + fits_version)::bigint FROM shards)";

/// A transaction that has one alert to itself.
pub struct AlertCheck {
    pub alert: StoredAlert,
    pub transaction: PgTransaction<'static>,
}

pub struct TrendCrossing {
    pub authors: i64,
    /// The lead first.
    pub terms: Vec<Term>,
    /// The ids of some of its tweets, the most typical first.
    pub sample: Vec<String>,
}

/// The keys of the alerts that were checked before the last matching, each with how far that has got.
/// A speed also changes as time passes.
pub async fn alerts_due(db: &Database, conditions: &[Condition]) -> Result<Vec<(i64, i64)>> {
    let query = format!(
        "SELECT key, {PROGRESS} FROM alerts
         WHERE condition IN (SELECT jsonb_array_elements_text($1)) AND (enabled OR condition <> 'trend')
             AND (progress <> {PROGRESS} OR condition = 'speed' AND checked_at < now() - interval '30 seconds')"
    );
    let query = sqlx::query_as(AssertSqlSafe(query)).bind(sqlx::types::Json(conditions));
    query.fetch_all(db).await
}

/// `None` while another server is at it.
pub async fn check_alert(db: &Database, key: i64) -> Result<Option<AlertCheck>> {
    let mut transaction = db.begin().await?;
    let query = AssertSqlSafe(format!("{ALERTS} WHERE key = $1 FOR NO KEY UPDATE SKIP LOCKED"));
    let alert = sqlx::query_as(query).bind(key).fetch_optional(&mut *transaction).await?;
    Ok(alert.map(|alert| AlertCheck { alert, transaction }))
}

impl AlertCheck {
    /// Notes the articles at or above the threshold, and forgets those below `floor`. A story has one message, on its
    /// first article to cross, until all its articles have fallen back.
    pub async fn cross_articles(&mut self, floor: i64, announce: bool) -> Result<()> {
        let alert = &self.alert;
        // A platform's clock may be a little ahead of ours.
        let last_hour = Period::between(Utc::now() - TimeDelta::hours(1), Utc::now() + TimeDelta::minutes(1));
        let (from, to) =
            range_of(if alert.condition == Condition::Speed { last_hour } else { Period::ALWAYS });
        let during = format!("at >= '{from}' AND at < {to}");
        let (articles, values): (Vec<i64>, Vec<i64>) = match alert.watch {
Watch::Articles => {
let value = match alert.condition { Condition::Speed => &format!("(SELECT count(*) FROM matches WHERE own AND article = counts.article AND {during})"), _ => "linked + related" };
let is_watched = alert.article.map_or("true".into(), |article| format!("article = {article}"));
let query = format!("SELECT article, {value} FROM counts WHERE linked + related >= {floor} AND last_at >= '{from}' AND {is_watched}");
sqlx::query_as(AssertSqlSafe(query))
}
Watch::Stories => {
let is_watched = alert.article.map_or("true".into(), |article| format!("bool_or(article = {article})"));
sqlx::query_as(AssertSqlSafe(format!(
"WITH members AS MATERIALIZED (SELECT article, story FROM story_articles WHERE story IN (
                         SELECT story_articles.story FROM story_articles LEFT JOIN counts USING (article)
                         GROUP BY 1 HAVING sum(linked + related + counts.story) >= {floor} AND max(last_at) >= '{from}' AND {is_watched}))
                     SELECT article, value FROM members JOIN (
                         SELECT story, count(DISTINCT tweet) AS value FROM members JOIN matches USING (article) WHERE {during}
                         GROUP BY story) AS totals USING (story)")))
}
}.persistent(false).fetch_all(&mut *self.transaction).await?.into_iter().filter(|&(_, value): &(i64, i64)| value >= floor).unzip();
        let totals = sqlx::query_as("SELECT article, linked + related FROM counts WHERE article = ANY($1)")
            .bind(&articles);
        let totals = FxHashMap::<i64, i64>::from_iter(totals.fetch_all(&mut *self.transaction).await?);
        let totals =
            Vec::from_iter(articles.iter().map(|article| totals.get(article).copied().unwrap_or_default()));
        let mut query = QueryBuilder::new(
            "WITH measured AS MATERIALIZED (SELECT key, value, coalesce(story, -key) AS story, total FROM unnest(",
        );
        query.separated(", ").push_bind(articles).push_bind(values).push_bind(totals);
        query.push(") AS counted (article, value, total) JOIN articles ON key = article LEFT JOIN story_articles USING (article) WHERE true");
        if let Some(article) = alert.article {
            query.push(" AND key = ").push_bind(article);
        }
        ArticleFilter { domain: alert.domain.clone(), ..Default::default() }.push_to(&mut query);
        let (key, threshold) = (alert.key, alert.threshold);
        query.push(format!(
            "), fallen AS (
                 DELETE FROM crossings WHERE alert = {key}
                     AND NOT EXISTS (SELECT FROM measured WHERE key = subject AND value >= {floor})),
             crossed AS (
                 INSERT INTO crossings (alert, subject) SELECT {key}, key FROM measured WHERE value >= {threshold}
                 ON CONFLICT DO NOTHING RETURNING subject)
             INSERT INTO deliveries (alert, value, article)
             SELECT {key}, value, key FROM (
                 SELECT DISTINCT ON (story) value, key FROM crossed JOIN measured ON key = subject
                 WHERE {announce} AND story NOT IN (
                     SELECT story FROM crossings JOIN measured ON key = subject WHERE alert = {key} AND value >= {floor})
                 ORDER BY story, total DESC, key) AS events
             ORDER BY value DESC
             RETURNING number"
        ));
        let numbers = query.build_query_scalar().persistent(false).fetch_all(&mut *self.transaction).await?;
        queue_messages(&mut *self.transaction, key, numbers).await
    }

    /// The terms of the trends that were above the threshold within the last day.
    pub async fn recent_terms(&mut self) -> Result<Vec<Term>> {
        let query = "WITH forgotten AS (DELETE FROM crossings WHERE alert = $1 AND seen_at < now() - interval '1 day')
             SELECT subject FROM crossings WHERE alert = $1 AND seen_at >= now() - interval '1 day'";
        let terms: Vec<i64> =
            sqlx::query_scalar(query).bind(self.alert.key).fetch_all(&mut *self.transaction).await?;
        Ok(bytemuck::cast_slice(&terms).to_vec())
    }

    pub async fn cross_trend(&mut self, trend: &TrendCrossing, announce: bool) -> Result<()> {
        let query = "WITH seen AS (
                 INSERT INTO crossings (alert, subject) SELECT DISTINCT $1, unnest($2)
                 ON CONFLICT (alert, subject) DO UPDATE SET seen_at = now())
             INSERT INTO deliveries (alert, terms, value, sample) SELECT $1, $2, $3, $4 WHERE $5 RETURNING number";
        let terms: &[i64] = bytemuck::cast_slice(&trend.terms);
        let query = sqlx::query_scalar(query)
            .bind(self.alert.key)
            .bind(terms)
            .bind(trend.authors)
            .bind(&trend.sample);
        let numbers = query.bind(announce).fetch_all(&mut *self.transaction).await?;
        queue_messages(&mut *self.transaction, self.alert.key, numbers).await
    }

    /// `progress` is from before the check. Without it, the alert is still due.
    pub async fn commit(mut self, progress: Option<i64>) -> Result<StoredAlert> {
        let query = "UPDATE alerts SET checked_at = now(), progress = coalesce($2, progress) WHERE key = $1";
        sqlx::query(query).bind(self.alert.key).bind(progress).execute(&mut *self.transaction).await?;
        self.transaction.commit().await?;
        Ok(self.alert)
    }
}

/// The alert exists once the check that this returns is committed.
pub async fn add_alert(db: &Database, alert: AlertDefinition<'_>) -> Result<AlertCheck> {
    let mut transaction = db.begin().await?;
    let query = "INSERT INTO alerts (name, condition, threshold, article, domain, webhook, secret, watch)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
         RETURNING *, (SELECT id FROM articles WHERE key = $4) AS article_id";
    let query = sqlx::query_as(query).bind(alert.name).bind(alert.condition).bind(alert.threshold);
    let query = query.bind(alert.article.map(|key| key.0)).bind(alert.domain);
    let alert =
        query.bind(alert.webhook).bind(alert.secret).bind(alert.watch).fetch_one(&mut *transaction).await?;
    Ok(AlertCheck { alert, transaction })
}
