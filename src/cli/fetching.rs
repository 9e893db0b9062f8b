//! The options that say what a server may fetch.

use anyhow::{Context, Result};
use newsecho_core::links::Shorteners;
use url::Url;

use crate::runtime::Fetcher;
use crate::runtime::outbound::guard::AllowedHosts;

#[derive(clap::Args)]
pub(super) struct FetchOptions {
    /// Follow the short links in tweets, so that they count for the articles that they lead to
    #[arg(long, env = "NEWSECHO_RESOLVE_LINKS", value_parser = clap::builder::BoolishValueParser::new())]
    pub resolve_links: bool,

    /// More hosts that only shorten links, with commas between them
    #[arg(long, env = "NEWSECHO_SHORTENERS", value_name = "HOSTS", value_delimiter = ',')]
    shorteners: Vec<String>,

    /// Hosts that may be fetched although their address is private, with commas between them, or * for all
    #[arg(long, env = "NEWSECHO_ALLOW_PRIVATE_HOSTS", value_name = "HOSTS", value_delimiter = ',')]
    allow_private_hosts: Vec<String>,

    /// An HTTP proxy for pages, feeds, sources and webhooks, such as http://proxy.example:3128
    #[arg(long, env = "NEWSECHO_PROXY", value_name = "URL", hide_env_values = true)]
    proxy: Option<String>,
}

impl FetchOptions {
    pub fn fetcher(&self) -> Result<Fetcher> {
        let allowed =
            AllowedHosts(self.allow_private_hosts.iter().map(|host| host.trim().to_owned()).collect());
        let is_http = |proxy: &Url| matches!(proxy.scheme(), "http" | "https");
        let parse = |proxy: &str| {
            Url::parse(proxy)
                .ok()
                .filter(is_http)
                .context("--proxy takes an address that starts with http:// or https://")
        };
        Fetcher::new(allowed, self.proxy.as_deref().map(parse).transpose()?.as_ref())
            .context("cannot set up outbound HTTPS: install the system's CA certificates")
    }

    pub fn shorteners(&self) -> Result<Shorteners> {
        Shorteners::with(&self.shorteners).context("--shorteners takes hosts, such as go.example")
    }
}
