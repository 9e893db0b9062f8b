//! Giving up on a client that sends its body, or reads its reply, too slowly.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::BoxError;
use bytes::Bytes;
use hyper::body::{Body, Frame, Incoming, SizeHint};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::{Instant, Sleep, sleep};

use crate::runtime::Result;

const MIN_BYTES_A_SECOND: u32 = 500;

#[derive(Debug, thiserror::Error)]
#[error(
    "the client fell {} behind the limit of {MIN_BYTES_A_SECOND} bytes a second: send the body once it is ready",
    humantime::format_duration(*.0)
)]
pub struct TooSlow(Duration);

/// A body or a socket. Waiting for it uses up its timeout, and each byte earns some back.
/// Time that the server itself takes is not counted.
pub struct MinimumRate<T> {
    inner: T,
    full: Duration,
    left: Duration,
    waiting: Option<Pin<Box<Sleep>>>,
}

impl<T> MinimumRate<T> {
    pub fn new(inner: T, timeout: Duration) -> Self {
        Self { inner, full: timeout, left: timeout, waiting: None }
    }

    fn watch<Step>(
        &mut self,
        context: &mut Context,
        step: Poll<Step>,
        bytes: impl FnOnce(&Step) -> usize,
    ) -> Poll<Result<Step, TooSlow>> {
        let Poll::Ready(step) = step else {
            ready!(self.waiting.get_or_insert_with(|| Box::pin(sleep(self.left))).as_mut().poll(context));
            return Poll::Ready(Err(TooSlow(self.full)));
        };
        if let Some(waiting) = self.waiting.take() {
            self.left = waiting.deadline().saturating_duration_since(Instant::now());
        }
        let earned = Duration::from_secs(bytes(&step) as u64) / MIN_BYTES_A_SECOND;
        self.left = self.full.min(self.left + earned);
        Poll::Ready(Ok(step))
    }
}

impl Body for MinimumRate<Incoming> {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let step = Pin::new(&mut self.inner).poll_frame(context);
        let frame = ready!(self.watch(context, step, |frame| match frame {
            Some(Ok(frame)) => frame.data_ref().map_or(0, Bytes::len),
            _ => 0,
        }))?;
        Poll::Ready(frame.map(|frame| Ok(frame?)))
    }

    fn is_end_stream(&self) -> bool {
        self.inner.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.inner.size_hint()
    }
}

impl<T: AsyncWrite + Unpin> AsyncWrite for MinimumRate<T> {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let step = Pin::new(&mut self.inner).poll_write_vectored(context, slices);
        let watched = self.watch(context, step, |written| *written.as_ref().unwrap_or(&0));
        watched.map(|written| written.map_err(io::Error::other)?)
    }

    fn is_write_vectored(&self) -> bool {
        self.inner.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_shutdown(context)
    }
}

/// Not watched: hyper also reads while a request is being answered, to notice a client that hangs up.
impl<T: AsyncRead + Unpin> AsyncRead for MinimumRate<T> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_read(context, buffer)
    }
}
