//! The times for which a source's posts could not be had.

use newsecho_core::records::{Period, Time};
use serde::{Deserialize, Serialize};
use sqlx::{PgConnection, Result};
use utoipa::ToSchema;

use crate::runtime::{Database, from_row};

/// Bounds a reply.
const MOST_GAPS: i64 = 100;

/// Posts of this platform and time are missing.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Gap {
    pub platform: String,
    #[schema(value_type = String, format = DateTime)]
    pub from: Time,
    #[schema(value_type = String, format = DateTime)]
    pub to: Time,
}

from_row!(Gap { platform, from, to });

pub async fn add_gap(connection: &mut PgConnection, source: i64, gap: &Gap) -> Result<()> {
    let query = sqlx::query("INSERT INTO gaps VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING");
    query.bind(source).bind(&gap.platform).bind(gap.from).bind(gap.to).execute(connection).await.map(drop)
}

/// The latest first.
pub async fn gaps_during(db: &Database, period: Period) -> Result<Vec<Gap>> {
    let query = r#"SELECT platform, since AS "from", until AS "to" FROM gaps
        WHERE until > coalesce($1, '-infinity') AND since < coalesce($2, 'infinity') ORDER BY since DESC LIMIT $3"#;
    sqlx::query_as(query).bind(period.from).bind(period.to).bind(MOST_GAPS).fetch_all(db).await
}
