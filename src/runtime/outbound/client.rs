//! The client. It follows redirects itself, so that each hop passes the guard.

use std::env;
use std::time::{Duration, Instant};

use reqwest::header::{
    CONTENT_TYPE, ETAG, HeaderMap, HeaderName, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED, LOCATION,
    RETRY_AFTER,
};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode, redirect};
use url::Url;

use super::error::FetchError;
use super::guard::AllowedHosts;
use crate::runtime::error::Result;

const USER_AGENT: &str = concat!("newsecho/", env!("CARGO_PKG_VERSION"));

/// For a whole call, with its redirects and its body.
const TIME_LIMIT: Duration = Duration::from_secs(30);

const MAX_REDIRECTS: usize = 10;

/// What a site said about a document, with which it can later answer "not modified".
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Validators {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

#[derive(Debug)]
pub struct Document {
    /// Where the redirects ended.
    pub url: Url,
    /// In lower case, without its parameters.
    pub media_type: Option<String>,
    pub charset: Option<String>,
    pub validators: Validators,
    pub body: Vec<u8>,
}

#[derive(Debug, Clone)]
pub struct Fetcher {
    client: Client,
    allowed: AllowedHosts,
    pub(super) time_limit: Duration,
}

impl Fetcher {
    pub fn new(allowed: AllowedHosts) -> Result<Self, FetchError> {
        let client = Client::builder()
            .user_agent(USER_AGENT)
            .redirect(redirect::Policy::none())
            // A proxy would resolve the names itself, out of the guard's sight.
            .no_proxy()
            .dns_resolver(allowed.clone())
            .build()?;
        Ok(Self { client, allowed, time_limit: TIME_LIMIT })
    }

    /// Refuses at once an address that can never be fetched. A name is checked only when it is resolved.
    pub fn check(&self, url: &str) -> Result<Url, FetchError> {
        let url = Url::parse(url).map_err(|_| FetchError::NotHttp)?;
        self.allowed.check(&url).map(|()| url)
    }

    /// The document, or nothing if it is still the one that `known` describes. `max_bytes` counts after gzip.
    pub async fn get(
        &self,
        url: &str,
        known: &Validators,
        max_bytes: usize,
    ) -> Result<Option<Document>, FetchError> {
        let (mut url, started) = (url.to_owned(), Instant::now());
        for _ in 0..=MAX_REDIRECTS {
            let mut request =
                self.request(Method::GET, &url)?.timeout(self.time_limit.saturating_sub(started.elapsed()));
            for (name, value) in [(IF_NONE_MATCH, &known.etag), (IF_MODIFIED_SINCE, &known.last_modified)] {
                if let Some(value) = value {
                    request = request.header(name, value);
                }
            }
            let response = request.send().await?;
            match location(&response) {
                Some(next) => url = next.into(),
                None if response.status() == StatusCode::NOT_MODIFIED => return Ok(None),
                None => return document(successful(response)?, max_bytes).await.map(Some),
            }
        }
        Err(FetchError::Redirects)
    }

    /// Where `url` redirects to, if it does. Neither its body nor that address is read.
    pub async fn redirect_of(&self, url: &str) -> Result<Option<Url>, FetchError> {
        // Some shorteners refuse HEAD.
        let response = self.request(Method::GET, url)?.send().await?;
        location(&response).map_or_else(|| successful(response).map(|_| None), |next| Ok(Some(next)))
    }

    /// Succeeds on a 2xx. A redirect is not followed, since the headers are meant for this address alone.
    pub async fn post(&self, url: &str, headers: HeaderMap, body: Vec<u8>) -> Result<(), FetchError> {
        successful(self.request(Method::POST, url)?.headers(headers).body(body).send().await?).map(drop)
    }

    fn request(&self, method: Method, url: &str) -> Result<RequestBuilder, FetchError> {
        Ok(self.client.request(method, self.check(url)?).timeout(self.time_limit))
    }
}

fn header(response: &Response, name: HeaderName) -> Option<String> {
    response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}

fn location(response: &Response) -> Option<Url> {
    let redirects = matches!(response.status().as_u16(), 301..=303 | 307 | 308);
    response.url().join(&header(response, LOCATION).filter(|_| redirects)?).ok()
}

fn successful(response: Response) -> Result<Response, FetchError> {
    if response.status().is_success() {
        return Ok(response);
    }
    let retry_after =
        header(&response, RETRY_AFTER).and_then(|seconds| seconds.parse().ok()).map(Duration::from_secs);
    Err(FetchError::Status { status: response.status().as_u16(), retry_after })
}

async fn document(mut response: Response, max_bytes: usize) -> Result<Document, FetchError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > max_bytes {
            return Err(FetchError::TooLarge(max_bytes));
        }
        body.extend_from_slice(&chunk);
    }
    let kind = header(&response, CONTENT_TYPE).and_then(|value| value.parse::<mime::Mime>().ok());
    Ok(Document {
        url: response.url().clone(),
        media_type: kind.as_ref().map(|kind| kind.essence_str().to_owned()),
        charset: kind.as_ref().and_then(|kind| kind.get_param(mime::CHARSET)).map(|label| label.to_string()),
        validators: Validators {
            etag: header(&response, ETAG),
            last_modified: header(&response, LAST_MODIFIED),
        },
        body,
    })
}
