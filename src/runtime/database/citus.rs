//! Spreading the tables over a Citus cluster.

use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, PgConnection};

use super::connect::{BEGIN_MIGRATING, ConnectError, connect_once, is_cluster, migrate};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// A copy on every node, so that each can join it with its own rows.
    Everywhere,
    /// By a hash of the column. Tables that name the same first table have the rows of one value on one node.
    By { column: &'static str, with: &'static str },
}

/// The rest stay on the coordinator. Copied to every node, the articles would make each change to one a commit on all.
pub const PLACEMENTS: [(&str, Placement); 6] = {
    use Placement::{By, Everywhere};
    [
        ("interactions", Everywhere),
        ("tweets", By { column: "id", with: "none" }),
        ("deleted_tweets", By { column: "id", with: "tweets" }),
        ("matches", By { column: "article", with: "none" }),
        ("counts", By { column: "article", with: "matches" }),
        ("fits", By { column: "article", with: "matches" }),
    ]
};

/// Each in a transaction of its own. The recovery passes over a node that is down, so the first statement is there to fail.
pub(super) const FINISH_COMMITS: [&str; 2] =
    ["SELECT FROM tweets WHERE id < ''", "SELECT recover_prepared_transactions()"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "the database has no Citus: run CREATE EXTENSION citus in it, on the coordinator and on each worker"
    )]
    NoExtension,
    #[error("the cluster has no worker: add each with citus_add_node")]
    NoWorkers,
    #[error("the coordinator does not know its own address: give it with citus_set_coordinator_host")]
    NoCoordinator,
    #[error("a server is using the database, and nothing was changed: stop it first")]
    InUse,
    #[error(transparent)]
    Connect(#[from] ConnectError),
    #[error("{0}; the tables that were not reported are as they were")]
    Database(#[from] sqlx::Error),
}

/// Places each table that is not placed yet, in a transaction of its own, and tells `report` of it.
/// Returns each worker's address, with how many shards and bytes it holds.
pub async fn distribute(
    database: &PgConnectOptions,
    shards: u32,
    mut report: impl FnMut(&str, Placement),
) -> Result<Vec<(String, i64, i64)>, Error> {
    let mut connection = connect_once(database).await?;
    check_cluster(&mut connection).await?;
    migrate(&mut connection).await?;
    for (table, placement) in PLACEMENTS {
        let mut transaction = connection.begin_with(BEGIN_MIGRATING).await?;
        let query = "SELECT EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = $1::regclass AND (partmethod = 'h' OR repmodel = 't')),
             EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database()
                 AND starts_with(application_name, 'newsecho ') AND application_name <> current_setting('application_name'))";
        match sqlx::query_as(query).bind(table).fetch_one(&mut *transaction).await? {
            (true, _) => continue,
            (false, true) => return Err(Error::InUse),
            (false, false) => place(&mut transaction, table, placement, shards).await?,
        }
        transaction.commit().await?;
        report(table, placement);
    }
    let query =
        "SELECT nodename || ':' || nodeport, count(*), coalesce(sum(shard_size), 0)::bigint FROM citus_shards
         WHERE citus_table_type = 'distributed' GROUP BY 1 ORDER BY 1";
    Ok(sqlx::query_as(query).fetch_all(&mut connection).await?)
}

async fn check_cluster(connection: &mut PgConnection) -> Result<(), Error> {
    if !is_cluster(connection).await? {
        return Err(Error::NoExtension);
    }
    let query = "SELECT count(*) FILTER (WHERE groupid = 0), count(*) FILTER (WHERE groupid <> 0 AND isactive) FROM pg_dist_node";
    match sqlx::query_as::<_, (i64, i64)>(query).fetch_one(connection).await? {
        (_, 0) => Err(Error::NoWorkers),
        (0, _) => Err(Error::NoCoordinator),
        _ => Ok(()),
    }
}

async fn place(
    connection: &mut PgConnection,
    table: &str,
    placement: Placement,
    shards: u32,
) -> sqlx::Result<()> {
    let Placement::By { column, with } = placement else {
        return sqlx::query("SELECT create_reference_table($1::regclass)")
            .bind(table)
            .execute(connection)
            .await
            .map(drop);
    };
    let query = "SELECT set_config('citus.shard_count', $4, true), create_distributed_table($1::regclass, $2, colocate_with => $3)";
    sqlx::query(query)
        .bind(table)
        .bind(column)
        .bind(with)
        .bind(shards.to_string())
        .execute(&mut *connection)
        .await?;
    // Citus leaves the rows that it has copied where they were, out of sight and out of a deletion's reach.
    let query = "SELECT truncate_local_data_after_distributing_table($1::regclass)";
    sqlx::query(query).bind(table).execute(connection).await.map(drop)
}

/// A statement that changes nothing, to run before a COPY into a table that may be distributed.
///
/// Citus 13 commits a COPY in one phase if the transaction has only read those shards before, so a worker that dies at the commit
/// loses its rows while the client is told of success. After this it takes the shards for written, and commits in two phases.
pub(super) fn marking_as_written(table: &str) -> Option<String> {
    match PLACEMENTS.iter().find(|(name, _)| *name == table)?.1 {
        Placement::By { column: "id", .. } => Some(format!("DELETE FROM {table} WHERE id < ''")),
        Placement::By { column, .. } => Some(format!("DELETE FROM {table} WHERE {column} < 0")),
        Placement::Everywhere => None,
    }
}
