//! `newsecho serve`.

use std::io::ErrorKind;
use std::time::Duration;

use anyhow::{Result, anyhow};
use newsecho_core::text;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use super::access::AccessOptions;
use super::app::App;
use super::database::{DatabaseOptions, OpenPostgres};
use super::encoder::EncoderOptions;
use super::fetching::FetchOptions;
use super::following::FollowOptions;
use super::logging::{self, LogFormat};
use crate::http::server::Server;
use crate::runtime::admission::disk::DiskReserve;
use crate::runtime::{Database, Runtime};

/// How long the requests in flight may take after a signal to stop.
const GRACE: Duration = Duration::from_secs(25);

#[derive(clap::Args)]
pub(super) struct Options {
    /// The address to answer on
    #[arg(long, env = "NEWSECHO_LISTEN", value_name = "HOST:PORT", default_value = "127.0.0.1:8080")]
    listen: String,

    #[command(flatten)]
    database: DatabaseOptions,

    /// Refuse uploads when the private Postgres's disk has less than this left
    #[arg(long, env = "NEWSECHO_MIN_FREE_MIB", value_name = "N", default_value = "128")]
    min_free_mib: u32,

    #[command(flatten)]
    encoder: EncoderOptions,

    /// Load a week of invented articles and tweets, in English and Turkish, and go on posting
    #[arg(long, env = "NEWSECHO_DEMO", value_parser = clap::builder::BoolishValueParser::new())]
    demo: bool,

    #[command(flatten)]
    following: FollowOptions,

    #[command(flatten)]
    fetching: FetchOptions,

    /// What this process does, when several share a database
    #[arg(long, env = "NEWSECHO_ROLE", value_enum, default_value = "all")]
    role: Role,

    /// Remove tweets' text and authors once they are this old, such as 90days. They go on counting
    #[arg(long, env = "NEWSECHO_EXPIRE_AFTER", value_name = "AGE", value_parser = humantime::parse_duration)]
    expire_after: Option<Duration>,

    /// How the log is written
    #[arg(long, env = "NEWSECHO_LOG_FORMAT", value_enum, default_value = "text")]
    log_format: LogFormat,

    #[command(flatten)]
    access: AccessOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Role {
    /// Answer requests and do the background work
    All,
    /// Only answer requests
    Api,
    /// Only do the background work, and answer for its own state
    Worker,
}

pub(super) async fn run(options: Options) -> Result<()> {
    logging::start(options.log_format);
    let stop = stop_on_signal()?;
    let listener = TcpListener::bind(&options.listen).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => {
            anyhow!("{} is in use: stop what holds it, or choose another port with --listen", options.listen)
        }
        _ => anyhow!(
            "cannot listen on {} ({error}): give --listen an address such as 127.0.0.1:8080",
            options.listen
        ),
    })?;
    tokio::task::spawn_blocking(text::load_lists);
    let database = options.database.open().await?;
    let served = serve(&options, listener, &database, stop).await;
    database.close().await;
    served
}

async fn serve(
    options: &Options,
    listener: TcpListener,
    database: &OpenPostgres,
    stop: CancellationToken,
) -> Result<()> {
    let db = Database::connect(database.options.clone()).await?;
    let data_dir = options.database.data_dir.clone();
    let reserve = DiskReserve { folder: data_dir.clone(), mebibytes: options.min_free_mib };
    let runtime =
        Runtime::start(db, options.fetching.fetcher()?, database.is_private().then_some(reserve)).await?;
    // Also when the start fails, the background work ends before the database does.
    let _stops_tasks = runtime.tasks.stopping.clone().drop_guard();
    let app = App::new(runtime, data_dir, options.fetching.shorteners()?, options.encoder.sources());
    let access = options.access.start(&app.runtime, listener.local_addr()?.ip(), &options.database).await?;
    let max_connections = options.access.max_connections()?;
    app.join_servers(options.role != Role::Api).await?;
    if options.role != Role::Api {
        app.start_work(
            options.fetching.resolve_links,
            options.expire_after,
            options.following.keep_collected,
        );
    }
    app.monitor.log_readiness();
    if options.demo {
        super::demo::load(&app).await?;
    }
    options.following.add_to(&app).await?;
    let router = app.router(options.role == Role::Worker, access);
    tracing::info!(data_dir = %options.database.data_dir.display(), "listening on http://{}", listener.local_addr()?);
    let server = Server { router, client_timeout: options.access.client_timeout, stop: stop.clone() };
    let serving = server.run(listener, max_connections, options.access.proxies());
    let grace_ends = async {
        stop.cancelled().await;
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        () = serving => {}
        () = grace_ends => tracing::warn!("stopping with requests still in flight"),
    }
    app.runtime.tasks.stop().await;
    Ok(app.tweets.index.save().await?)
}

fn stop_on_signal() -> Result<CancellationToken> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let stop = CancellationToken::new();
    let trigger = stop.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        tracing::info!("stopping");
        trigger.cancel();
    });
    Ok(stop)
}
