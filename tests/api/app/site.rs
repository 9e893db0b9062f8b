//! A mock of a news site or a shortener, on loopback.

use std::collections::HashMap;
use std::path::Path;
use std::pin::Pin;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};

use openssl::ssl::{Ssl, SslAcceptor, SslFiletype, SslMethod};
use tokio::net::{TcpListener, TcpStream};
use tokio_openssl::SslStream;

use super::printed;

type Answer = Box<dyn Fn(&Request) -> Response + Send>;

#[derive(Default)]
struct Contents {
    answers: HashMap<String, Answer>,
    calls: Vec<String>,
    open: usize,
    most_open: usize,
}

pub struct Site {
    /// With its port.
    pub host: String,
    contents: Arc<Mutex<Contents>>,
}

impl Site {
    /// The option that lets a server call it.
    pub const ALLOWED: &str = "--allow-private-hosts=127.0.0.1";

    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let site = Self { host: listener.local_addr().unwrap().to_string(), contents: Arc::default() };
        let router = axum::Router::new().fallback(answer).with_state(site.contents.clone());
        tokio::spawn(axum::serve(listener, router).into_future());
        site
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host)
    }

    /// Serves the site over TLS too, with a certificate that it writes to `folder`. Returns the port, and the variable that makes a
    /// server trust it.
    pub async fn secure(&self, folder: &Path) -> (u16, String) {
        let request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=site -addext subjectAltName=IP:127.0.0.1 -keyout key -out crt";
        printed(Command::new("openssl").args(request.split_whitespace()).current_dir(folder));
        let mut tls = SslAcceptor::mozilla_intermediate_v5(SslMethod::tls()).unwrap();
        tls.set_private_key_file(folder.join("key"), SslFiletype::PEM).unwrap();
        tls.set_certificate_chain_file(folder.join("crt")).unwrap();
        let (tls, host, listener) =
            (tls.build(), self.host.clone(), TcpListener::bind("127.0.0.1:0").await.unwrap());
        let port = listener.local_addr().unwrap().port();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let mut client = SslStream::new(Ssl::new(tls.context()).unwrap(), client).unwrap();
                let mut plain = TcpStream::connect(&host).await.unwrap();
                tokio::spawn(async move {
                    if Pin::new(&mut client).accept().await.is_ok() {
                        let _ = tokio::io::copy_bidirectional(&mut client, &mut plain).await;
                    }
                });
            }
        });
        (port, format!("SSL_CERT_FILE={}", folder.join("crt").display()))
    }

    /// Any other path is a 404. Returns the address.
    pub fn serve<R: IntoResponse>(
        &self,
        path: &str,
        answer: impl Fn(&Request) -> R + Send + 'static,
    ) -> String {
        self.contents
            .lock()
            .unwrap()
            .answers
            .insert(path.into(), Box::new(move |request| answer(request).into_response()));
        self.url(path)
    }

    pub fn redirect(&self, path: &str, to: &str) -> String {
        let redirect = Redirect::permanent(to);
        self.serve(path, move |_| redirect.clone())
    }

    /// The paths that were asked for, in order.
    pub fn calls(&self) -> Vec<String> {
        self.contents.lock().unwrap().calls.clone()
    }

    pub fn most_calls_at_once(&self) -> usize {
        self.contents.lock().unwrap().most_open
    }
}

async fn answer(State(contents): State<Arc<Mutex<Contents>>>, request: Request) -> Response {
    {
        let mut contents = contents.lock().unwrap();
        contents.calls.push(request.uri().path().into());
        contents.open += 1;
        contents.most_open = contents.most_open.max(contents.open);
    }
    // Long enough for calls to overlap.
    tokio::time::sleep(Duration::from_millis(30)).await;
    let mut contents = contents.lock().unwrap();
    contents.open -= 1;
    contents
        .answers
        .get(request.uri().path())
        .map_or(StatusCode::NOT_FOUND.into_response(), |answer| answer(&request))
}
