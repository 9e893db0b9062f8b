//! The client. It follows redirects itself, so that each hop passes the guard.

use std::env;
use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use newsecho_core::records::Time;
use reqwest::cookie::{CookieStore, Jar};
use reqwest::header::{
    CONTENT_TYPE, COOKIE, ETAG, HeaderMap, HeaderName, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED,
    LOCATION, RETRY_AFTER, SET_COOKIE,
};
use reqwest::{Client, Method, Proxy, RequestBuilder, Response, StatusCode, redirect};
use url::Url;

use super::error::FetchError;
use super::guard::AllowedHosts;
use crate::runtime::error::Result;

const USER_AGENT: &str = concat!("newsecho/", env!("CARGO_PKG_VERSION"));

/// For a whole call, with its redirects and its body.
const TIME_LIMIT: Duration = Duration::from_secs(30);

const MAX_REDIRECTS: usize = 10;

const MAX_CAUSE_BYTES: usize = 200;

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
    /// For every host but the allowed private ones.
    proxied: Option<Client>,
    allowed: AllowedHosts,
    pub(super) time_limit: Duration,
}

impl Fetcher {
    pub fn new(allowed: AllowedHosts, proxy: Option<&Url>) -> Result<Self, FetchError> {
        // A WebSocket needs HTTP/1.1. The environment's proxy is not used unasked, as it resolves names itself.
        let builder = || {
            Client::builder()
                .user_agent(USER_AGENT)
                .redirect(redirect::Policy::none())
                .http1_only()
                .no_proxy()
        };
        let proxied = proxy.map(|proxy| builder().proxy(Proxy::all(proxy.clone())?).build()).transpose()?;
        Ok(Self {
            client: builder().dns_resolver(allowed.clone()).build()?,
            proxied,
            allowed,
            time_limit: TIME_LIMIT,
        })
    }

    /// Whether a secret that is sent to this address is safe on its way.
    pub fn is_confidential(&self, url: &Url) -> bool {
        url.scheme() == "https" || self.allowed.has(url.host_str().unwrap_or_default())
    }

    /// Refuses at once an address that can never be fetched. A name is checked only when it is resolved.
    pub fn check(&self, url: &str) -> Result<Url, FetchError> {
        let url = Url::parse(url).map_err(|_| FetchError::NotHttp)?;
        self.allowed.check(&url).map(|()| url)
    }

    pub fn visit(&self) -> Visit<'_> {
        Visit { fetcher: self, cookies: Jar::default(), started: Instant::now() }
    }

    /// Where `url` redirects to, if it does. Neither its body nor that address is read.
    pub async fn redirect_of(&self, url: &str) -> Result<Option<Url>, FetchError> {
        // Some shorteners refuse HEAD.
        let response = self.request(Method::GET, url).await?.send().await?;
        location(&response).map_or_else(|| successful(response).map(|_| None), |next| Ok(Some(next)))
    }

    /// Succeeds on a 2xx. A redirect is not followed, since the headers are meant for this address alone.
    pub async fn post(&self, url: &str, headers: HeaderMap, body: Vec<u8>) -> Result<(), FetchError> {
        let response = self.request(Method::POST, url).await?.headers(headers).body(body).send().await?;
        if response.status().is_success() {
            return Ok(());
        }
        let (status, retry_after) = (response.status().as_u16(), asked_pause(&response));
        // Slack names the cause in a few words, such as `channel_is_archived`. Anything longer is an error page.
        let said = document(response, MAX_CAUSE_BYTES)
            .await
            .ok()
            .and_then(|answer| String::from_utf8(answer.body).ok());
        let said = said
            .map(|said| said.replace(char::is_control, " ").trim().to_owned())
            .filter(|said| !said.is_empty());
        Err(FetchError::Status { status, retry_after, said })
    }

    pub(super) async fn request(&self, method: Method, url: &str) -> Result<RequestBuilder, FetchError> {
        let url = self.check(url)?;
        let proxied = self.proxied.as_ref().filter(|_| !self.allowed.has(url.host_str().unwrap_or_default()));
        if let Some(name) = url.domain().filter(|_| proxied.is_some()) {
            self.allowed.check_for_proxy(name).await?;
        }
        Ok(proxied.unwrap_or(&self.client).request(method, url).timeout(self.time_limit))
    }
}

/// Calls that share one time limit and their cookies. Many sites redirect until they get one back.
pub struct Visit<'a> {
    fetcher: &'a Fetcher,
    cookies: Jar,
    started: Instant,
}

impl Visit<'_> {
    /// The document, or nothing if it is still the one that `known` describes. `max_bytes` counts after gzip.
    pub async fn get(
        &self,
        url: &str,
        known: &Validators,
        max_bytes: usize,
    ) -> Result<Option<Document>, FetchError> {
        let mut url = self.fetcher.check(url)?;
        for _ in 0..=MAX_REDIRECTS {
            let mut request = self
                .fetcher
                .request(Method::GET, url.as_str())
                .await?
                .timeout(self.fetcher.time_limit.saturating_sub(self.started.elapsed()));
            for (name, value) in [(IF_NONE_MATCH, &known.etag), (IF_MODIFIED_SINCE, &known.last_modified)] {
                if let Some(value) = value {
                    request = request.header(name, value);
                }
            }
            if let Some(cookies) = self.cookies.cookies(&url) {
                request = request.header(COOKIE, cookies);
            }
            let response = request.send().await?;
            self.cookies.set_cookies(&mut response.headers().get_all(SET_COOKIE).iter(), &url);
            match location(&response) {
                Some(next) => url = next,
                None if response.status() == StatusCode::NOT_MODIFIED => return Ok(None),
                None => return document(successful(response)?, max_bytes).await.map(Some),
            }
        }
        Err(FetchError::Redirects)
    }
}

fn header(response: &Response, name: HeaderName) -> Option<String> {
    response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}

fn location(response: &Response) -> Option<Url> {
    let redirects = matches!(response.status().as_u16(), 301..=303 | 307 | 308);
    response.url().join(&header(response, LOCATION).filter(|_| redirects)?).ok()
}

pub(super) fn successful(response: Response) -> Result<Response, FetchError> {
    if response.status().is_success() {
        return Ok(response);
    }
    Err(FetchError::Status {
        status: response.status().as_u16(),
        retry_after: asked_pause(&response),
        said: None,
    })
}

/// With a 429, Mastodon gives the end of its limit as a date, and X and Bluesky in seconds since 1970.
fn asked_pause(response: &Response) -> Option<Duration> {
    let until = |date: &str| (DateTime::parse_from_rfc2822(date).ok()?.to_utc() - Utc::now()).to_std().ok();
    let asked = header(response, RETRY_AFTER)
        .and_then(|asked| asked.parse().ok().map(Duration::from_secs).or_else(|| until(&asked)));
    asked.or_else(|| {
        let names =
            ["x-ratelimit-reset", "x-rate-limit-reset", "ratelimit-reset"].map(HeaderName::from_static);
        let reset = names.into_iter().find_map(|name| header(response, name))?;
        let reset: Time = reset.parse().ok().or_else(|| Time::from_timestamp(reset.parse().ok()?, 0))?;
        (reset - Utc::now()).to_std().ok().filter(|_| response.status() == StatusCode::TOO_MANY_REQUESTS)
    })
}

pub(super) async fn document(mut response: Response, max_bytes: usize) -> Result<Document, FetchError> {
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
