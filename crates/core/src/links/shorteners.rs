//! Hosts that only shorten links.

use rustc_hash::FxHashSet;

use super::{CanonicalUrl, InvalidUrl, domain_of};

/// Services whose addresses only redirect.
const BUILT_IN: &[&str] = &[
    "t.co",
    "bit.ly",
    "ow.ly",
    "dlvr.it",
    "goo.gl",
    "share.google",
    "search.app",
    "ift.tt",
    "buff.ly",
    "tinyurl.com",
    "fb.me",
    "is.gd",
    "j.mp",
    "lnkd.in",
    "wp.me",
    "trib.al",
    "shar.es",
    "tiny.cc",
    "cutt.ly",
    "rebrand.ly",
    "rb.gy",
    "t.ly",
    "po.st",
    "hubs.ly",
    "flip.it",
    "stks.co",
    "reut.rs",
    "nyti.ms",
    "wapo.st",
    "bbc.in",
    "cnn.it",
    "cnb.cx",
    "bloom.bg",
    "on.wsj.com",
    "on.ft.com",
    "on.mktw.net",
    "apne.ws",
    "gu.com",
    "usat.ly",
    "fxn.ws",
    "huff.to",
    "yhoo.it",
    "politi.co",
    "n.pr",
    "tcrn.ch",
    "aje.io",
    "hry.yt",
    "hbr.tk",
];

#[derive(Debug, Clone)]
pub struct Shorteners(FxHashSet<String>);

impl Shorteners {
    /// The built-in ones and a user's own.
    pub fn with(more: &[String]) -> Result<Self, InvalidUrl> {
        let host = |host: &String| {
            CanonicalUrl::parse(&format!("https://{}", domain_of(host.trim())))
                .map(|url| url.domain().to_owned())
        };
        let built_in = BUILT_IN.iter().map(|host| Ok(host.to_string()));
        more.iter()
            .filter(|host| !host.is_empty())
            .map(host)
            .chain(built_in)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// Is this address a short link? A shortener's own front page is not.
    pub fn has(&self, address: &str) -> bool {
        let host = domain_of(address);
        self.0.contains(host) && !address.trim_end_matches('/').ends_with(host)
    }
}
