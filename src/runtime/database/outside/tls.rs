//! TLS to Postgres, with the meanings that libpq gives to `sslmode` and by the library that it uses.
//!
//! See "SSL Support" in libpq's manual, and "SSL Session Encryption" in that of the protocol.

use std::pin::Pin;

use anyhow::{Context, Result, anyhow, bail};
use openssl::ssl::{SslConnector, SslFiletype, SslMethod, SslVerifyMode};
use openssl::x509::X509VerifyResult;
use openssl::x509::store::X509StoreBuilder;
use sqlx::postgres::PgSslMode;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_openssl::SslStream;

/// A connection, with TLS or without.
pub(super) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// Its length, and the number 80877103.
const SSL_REQUEST: [u8; 8] = [0, 0, 0, 8, 0x04, 0xd2, 0x16, 0x2f];

/// Paths of PEM files.
pub(super) struct TlsFiles {
    pub roots: Option<String>,
    pub certificate: Option<String>,
    pub key: Option<String>,
}

pub(super) struct Tls {
    connector: SslConnector,
    is_optional: bool,
    checks_issuer: bool,
    pub checks_name: bool,
}

impl Tls {
    /// `None` if the mode rules TLS out.
    pub fn new(mode: PgSslMode, files: &TlsFiles) -> Result<Option<Self>> {
        let (is_optional, checks_issuer, checks_name) = match mode {
            PgSslMode::Disable => return Ok(None),
            PgSslMode::Allow | PgSslMode::Prefer => (true, false, false),
            PgSslMode::Require => (false, files.roots.is_some(), false),
            PgSslMode::VerifyCa => (false, true, false),
            PgSslMode::VerifyFull => (false, true, true),
        };
        let unreadable = |setting: &str, path: &str| format!("cannot read the `{setting}` {path}");
        let mut builder = SslConnector::builder(SslMethod::tls_client())?;
        builder.set_verify(if checks_issuer { SslVerifyMode::PEER } else { SslVerifyMode::NONE });
        if let Some(roots) = files.roots.as_deref().filter(|&roots| checks_issuer && roots != "system") {
            // These take the place of the system's authorities.
            builder.set_cert_store(X509StoreBuilder::new()?.build());
            builder.set_ca_file(roots).with_context(|| unreadable("sslrootcert", roots))?;
        }
        if let Some(path) = &files.certificate {
            builder.set_certificate_chain_file(path).with_context(|| unreadable("sslcert", path))?;
        }
        if let Some(path) = &files.key {
            builder
                .set_private_key_file(path, SslFiletype::PEM)
                .with_context(|| unreadable("sslkey", path))?;
        }
        Ok(Some(Self { connector: builder.build(), is_optional, checks_issuer, checks_name }))
    }

    pub async fn secure(&self, mut stream: TcpStream, host: &str) -> Result<Box<dyn Stream>> {
        stream.write_all(&SSL_REQUEST).await?;
        match stream.read_u8().await? {
            b'S' => {}
            b'N' if self.is_optional => return Ok(Box::new(stream)),
            b'N' => bail!("it offers no TLS; on a network that you trust, add `sslmode=disable` to the URL"),
            _ => bail!("it does not answer as Postgres does"),
        }
        let session = self.connector.configure()?.verify_hostname(self.checks_name).into_ssl(host)?;
        let mut stream = SslStream::new(session, stream)?;
        let Err(error) = Pin::new(&mut stream).connect().await else { return Ok(Box::new(stream)) };
        Err(match stream.ssl().verify_result() {
            cause if self.checks_issuer && cause != X509VerifyResult::OK => anyhow!(
                "its certificate is not trusted: {cause}; name its issuer with `sslrootcert=FILE` in the URL, \
                 or accept any with `sslmode=require`"
            ),
            _ => anyhow!("TLS failed: {error}"),
        })
    }
}
