//! The server's connections, to Postgres itself or to a pooler such as PgBouncer.
//!
//! A pooler in transaction mode lends a session for one transaction, and sqlx prepares a statement and runs it in two
//! exchanges. So behind a pooler each statement has a transaction around it, and none stays prepared.

use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use sqlx::postgres::{
    PgConnectOptions, PgListener, PgPoolOptions, PgQueryResult, PgRow, PgStatement, PgTypeInfo,
};
use sqlx::{AssertSqlSafe, Either, Execute, Executor, PgPool, PgTransaction, Postgres, SqlStr};

use super::citus::FINISH_COMMITS;

/// With the heartbeat's connection, four servers fit in Postgres's default of 100.
const MAX_CONNECTIONS: u32 = 23;

/// How long a request waits for a database that is gone before it is told so.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(2);

/// Compiling queries costs more than ours take. Our filters are optional, so a plan must see their values.
/// The keepalives free the shards of a server whose machine has vanished.
/// Citus would open more connections to a node than our short queries repay, and let only one upload write at a time.
const SESSION_SETTINGS: &str =
    "SET jit = off; SET plan_cache_mode = force_custom_plan; SET client_min_messages = warning;
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SET citus.max_adaptive_executor_pool_size = 1; SET citus.enable_deadlock_prevention = off";

/// A pooler's sessions serve other programs too, and must be left as they were.
const TRANSACTION_SETTINGS: &str = "SET LOCAL jit = off;
    SET LOCAL citus.max_adaptive_executor_pool_size = 1; SET LOCAL citus.enable_deadlock_prevention = off";

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct Database {
    connections: PgPool,
    pub is_behind_pooler: bool,
    pub is_cluster: bool,
}

impl Database {
    pub fn new(options: PgConnectOptions, is_behind_pooler: bool, is_cluster: bool) -> Self {
        let pool = PgPoolOptions::new().max_connections(MAX_CONNECTIONS).acquire_timeout(ACQUIRE_TIMEOUT);
        let connections = if is_behind_pooler {
            pool.connect_lazy_with(options.statement_cache_capacity(0))
        } else {
            pool.after_connect(|connection, _| {
                async move { connection.execute(SESSION_SETTINGS).await.map(drop) }.boxed()
            })
            .connect_lazy_with(options)
        };
        Self { connections, is_behind_pooler, is_cluster }
    }

    /// It holds one of the connections. A pooler lends none for long enough to listen on.
    pub async fn listener(&self) -> sqlx::Result<Option<PgListener>> {
        if self.is_behind_pooler {
            Ok(None)
        } else {
            PgListener::connect_with(&self.connections).await.map(Some)
        }
    }

    /// A node of a cluster that failed in the middle of a commit hides its part until it is told to finish, which Citus does only
    /// once a minute. Call this before a read from which something is concluded for good.
    pub async fn finish_commits(&self) -> sqlx::Result<()> {
        if self.is_cluster {
            for statement in FINISH_COMMITS {
                self.execute(statement).await?;
            }
        }
        Ok(())
    }

    /// On a cluster the coordinator shows a pass's commit a moment before the other nodes do. This waits that moment out.
    pub async fn await_results(&self) -> sqlx::Result<()> {
        if self.is_cluster {
            self.execute("SELECT pg_advisory_xact_lock('shards'::regclass::bigint)").await?;
        }
        Ok(())
    }

    pub async fn begin(&self) -> sqlx::Result<PgTransaction<'static>> {
        self.begin_with("BEGIN").await
    }

    pub async fn begin_with(&self, statements: &'static str) -> sqlx::Result<PgTransaction<'static>> {
        if self.is_behind_pooler {
            self.connections.begin_with(AssertSqlSafe(format!("{statements}; {TRANSACTION_SETTINGS}"))).await
        } else {
            self.connections.begin_with(statements).await
        }
    }
}

impl<'p> Executor<'p> for &'p Database {
    type Database = Postgres;

    fn fetch_many<'e, 'q: 'e, Query: 'q + Execute<'q, Postgres>>(
        self,
        query: Query,
    ) -> BoxStream<'e, sqlx::Result<Either<PgQueryResult, PgRow>>>
    where
        'p: 'e,
    {
        if !self.is_behind_pooler {
            return self.connections.fetch_many(query);
        }
        // The commit comes first, as a caller may stop reading at any row.
        let committed = async move {
            let mut transaction = self.begin().await?;
            let results: Vec<_> = (&mut *transaction).fetch_many(query).try_collect().await?;
            transaction.commit().await.map(|()| futures_util::stream::iter(results).map(Ok))
        };
        futures_util::stream::once(committed).try_flatten().boxed()
    }

    fn fetch_optional<'e, 'q: 'e, Query: 'q + Execute<'q, Postgres>>(
        self,
        query: Query,
    ) -> BoxFuture<'e, sqlx::Result<Option<PgRow>>>
    where
        'p: 'e,
    {
        if !self.is_behind_pooler {
            return self.connections.fetch_optional(query);
        }
        async move { self.fetch(query).try_next().await }.boxed()
    }

    fn prepare_with<'e>(
        self,
        sql: SqlStr,
        parameters: &'e [PgTypeInfo],
    ) -> BoxFuture<'e, sqlx::Result<PgStatement>>
    where
        'p: 'e,
    {
        self.connections.prepare_with(sql, parameters)
    }
}
