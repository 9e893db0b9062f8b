//! The uploaded follower graph.

use super::{Result, Store};
use crate::audience::Follows;
use crate::corpus::AuthorKey;

impl Store {
    /// Each pair is a follower and whom they follow. Returns how many were new.
    pub async fn save_follows(&self, pairs: &[(AuthorKey, AuthorKey)]) -> Result<u64> {
        let (followers, followed): (Vec<_>, Vec<_>) =
            pairs.iter().map(|(a, b)| (a.0 as i64, b.0 as i64)).unzip();
        let mut transaction = self.revise_trends().await?;
        let query =
            "INSERT INTO follows SELECT * FROM unnest($1::bigint[], $2::bigint[]) ON CONFLICT DO NOTHING";
        let inserted = sqlx::query(query).bind(followers).bind(followed).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(inserted.rows_affected())
    }

    pub async fn delete_follows(&self) -> Result<()> {
        let mut transaction = self.revise_trends().await?;
        sqlx::query("DELETE FROM follows").execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Those from one of `authors` to another. With no graph, `authors` is not even read.
    pub async fn follows_among(&self, authors: impl IntoIterator<Item = AuthorKey>) -> Result<Follows> {
        if !sqlx::query_scalar::<_, bool>("SELECT EXISTS (SELECT FROM follows)").fetch_one(&self.pool).await?
        {
            return Ok(Follows::default());
        }
        let authors: Vec<i64> = authors.into_iter().map(|author| author.0 as i64).collect();
        // Adding nothing keeps the index from being probed for every pair of authors.
        let query = "SELECT follower, array_agg(followed) FROM follows
             WHERE follower = ANY($1) AND followed + 0 = ANY($1) AND follower <> followed GROUP BY follower";
        let rows: Vec<(i64, Vec<i64>)> = sqlx::query_as(query).bind(authors).fetch_all(&self.pool).await?;
        let key = |number: i64| AuthorKey(number as u64);
        Ok(rows
            .into_iter()
            .map(|(follower, followed)| (key(follower), followed.into_iter().map(key).collect()))
            .collect())
    }
}
