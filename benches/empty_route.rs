//! A server whose `/score` does nothing, behind the real middleware: what `latency.py` compares scoring with.

use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::routing::get;
use newsecho::http::access::Access;
use newsecho::http::access::proxies::Proxies;
use newsecho::http::middleware::with_middleware;
use newsecho::http::server::Server;
use tokio::net::TcpListener;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main]
async fn main() -> Result<()> {
    let address = std::env::args().nth(1).context("give the address to listen on")?;
    tracing_subscriber::fmt().with_env_filter("warn").init();
    let router = with_middleware(Router::new().route("/score", get(async || ())), Access::default());
    let server = Server { router, client_timeout: Duration::from_secs(60), stop: Default::default() };
    server.run(TcpListener::bind(address).await?, 1024, Proxies::default()).await;
    Ok(())
}
