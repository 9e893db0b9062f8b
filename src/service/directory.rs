//! Which article each address belongs to, and what short links stand for, kept in memory for counting.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tokio::sync::Mutex;

use super::{Result, Service};
use crate::links::LinkKey;
use crate::records::ArticleKey;

#[derive(Default)]
pub(super) struct DirectoryCache(Mutex<Arc<Directory>>);

#[derive(Default)]
pub(super) struct Directory {
    revision: i64,
    /// How many articles had been deleted. Until another is, addresses are only added.
    deleted: i64,
    articles: Arc<FxHashMap<LinkKey, ArticleKey>>,
    short_links: Arc<ShortLinks>,
}

#[derive(Default, Clone)]
struct ShortLinks {
    /// The revision of the catalog at which they last changed.
    revision: i64,
    targets: FxHashMap<LinkKey, LinkKey>,
    addresses: FxHashMap<LinkKey, Arc<str>>,
}

impl Directory {
    /// What a short link stands for. Any other link stands for itself.
    pub fn resolve(&self, link: LinkKey) -> LinkKey {
        self.short_links.targets.get(&link).copied().unwrap_or(link)
    }

    pub fn article(&self, link: LinkKey) -> Option<ArticleKey> {
        self.articles.get(&link).or_else(|| self.articles.get(&self.resolve(link))).copied()
    }

    /// It is an article's address, or a short link whose long one is known.
    pub fn knows(&self, link: LinkKey) -> bool {
        self.articles.contains_key(&link) || self.short_links.targets.contains_key(&link)
    }

    /// The spelling of an address that a short link stands for.
    pub fn address(&self, link: LinkKey) -> Option<&str> {
        self.short_links.addresses.get(&link).map(AsRef::as_ref)
    }

    pub fn revision(&self) -> i64 {
        self.revision
    }

    pub fn short_links_revision(&self) -> i64 {
        self.short_links.revision
    }
}

impl Service {
    pub(super) async fn directory(&self) -> Result<Arc<Directory>> {
        let (revision, deleted) = self.store.catalog_history().await?;
        let mut known = self.directory.0.lock().await;
        if known.revision < revision {
            let mut short_links = known.short_links.clone();
            for (short, long, address) in self.store.short_links_since(known.revision).await? {
                let short_links = Arc::make_mut(&mut short_links);
                short_links.revision = revision;
                if short == long {
                    short_links.targets.remove(&short);
                } else {
                    short_links.targets.insert(short, long);
                    short_links.addresses.insert(long, address.into());
                }
            }
            let (mut articles, since) = if known.deleted == deleted {
                (known.articles.clone(), known.revision)
            } else {
                Default::default()
            };
            for (link, article) in self.store.article_links_since(since).await? {
                Arc::make_mut(&mut articles).insert(link, article);
            }
            *known = Arc::new(Directory { revision, deleted, articles, short_links });
        }
        Ok(known.clone())
    }
}
