//! A running server, as the commands that call one see it.

use anyhow::{Context, Result, anyhow};
use reqwest::{Client, Method, RequestBuilder, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::{Host, Url};

#[derive(clap::Args)]
pub(super) struct RemoteOptions {
    /// The server's address
    #[arg(long, env = "NEWSECHO_SERVER", value_name = "URL", default_value = "http://127.0.0.1:8080")]
    server: String,

    /// An API key, if the server has keys
    #[arg(long, env = "NEWSECHO_KEY", hide_env_values = true)]
    key: Option<String>,
}

pub(super) struct Remote {
    client: Client,
    base: Url,
    key: Option<String>,
}

/// The server's own refusal.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{detail}")]
pub(super) struct Refusal {
    pub status: u16,
    detail: String,
}

impl Remote {
    pub fn new(options: RemoteOptions) -> Result<Self> {
        let scheme = if options.server.contains("://") { "" } else { "http://" };
        let base = Url::parse(&format!("{scheme}{}", options.server))
            .context("--server takes an address such as http://127.0.0.1:8080")?;
        let is_local = match base.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        };
        let client = if is_local { Client::builder().no_proxy() } else { Client::builder() };
        Ok(Self { client: client.build()?, base, key: options.key })
    }

    /// `path` is given as its segments, which are escaped here.
    pub fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        self.key.iter().fold(self.client.request(method, url), RequestBuilder::bearer_auth)
    }

    /// An answer that is not a success becomes an error.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response = request.send().await.map_err(|error| match error.is_connect() {
            true => anyhow!("no server answers at {}: start `newsecho serve`, or give --server", self.base),
            false => anyhow::Error::new(error.without_url()).context("the connection broke"),
        })?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let other =
            || Refusal { status: status.as_u16(), detail: format!("{} answered {status}", self.base) };
        Err(response.json().await.unwrap_or_else(|_| other()).into())
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Result<T> {
        Ok(self.send(self.request(Method::GET, path)).await?.json().await?)
    }

    /// Hands over each item of a list as it arrives.
    pub async fn each<T: DeserializeOwned>(
        &self,
        path: &[&str],
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut response = self.send(self.request(Method::GET, path).query(&[("format", "jsonl")])).await?;
        let mut pending = Vec::new();
        while let Some(part) = response.chunk().await? {
            pending.extend_from_slice(&part);
            let whole = memchr::memrchr(b'\n', &pending).map_or(0, |end| end + 1);
            serde_json::Deserializer::from_slice(&pending[..whole])
                .into_iter()
                .try_for_each(|item| take(item?))?;
            pending.drain(..whole);
        }
        Ok(())
    }
}
