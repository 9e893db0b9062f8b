//! A reply that comes before the request's body was read ends its connection. hyper does not say so, and the client
//! would send its next request into the void.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, ready};

use axum::http::HeaderValue;
use axum::http::header::CONNECTION;
use axum::response::Response;
use hyper::body::{Body, Frame, SizeHint};

use crate::runtime::Result;

#[derive(Clone, Default)]
pub struct Unread(Arc<AtomicBool>);

pub struct Watched<B>(B, Unread);

impl Unread {
    pub fn watch<B: Body>(&self, body: B) -> Watched<B> {
        self.0.store(!body.is_end_stream(), Relaxed);
        Watched(body, self.clone())
    }

    pub fn announce(&self, mut response: Response) -> Response {
        if self.0.load(Relaxed) {
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }
}

impl<B: Body + Unpin> Body for Watched<B> {
    type Data = B::Data;
    type Error = B::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<B::Data>, B::Error>>> {
        let Self(body, Unread(is_unread)) = &mut *self;
        let frame = ready!(Pin::new(&mut *body).poll_frame(context));
        is_unread.store(frame.is_some() && !body.is_end_stream(), Relaxed);
        Poll::Ready(frame)
    }

    fn is_end_stream(&self) -> bool {
        self.0.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.0.size_hint()
    }
}
