//! The address rule as a pure function, and the client against a mock on loopback.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use url::Url;

use super::address::is_public;
use super::client::{Document, Fetcher, Validators};
use super::error::FetchError;
use super::guard::AllowedHosts;
use crate::runtime::error::Result;

#[test]
fn only_public_addresses_pass() {
    let special = "0.0.0.0 10.1.2.3 100.64.0.1 127.8.8.8 169.254.1.1 172.16.0.0 172.31.255.255 192.168.1.1 198.19.0.1 \
                   224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 fe80::1 fd00::1 ff02::1 64:ff9b::a00:1 \
                   64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1";
    let public = "1.1.1.1 100.128.0.1 172.15.255.255 172.32.0.0 223.255.255.255 ::ffff:1.1.1.1 64:ff9b::101:101 2606:4700::1";
    for (addresses, expected) in [(special, false), (public, true)] {
        for address in addresses.split_whitespace() {
            assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
        }
    }
}

#[test]
fn other_schemes_and_disguised_addresses_are_refused() {
    let urls = "file:///a ftp://news.example/ http://2130706433/ http://0x7f.1/ http://news.example@10.0.0.1/ http://[::ffff:7f00:1]/";
    for url in urls.split(' ') {
        assert!(AllowedHosts::default().check(&Url::parse(url).unwrap()).is_err(), "{url}");
    }
}

struct Mock {
    port: u16,
    calls: Arc<AtomicUsize>,
}

impl Mock {
    async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mock = Self { port: listener.local_addr().unwrap().port(), calls: Arc::default() };
        let router = Router::new().fallback(answer).with_state(mock.calls.clone());
        tokio::spawn(axum::serve(listener, router).into_future());
        mock
    }

    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    fn calls(&self) -> usize {
        self.calls.load(Ordering::SeqCst)
    }
}

async fn answer(State(calls): State<Arc<AtomicUsize>>, request: Request) -> Response {
    calls.fetch_add(1, Ordering::SeqCst);
    let has = |name, value| request.headers().get(name).is_some_and(|found| found == value);
    match request.uri().path() {
        "/to" => Redirect::temporary(request.uri().query().unwrap()).into_response(),
        "/loop" => Redirect::temporary("/loop").into_response(),
        "/slow" => std::future::pending().await,
        "/busy" => (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "120")]).into_response(),
        "/hook" if !has("x-signature", "s") => StatusCode::FORBIDDEN.into_response(),
        "/bomb" => {
            let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
            gzip.write_all(&[0; 100_000]).unwrap();
            ([("content-encoding", "gzip")], gzip.finish().unwrap()).into_response()
        }
        _ if has("if-none-match", "\"1\"") => StatusCode::NOT_MODIFIED.into_response(),
        _ => ([("etag", "\"1\""), ("content-type", "text/HTML; charset=\"ISO-8859-9\"")], "hello")
            .into_response(),
    }
}

fn allowing(host: &str) -> Fetcher {
    Fetcher::new(AllowedHosts(vec![host.to_owned()]), None).unwrap()
}

async fn get(fetcher: &Fetcher, url: &str) -> Result<Option<Document>, FetchError> {
    fetcher.visit().get(url, &Validators::default(), 1000).await
}

#[tokio::test]
async fn loopback_is_not_called_by_default_by_address_or_by_name() {
    let (mock, fetcher) = (Mock::start().await, Fetcher::new(AllowedHosts::default(), None).unwrap());
    for host in ["127.0.0.1", "localhost"] {
        let (url, refusal) =
            (format!("http://{host}:{}/", mock.port), Some(FetchError::Private(host.into())));
        assert_eq!(get(&fetcher, &url).await.err(), refusal);
        assert_eq!(fetcher.redirect_of(&url).await.err(), refusal);
        assert_eq!(fetcher.post(&url, HeaderMap::new(), Vec::new()).await.err(), refusal);
    }
    assert_eq!(mock.calls(), 0);
}

#[tokio::test]
async fn each_redirect_passes_the_guard() {
    let mock = Mock::start().await;
    for (allowed, other) in [("127.0.0.1", "localhost"), ("localhost", "127.0.0.1")] {
        let url = format!("http://{allowed}:{0}/to?http://{other}:{0}/", mock.port);
        assert_eq!(get(&allowing(allowed), &url).await.unwrap_err(), FetchError::Private(other.into()));
    }
    assert_eq!(mock.calls(), 2);
}

#[tokio::test]
async fn document_is_fetched_through_redirects_and_then_only_if_changed() {
    let (mock, fetcher) = (Mock::start().await, allowing("*"));
    let document = get(&fetcher, &mock.url("/to?/page")).await.unwrap().unwrap();
    assert_eq!((document.url.path(), document.body.as_slice()), ("/page", &b"hello"[..]));
    assert_eq!(
        (document.media_type.as_deref(), document.charset.as_deref()),
        (Some("text/html"), Some("iso-8859-9"))
    );
    assert!(fetcher.visit().get(&mock.url("/to?/page"), &document.validators, 1000).await.unwrap().is_none());
}

#[tokio::test]
async fn time_size_and_redirects_are_limited() {
    let (mock, mut fetcher) = (Mock::start().await, allowing("*"));
    assert_eq!(get(&fetcher, &mock.url("/loop")).await.unwrap_err(), FetchError::Redirects);
    assert_eq!(get(&fetcher, &mock.url("/bomb")).await.unwrap_err(), FetchError::TooLarge(1000));
    assert_eq!(
        get(&fetcher, &mock.url("/busy")).await.unwrap_err().retry_after(),
        Some(Duration::from_secs(120))
    );
    fetcher.time_limit = Duration::from_millis(50);
    assert_eq!(get(&fetcher, &mock.url("/slow")).await.unwrap_err(), FetchError::Timeout);
}

#[tokio::test]
async fn short_links_target_is_not_visited() {
    let mock = Mock::start().await;
    let target = allowing("*").redirect_of(&mock.url("/to?/page")).await.unwrap().unwrap();
    assert_eq!((target.path(), mock.calls()), ("/page", 1));
}

#[tokio::test]
async fn post_carries_its_headers_and_follows_no_redirect() {
    let (mock, fetcher) = (Mock::start().await, allowing("*"));
    let headers = HeaderMap::from_iter([("x-signature".parse().unwrap(), "s".parse().unwrap())]);
    assert_eq!(fetcher.post(&mock.url("/hook"), headers.clone(), Vec::new()).await, Ok(()));
    let redirected = fetcher.post(&mock.url("/to?/hook"), headers, Vec::new()).await;
    assert_eq!(redirected, Err(FetchError::Status { status: 307, retry_after: None, said: None }));
}
