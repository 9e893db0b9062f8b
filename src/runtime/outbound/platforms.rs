//! Calling a platform's API, and listening to its stream. No redirect is followed, since a token is meant for one host.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use reqwest::{Method, RequestBuilder, StatusCode};
use reqwest_websocket::{Message, Upgrade, WebSocket};
use serde::de::DeserializeOwned;
use tokio::time::timeout;
use url::Url;

use super::client::{Fetcher, document, successful};
use super::error::FetchError;

const MAX_REPLY_BYTES: usize = 16 << 20;

pub struct Socket(WebSocket);

pub enum Heard {
    Text(String),
    /// A ping, or another frame with no text.
    SignOfLife,
    Closed,
    /// Until the time that was given.
    Nothing,
}

/// A WebSocket's address as that of its handshake, and any other as it is.
pub fn as_http(url: &Url) -> Url {
    let mut http = url.clone();
    let _ = http.set_scheme(&url.scheme().replacen("ws", "http", 1));
    http
}

impl Fetcher {
    pub async fn json<Reply: DeserializeOwned>(
        &self,
        url: &Url,
        token: Option<&str>,
    ) -> Result<Reply, FetchError> {
        let reply =
            document(successful(self.authorized(url, token).await?.send().await?)?, MAX_REPLY_BYTES).await?;
        serde_json::from_slice(&reply.body).map_err(|_| FetchError::Unexpected)
    }

    pub async fn socket(&self, url: &Url, token: Option<&str>) -> Result<Socket, FetchError> {
        let reply = self.authorized(&as_http(url), token).await?.upgrade().send().await?;
        if reply.status() != StatusCode::SWITCHING_PROTOCOLS {
            return successful(reply.into_inner()).and(Err(FetchError::Unexpected));
        }
        Ok(Socket(reply.into_websocket().await?))
    }

    async fn authorized(&self, url: &Url, token: Option<&str>) -> Result<RequestBuilder, FetchError> {
        if token.is_some() && !self.is_confidential(url) {
            return Err(FetchError::TokenInClear);
        }
        Ok(token
            .into_iter()
            .fold(self.request(Method::GET, url.as_str()).await?, RequestBuilder::bearer_auth))
    }
}

impl Socket {
    pub async fn send(&mut self, text: String) -> Result<(), FetchError> {
        Ok(self.0.send(Message::Text(text)).await?)
    }

    /// A broken connection is a closed one: either way the caller connects again.
    pub async fn hear(&mut self, patience: Duration) -> Heard {
        match timeout(patience, self.0.next()).await {
            Ok(Some(Ok(Message::Text(text)))) => Heard::Text(text),
            Ok(None | Some(Err(_) | Ok(Message::Close { .. }))) => Heard::Closed,
            Ok(Some(Ok(_))) => Heard::SignOfLife,
            Err(_) => Heard::Nothing,
        }
    }
}

impl From<reqwest_websocket::Error> for FetchError {
    fn from(error: reqwest_websocket::Error) -> Self {
        match error {
            reqwest_websocket::Error::Reqwest(error) => error.into(),
            other => Self::Connection(other.to_string()),
        }
    }
}
