//! What the server that holds a source writes. Each write names its turn, so that one which has lost the source changes nothing.

use newsecho_core::records::Time;
use serde_json::Value;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, FromRow, PgConnection, Postgres, Result, Row};

use super::sources::{RECENT_POSTS, Settings, THIS_MONTH};
use crate::runtime::Database;

#[derive(Clone, Copy)]
pub struct Turn {
    pub source: i64,
    number: i64,
    revision: i64,
}

pub enum Standing {
    Held,
    /// A user has changed or deleted it.
    Changed,
    TakenOver,
}

/// `None` for a source that is paused or gone.
pub async fn take_turn(db: &Database, source: i64) -> Result<Option<(Turn, Settings)>> {
    let query = sqlx::query(
        "UPDATE sources SET turn = turn + 1, held_at = now() WHERE id = $1 AND enabled RETURNING *",
    );
    let read = |row: PgRow| {
        Ok((
            Turn { source, number: row.try_get("turn")?, revision: row.try_get("revision")? },
            Settings::from_row(&row)?,
        ))
    };
    query.bind(source).try_map(read).fetch_optional(db).await
}

impl Turn {
    /// Its own arguments are numbered from 4.
    fn update(self, changes: &str, condition: &str) -> Query<'static, Postgres, PgArguments> {
        let query =
            format!("UPDATE sources SET {changes} WHERE (id, turn, revision) = ($1, $2, $3) AND {condition}");
        sqlx::query(AssertSqlSafe(query)).bind(self.source).bind(self.number).bind(self.revision)
    }

    /// Also shows that its server is alive.
    pub async fn standing(self, db: &Database) -> Result<Standing> {
        if self.update("held_at = now()", "true").execute(db).await?.rows_affected() > 0 {
            return Ok(Standing::Held);
        }
        let turn = sqlx::query_scalar("SELECT turn FROM sources WHERE id = $1")
            .bind(self.source)
            .fetch_optional(db)
            .await?;
        Ok(if turn.is_some_and(|turn: i64| turn != self.number) {
            Standing::TakenOver
        } else {
            Standing::Changed
        })
    }

    pub async fn cursor(self, db: &Database, name: &str) -> Result<Value> {
        let query =
            sqlx::query_scalar("SELECT coalesce((SELECT cursors -> $2 FROM sources WHERE id = $1), 'null')");
        query.bind(self.source).bind(name).fetch_one(db).await
    }

    /// `cursors` is an object with those that have moved. False if the turn is over.
    pub async fn advance(
        self,
        connection: &mut PgConnection,
        cursors: &Value,
        through: Option<Time>,
        [posts, skipped]: [i64; 2],
    ) -> Result<bool> {
        let changes = format!(
            "cursors = cursors || $4, read_through = coalesce($5, read_through), is_failing = is_failing AND $5 IS NULL,
             posts = posts + $6, skipped = skipped + $7, recent_posts = round(({RECENT_POSTS})::numeric, 3) + $6, saved_at = now()"
        );
        let query = self.update(&changes, "true").bind(cursors).bind(through).bind(posts).bind(skipped);
        Ok(query.execute(connection).await?.rows_affected() > 0)
    }

    /// `is_failing` is false for a part without which posts still arrive.
    pub async fn note_error(self, db: &Database, error: &str, is_failing: bool) -> Result<()> {
        let query =
            self.update("last_error = $4, last_error_at = now(), is_failing = is_failing OR $5", "true");
        query.bind(error.replace('\0', "")).bind(is_failing).execute(db).await.map(drop)
    }

    /// Counts posts against this month's budget before they are asked for. False if more than `allowed` would then be used.
    pub async fn reserve(self, db: &Database, posts: i64, allowed: i64) -> Result<bool> {
        let used = format!("CASE WHEN budget_month = {THIS_MONTH} THEN budget_used ELSE 0 END");
        let query = self.update(
            &format!("budget_used = {used} + $4, budget_month = {THIS_MONTH}"),
            &format!("{used} + $4 <= $5"),
        );
        Ok(query.bind(posts).bind(allowed).execute(db).await?.rows_affected() > 0)
    }

    /// Gives back what was reserved and not delivered.
    pub async fn refund(self, db: &Database, posts: i64) -> Result<()> {
        let query = sqlx::query("UPDATE sources SET budget_used = budget_used - $2 WHERE id = $1");
        query.bind(self.source).bind(posts).execute(db).await.map(drop)
    }
}
