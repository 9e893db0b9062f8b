//! The outlets of the registered articles.

use serde::Serialize;
use sqlx::FromRow;
use utoipa::ToSchema;

use super::{Result, Store};

#[derive(Serialize, ToSchema, FromRow)]
pub struct OutletCount {
    #[schema(example = "news.example")]
    pub domain: String,
    pub articles: i64,
}

impl Store {
    pub async fn outlets(&self) -> Result<Vec<OutletCount>> {
        let query = "SELECT domain, count(*) AS articles FROM articles GROUP BY domain ORDER BY 2 DESC, 1";
        Ok(sqlx::query_as(query).fetch_all(&self.pool).await?)
    }
}
