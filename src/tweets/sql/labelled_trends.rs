//! Taking deleted tweets and authors out of labelled trends and follows. Their text must go at once, so this cannot wait
//! for those features to read the log.

use newsecho_core::corpus::AuthorKey;
use sqlx::{PgConnection, Result};

use super::reads::stored_among;
use crate::follows::sql::revise_trends;
use crate::runtime::Database;

/// Takes these tweets and authors out of labelled trends, their earlier versions, and follows.
/// Call it before the tweets leave `tweets`. Returns how many were stored nowhere else.
pub async fn remove_from_trends(db: &Database, ids: &[&str], authors: &[AuthorKey]) -> Result<u64> {
    let mut transaction = revise_trends(db).await?;
    let mut changed = !authors.is_empty() && remove_authors(&mut transaction, authors).await?;
    let query = "WITH gone AS (DELETE FROM labelled_tweets WHERE id = ANY($1) RETURNING id),
             earlier AS (
                 UPDATE upload_records SET before = jsonb_set(before::jsonb, '{tweets}', jsonb_path_query_array(
                     before::jsonb, '$.tweets[*] ? (!(@.id == $ids[*]))', jsonb_build_object('ids', $1::text[])))::text
                 WHERE kind = 'labelled_trends' AND before IS NOT NULL
                     AND jsonb_path_exists(before::jsonb, '$.tweets[*] ? (@.id == $ids[*])', jsonb_build_object('ids', $1::text[]))
                 RETURNING 1)
         SELECT count(*) > 0 OR EXISTS (SELECT FROM earlier),
             coalesce(array_agg(DISTINCT id), '{}') FROM gone";
    let (any, gone): (bool, Vec<String>) =
        sqlx::query_as(query).bind(ids).fetch_one(&mut *transaction).await?;
    let only_here = gone.len()
        - stored_among(&mut transaction, &Vec::from_iter(gone.iter().map(String::as_str))).await?.len();
    changed |= any;
    if changed {
        transaction.commit().await?;
    }
    Ok(only_here as u64)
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
    sqlx::query_scalar(query).bind(keys).bind(names).fetch_one(connection).await
}
