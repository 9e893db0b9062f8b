//! Where a database's URL leads, and opening a connection there.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use tokio::net::{TcpStream, UnixStream};
use url::Url;

use super::tls::{Stream, Tls, TlsFiles};

pub(super) enum Target {
    Socket(PathBuf),
    Network {
        /// The name that a certificate must have.
        host: String,
        /// What is dialled: `hostaddr`, or else the host.
        address: String,
        port: u16,
        tls: Option<Tls>,
    },
}

pub(super) fn socket_in(folder: &Path, port: u16) -> PathBuf {
    folder.join(format!(".s.PGSQL.{port}"))
}

impl Target {
    /// Also returns the user, password and database that the URL names.
    pub fn parse(url: &str) -> Result<(Self, PgConnectOptions)> {
        let parsed = url.parse::<PgConnectOptions>().ok().zip(Url::parse(url).ok());
        let (options, url) = parsed
            .filter(|(_, url)| url.scheme().starts_with("postgres"))
            .context("DATABASE_URL must look like postgres://user:password@host/database")?;
        let (host, port) = (options.get_host().trim_matches(['[', ']']).to_owned(), options.get_port());
        let folder = options.get_socket().map(PathBuf::as_path);
        if let Some(folder) = folder.or(host.starts_with('/').then_some(Path::new(&host))) {
            return Ok((Self::Socket(socket_in(folder, port)), options));
        }
        // sqlx reads these too, but does not hand them back.
        let setting = |names: &[&str]| {
            let given = url.query_pairs().filter(|(name, _)| names.contains(&name.as_ref())).last();
            let variable = || std::env::var(format!("PG{}", names[0].to_uppercase())).ok();
            given.map(|(_, value)| value.into_owned()).or_else(variable).filter(|value| !value.is_empty())
        };
        let address = setting(&["hostaddr"]).unwrap_or_else(|| host.clone());
        let files = TlsFiles {
            roots: setting(&["sslrootcert", "ssl-root-cert", "ssl-ca"]),
            certificate: setting(&["sslcert", "ssl-cert"]),
            key: setting(&["sslkey", "ssl-key"]),
        };
        let mode = match setting(&["sslmode", "ssl-mode"]) {
            Some(mode) => mode.parse().context("PGSSLMODE is not one of psql's modes")?,
            None if is_loopback(&address) => PgSslMode::Prefer,
            None => PgSslMode::VerifyFull,
        };
        Ok((Self::Network { host, address, port, tls: Tls::new(mode, &files)? }, options))
    }

    pub async fn dial(&self) -> Result<Box<dyn Stream>> {
        match self {
            Self::Socket(path) => Ok(Box::new(UnixStream::connect(path).await?)),
            Self::Network { host, address, port, tls } => {
                let stream = TcpStream::connect((address.as_str(), *port)).await?;
                stream.set_nodelay(true)?;
                match tls {
                    Some(tls) => tls.secure(stream, host).await,
                    None => Ok(Box::new(stream)),
                }
            }
        }
    }
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verifies(url: &str) -> bool {
        matches!(Target::parse(url).unwrap().0, Target::Network { tls: Some(tls), .. } if tls.checks_name)
    }

    #[test]
    fn a_database_across_a_network_is_verified_unless_the_url_says_otherwise() {
        for rest in ["db.example/news", "192.0.2.1/news", "localhost.example", "localhost?hostaddr=192.0.2.1"]
        {
            assert!(verifies(&format!("postgres://{rest}")), "{rest}");
        }
        for rest in ["localhost", "127.0.0.2", "[::1]", "/news?host=/run/pg", "db.example?sslmode=require"] {
            assert!(!verifies(&format!("postgres://{rest}")), "{rest}");
        }
    }
}
