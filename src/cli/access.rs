//! The options of `serve` that say who may call it.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Result, ensure};
use ipnet::IpNet;

use super::database::DatabaseOptions;
use crate::http::access::Access;
use crate::http::access::origins::{AllowedOrigin, Origins};
use crate::http::access::proxies::Proxies;
use crate::http::access::rate::Rates;
use crate::keys::Keyring;
use crate::runtime::Runtime;

const MIN_KEY_CHARACTERS: usize = 24;

/// Files that the database's connections, the index and the fetches need.
const OTHER_FILES: u64 = 256;

#[derive(clap::Args)]
#[command(next_help_heading = "Access")]
pub(super) struct AccessOptions {
    /// An admin key of your own making, beside those of `newsecho keys`. Set it in the environment
    #[arg(long, env = "NEWSECHO_ADMIN_KEY", value_name = "KEY", hide_env_values = true)]
    admin_key: Option<String>,

    /// Sites whose pages may call the server, such as https://news.example, or * for all
    #[arg(long, env = "NEWSECHO_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    allow_origin: Vec<AllowedOrigin>,

    /// Addresses or networks of reverse proxies, whose X-Forwarded-For names the client
    #[arg(long, env = "NEWSECHO_TRUSTED_PROXY", value_name = "NETWORK", value_delimiter = ',')]
    #[arg(value_parser = network, default_value = "127.0.0.1,::1")]
    trusted_proxy: Vec<IpNet>,

    /// Requests a second for each key and client; 0 for no limit [default: 5000, and none without keys]
    #[arg(long, env = "NEWSECHO_RATE_LIMIT", value_name = "N")]
    rate_limit: Option<u32>,

    /// The same for public keys [default: 20]
    #[arg(long, env = "NEWSECHO_PUBLIC_RATE_LIMIT", value_name = "N")]
    public_rate_limit: Option<u32>,

    /// Connections at once, of which one client may have a quarter
    #[arg(long, env = "NEWSECHO_MAX_CONNECTIONS", value_name = "N", default_value = "2048")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_connections: u32,

    /// How long a client may keep the server waiting
    #[arg(long, env = "NEWSECHO_CLIENT_TIMEOUT", value_name = "TIME", default_value = "60s")]
    #[arg(value_parser = client_timeout)]
    pub client_timeout: Duration,
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let network = text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| "give an address or a network, such as 10.0.0.0/8")
}

fn client_timeout(text: &str) -> Result<Duration> {
    let timeout = humantime::parse_duration(text)?;
    ensure!((1..=86_400).contains(&timeout.as_secs()), "give a time between 1s and 24h");
    Ok(timeout)
}

impl AccessOptions {
    pub async fn start(
        &self,
        runtime: &Runtime,
        address: IpAddr,
        database: &DatabaseOptions,
    ) -> Result<Access> {
        let admin_key = self.admin_key.as_deref().map(str::trim).filter(|key| !key.is_empty());
        let is_strong =
            |key: &str| key.len() >= MIN_KEY_CHARACTERS && key.bytes().all(|byte| byte.is_ascii_graphic());
        ensure!(
            admin_key.is_none_or(is_strong),
            "NEWSECHO_ADMIN_KEY must be {MIN_KEY_CHARACTERS} or more ASCII characters without spaces: \
             `openssl rand -hex 24` makes one"
        );
        let keyring = Keyring::follow(runtime, admin_key).await?;
        let is_exposed = !address.to_canonical().is_loopback();
        ensure!(
            !(is_exposed && keyring.never_had_a_key()),
            "listening on {address} needs a key: run `newsecho keys create --scope admin{}`, or set NEWSECHO_ADMIN_KEY",
            database.as_arguments()
        );
        let rates = Rates::new(self.rate_limit, self.public_rate_limit);
        Ok(Access {
            keyring,
            is_exposed,
            origins: Origins(self.allow_origin.clone()),
            proxies: self.proxies(),
            rates,
        })
    }

    pub fn proxies(&self) -> Proxies {
        Proxies(self.trusted_proxy.clone())
    }

    /// As many as are wanted and the system lets this process open.
    pub fn max_connections(&self) -> Result<usize> {
        let wanted = u64::from(self.max_connections);
        let files = rlimit::increase_nofile_limit(wanted + OTHER_FILES)?;
        let possible = files.saturating_sub(OTHER_FILES).max(files / 4);
        if possible < wanted {
            tracing::warn!("`ulimit -n` leaves room for only {possible} connections");
        }
        Ok(wanted.min(possible) as usize)
    }
}
