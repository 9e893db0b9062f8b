//! Which of an article's matches a request is about.

use newsecho_core::records::Period;
use sqlx::postgres::PgArguments;
use sqlx::{Arguments, Result};

use crate::counting::sql::range_of;
use crate::http::PostParams;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Selection {
    pub period: Period,
    pub posts: PostParams,
}

impl Selection {
    /// On a row of `matches`, in a query that starts with `arguments`.
    pub fn condition(&self) -> String {
        let (from, to) = range_of(self.period);
        format!("at >= '{from}' AND at < {to}{}", self.of_posts())
    }

    /// The part of it that is not about time. What is not asked for is left out, so that the index alone can answer.
    pub fn of_posts(&self) -> String {
        let platform = self.posts.platform.as_ref().map(|_| " AND coalesce(platform, 'unknown') = $1");
        platform.into_iter().chain(self.posts.language.as_ref().map(|_| " AND language = $2")).collect()
    }

    pub fn arguments(&self) -> Result<PgArguments> {
        let mut arguments = PgArguments::default();
        for name in [&self.posts.platform, &self.posts.language] {
            arguments.add(name).map_err(sqlx::Error::Encode)?;
        }
        Ok(arguments)
    }
}
