//! Serving connections: only so many, and none to a client that is too slow.
//!
//! hyper runs each connection. `axum::serve` would accept them, but has no timeout for headers, no limit, and no
//! way to keep a socket open until a refusal has been read.

pub mod connection_limit;
pub mod slow_clients;
pub mod unread;

use std::io::Write;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::serve::Listener;
use futures_util::{FutureExt, TryFutureExt};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{copy, sink};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower::ServiceExt;

use self::connection_limit::ConnectionLimit;
use self::slow_clients::MinimumRate;
use self::unread::Unread;
use super::access::peer::Peer;
use super::access::proxies::Proxies;
use crate::http::problem;

/// Of the request line and the headers together. It is also the most that a connection buffers.
const MAX_HEAD_BYTES: usize = 64 << 10;

/// Closing a socket with unread input resets it, and the client that is still sending would lose the refusal.
const LINGER: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Server {
    pub router: Router,
    /// How long a client may keep the server waiting.
    pub client_timeout: Duration,
    pub stop: CancellationToken,
}

impl Server {
    /// Returns after `stop`, once the requests in flight are answered.
    pub async fn run(self, mut listener: TcpListener, max_connections: usize, proxies: Proxies) {
        let (mut limit, connections) = (ConnectionLimit::new(max_connections, proxies), TaskTracker::new());
        while let Some((stream, peer)) = self.stop.run_until_cancelled(Listener::accept(&mut listener)).await
        {
            match limit.admit(peer.ip()) {
                Ok(permits) => drop(
                    connections.spawn(self.clone().serve_connection(stream, peer).map(|()| drop(permits))),
                ),
                // A new socket's buffer has room for the reply, so this does not wait.
                Err(error) => {
                    drop(stream.into_std().and_then(|mut stream| stream.write(&problem::raw(error))))
                }
            }
        }
        drop(listener);
        connections.close();
        connections.wait().await;
    }

    async fn serve_connection(self, mut stream: TcpStream, peer: SocketAddr) {
        let _ = stream.set_nodelay(true);
        let Ok(peer) = stream.local_addr().map(|server| Arc::new(Peer::new(peer, server))) else { return };

        let answer = hyper::service::service_fn(|mut request: Request<Incoming>| {
            request.extensions_mut().insert(peer.clone());
            let unread = Unread::default();
            let request = request.map(|body| unread.watch(MinimumRate::new(body, self.client_timeout)));
            self.router.clone().oneshot(request).map_ok(move |response| unread.announce(response))
        });
        let ended = {
            let mut connection = pin!(
                http1::Builder::new()
                    .timer(TokioTimer::new())
                    .header_read_timeout(self.client_timeout)
                    .max_buf_size(MAX_HEAD_BYTES)
                    .serve_connection(
                        TokioIo::new(MinimumRate::new(&mut stream, self.client_timeout)),
                        answer
                    )
            );
            // A token of its own, as all that wait on one token take its lock whenever they are polled.
            match self.stop.child_token().run_until_cancelled(&mut connection).await {
                Some(ended) => ended,
                None => {
                    connection.as_mut().graceful_shutdown();
                    connection.await
                }
            }
        };
        if ended.err().is_none_or(|error| error.is_parse()) {
            self.stop.run_until_cancelled(timeout(LINGER, copy(&mut stream, &mut sink()))).await;
        }
    }
}
