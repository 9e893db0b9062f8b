//! A mock of a platform's WebSocket, on loopback. A test takes each connection, and says what is sent on it.

use std::collections::HashMap;
use std::net::TcpStream;
use std::time::Duration;

use axum::http::{Request, Response};
use tokio::net::TcpListener;
use tungstenite::handshake::server::{Callback, ErrorResponse};
use tungstenite::{Message, WebSocket};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Stream(TcpListener);

/// A connected server. Dropping it cuts the connection with no goodbye.
pub struct Listener {
    pub request: Request<()>,
    socket: Option<WebSocket<TcpStream>>,
}

struct Handshake<'a> {
    request: &'a mut Request<()>,
    status: u16,
}

impl Callback for Handshake<'_> {
    fn on_request(
        self,
        request: &Request<()>,
        response: Response<()>,
    ) -> Result<Response<()>, ErrorResponse> {
        *self.request = request.clone();
        if self.status == 101 {
            Ok(response)
        } else {
            Err(Response::builder().status(self.status).body(None).unwrap())
        }
    }
}

impl Stream {
    pub async fn start() -> Self {
        Self(TcpListener::bind("127.0.0.1:0").await.unwrap())
    }

    pub fn url(&self, path: &str) -> String {
        format!("ws://{}{path}", self.0.local_addr().unwrap())
    }

    pub async fn accept(&self) -> Listener {
        self.answer(101).await
    }

    pub async fn answer(&self, status: u16) -> Listener {
        let connection = tokio::time::timeout(PATIENCE, self.0.accept()).await.expect("nobody connected");
        let (connection, mut request) = (connection.unwrap().0.into_std().unwrap(), Request::default());
        connection.set_nonblocking(false).unwrap();
        connection.set_read_timeout(Some(PATIENCE)).unwrap();
        let socket = tungstenite::accept_hdr(connection, Handshake { request: &mut request, status }).ok();
        Listener { request, socket }
    }
}

impl Listener {
    pub fn send(&mut self, frames: impl IntoIterator<Item = impl ToString>) {
        for frame in frames {
            self.socket.as_mut().unwrap().send(Message::text(frame.to_string())).unwrap();
        }
    }

    pub fn receive(&mut self) -> String {
        self.socket.as_mut().unwrap().read().unwrap().to_string()
    }

    pub fn parameters(&self) -> HashMap<String, String> {
        parameters(&self.request)
    }
}

pub fn parameters<Body>(request: &Request<Body>) -> HashMap<String, String> {
    url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes()).into_owned().collect()
}
