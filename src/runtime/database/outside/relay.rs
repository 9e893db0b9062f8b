//! Passing bytes between sqlx and the database.

use std::sync::Arc;

use arc_swap::ArcSwap;
use axum::serve::Listener;
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional_with_sizes};
use tokio::net::{UnixListener, UnixStream};
use tokio_util::sync::CancellationToken;

use super::target::Target;

const BUFFER_BYTES: usize = 64 << 10;

pub(super) struct Relay {
    target: Target,
    /// Cancelling it closes the connections that were opened under it.
    open: ArcSwap<CancellationToken>,
}

impl Relay {
    pub fn to(target: Target) -> Arc<Self> {
        Arc::new(Self { target, open: ArcSwap::default() })
    }

    pub async fn run(self: Arc<Self>, mut listener: UnixListener) {
        loop {
            let (client, _) = Listener::accept(&mut listener).await;
            tokio::spawn(self.open.load().child_token().run_until_cancelled_owned(self.clone().pass(client)));
        }
    }

    /// Every query in flight fails at once. New connections can be made.
    pub fn close_all(&self) {
        self.open.swap(Arc::default()).cancel();
    }

    async fn pass(self: Arc<Self>, mut client: UnixStream) -> std::io::Result<()> {
        match self.target.dial().await {
            Ok(mut database) => {
                copy_bidirectional_with_sizes(&mut client, &mut database, BUFFER_BYTES, BUFFER_BYTES).await?;
            }
            Err(error) => {
                client.write_all(&refusal(&format!("{error:#}"))).await?;
                // The client must be able to send its greeting, or it would report a broken pipe.
                client.read_to_end(&mut Vec::new()).await?;
            }
        }
        Ok(())
    }
}

/// The protocol's ErrorResponse with the code of a failed connection, so that sqlx reports the cause.
fn refusal(cause: &str) -> Vec<u8> {
    let fields = format!("SFATAL\0C08001\0M{cause}\0\0");
    [&b"E"[..], &(fields.len() as u32 + 4).to_be_bytes(), fields.as_bytes()].concat()
}
