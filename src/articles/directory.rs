//! Which article each address belongs to, and what short links stand for, kept in memory for counting.

use std::sync::Arc;

use newsecho_core::corpus::{Corpus, Resolution};
use newsecho_core::links::{CanonicalUrl, LinkKey, Shorteners};
use newsecho_core::records::{ArticleKey, Period};

use super::link_map::LinkMap;
use super::sql;
use crate::runtime::{Database, Result};

pub struct Directory {
    pub shorteners: Arc<Shorteners>,
    revision: i64,
    /// How many articles had been deleted. Until another is, addresses are only added.
    deleted: i64,
    articles: Arc<LinkMap<ArticleKey>>,
    short_links: Arc<ShortLinks>,
}

#[derive(Default, Clone)]
struct ShortLinks {
    /// The revision of the catalog at which they last changed.
    revision: i64,
    targets: LinkMap<LinkKey>,
    addresses: LinkMap<Arc<str>>,
}

impl Directory {
    /// What a short link stands for. Any other link stands for itself.
    pub fn resolve(&self, link: LinkKey) -> LinkKey {
        self.short_links.targets.get(link).copied().unwrap_or(link)
    }

    pub fn article(&self, link: LinkKey) -> Option<ArticleKey> {
        self.articles.get(link).or_else(|| self.articles.get(self.resolve(link))).copied()
    }

    /// It is an article's address, or a short link whose long one is known.
    pub fn knows(&self, link: LinkKey) -> bool {
        self.articles.get(link).is_some() || self.short_links.targets.get(link).is_some()
    }

    /// The spelling of an address that a short link stands for.
    pub fn address(&self, link: LinkKey) -> Option<&str> {
        self.short_links.addresses.get(link).map(AsRef::as_ref)
    }

    /// Given the links of each tweet: how many have some, and all of them short and unknown.
    pub fn unresolved_among(&self, tweets: &[Vec<CanonicalUrl>]) -> usize {
        let is_unresolved =
            |link: &CanonicalUrl| self.shorteners.has(link.as_str()) && !self.knows(link.key());
        tweets.iter().filter(|links| !links.is_empty() && links.iter().all(is_unresolved)).count()
    }

    /// The same count among the stored tweets in `window` that a request's `period` selects.
    pub fn unresolved_in(&self, corpus: &Corpus, window: Period, period: Period) -> usize {
        let resolution = Resolution {
            shorteners: &self.shorteners,
            revision: self.revision,
            is_known: &|link| self.knows(link),
        };
        corpus.unresolved(window.within(period), period == Period::ALWAYS, &resolution)
    }

    pub fn short_links_revision(&self) -> i64 {
        self.short_links.revision
    }

    pub fn empty(shorteners: Arc<Shorteners>) -> Self {
        Self { shorteners, revision: 0, deleted: 0, articles: Arc::default(), short_links: Arc::default() }
    }

    /// With the changes up to a later revision, by which `deleted` articles have been deleted.
    pub async fn updated(&self, db: &Database, revision: i64, deleted: i64) -> Result<Self> {
        let mut short_links = self.short_links.clone();
        for (short, long, address) in sql::short_links_since(db, self.revision).await? {
            let short_links = Arc::make_mut(&mut short_links);
            short_links.revision = revision;
            short_links.targets.set(short, (short != long).then_some(long));
            if short != long {
                short_links.addresses.set(long, Some(address.into()));
            }
        }
        let (mut articles, since) =
            if self.deleted == deleted { (self.articles.clone(), self.revision) } else { Default::default() };
        for (link, article) in sql::article_links_since(db, since).await? {
            Arc::make_mut(&mut articles).set(link, Some(article));
        }
        Ok(Self { shorteners: self.shorteners.clone(), revision, deleted, articles, short_links })
    }
}
