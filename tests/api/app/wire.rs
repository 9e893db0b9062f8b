//! A request written by hand, so that it can stop halfway.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::TestApp;

/// The client hangs up when this is dropped.
pub struct Wire(TcpStream);

impl Wire {
    pub async fn connect(app: &TestApp) -> Self {
        Self(TcpStream::connect(&app.process.address).await.unwrap())
    }

    /// Returns once the server has started on the request, and waits for its body.
    pub async fn begin_post(app: &TestApp, path: &str, length: usize) -> Self {
        let mut wire = Self::connect(app).await;
        let headers = format!("host: localhost\r\nconnection: close\r\ncontent-length: {length}");
        wire.send(&format!("POST {path} HTTP/1.1\r\n{headers}\r\nexpect: 100-continue\r\n\r\n")).await;
        let mut interim = [0; 25];
        wire.0.read_exact(&mut interim).await.unwrap();
        assert_eq!(String::from_utf8_lossy(&interim), "HTTP/1.1 100 Continue\r\n\r\n");
        wire
    }

    pub async fn send(&mut self, text: &str) {
        self.0.write_all(text.as_bytes()).await.unwrap();
    }

    /// All that the server sends before it closes the connection.
    pub async fn reply(mut self) -> String {
        let mut reply = String::new();
        self.0.read_to_string(&mut reply).await.unwrap();
        reply
    }
}
