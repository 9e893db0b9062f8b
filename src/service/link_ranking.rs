//! The addresses that tweets share, registered or not: how the first paper finds its news.

use std::cmp::Reverse;
use std::sync::Arc;

use quick_cache::sync::Cache;
use rustc_hash::FxHashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::directory::Directory;
use super::link_order::{Census, LinkOrder, LinkPosition};
use super::{Page, Result, Service};
use crate::corpus::Corpus;
use crate::links::{self, LinkKey};

use crate::records::{ArticleId, Period};

const CACHED_RANKINGS: usize = 8;

#[derive(Serialize, ToSchema)]
pub struct SharedLink {
    /// The canonical spelling.
    pub url: String,
    pub domain: String,
    /// With their retweets, and with the short links that are known to lead here.
    pub tweets: u32,
    /// The article registered at this address.
    pub article: Option<ArticleId>,
}

/// The revision of the short links, the period, and the outlet.
type Question = (i64, Period, Option<String>);

pub(super) struct LinkRankings(Cache<Question, Arc<LinkOrder>>);

impl Default for LinkRankings {
    fn default() -> Self {
        Self(Cache::new(CACHED_RANKINGS))
    }
}

impl Service {
    pub async fn shared_links(
        self,
        period: Period,
        outlet: Option<String>,
        after: Option<LinkPosition>,
        limit: usize,
    ) -> Result<Page<SharedLink, LinkPosition>> {
        let (corpus, directory) = (self.corpus().await?, self.directory().await?);
        let question = (directory.short_links_revision(), period, outlet.clone());
        let order = match self.link_rankings.0.get(&question) {
            Some(order) if order.version == corpus.version => order,
            earlier => {
                let (corpus, directory) = (corpus.clone(), directory.clone());
                let rank = move || {
                    let census =
                        Census { corpus: &corpus, directory: &directory, period, outlet: outlet.as_deref() };
                    Arc::new(census.order(earlier.as_deref()))
                };
                let order = self.compute(rank).await?;
                self.link_rankings.0.insert(question, order.clone());
                order
            }
        };

        let ranking = &order.positions;
        let rest = &ranking[ranking.partition_point(|&position| Some(position) <= after)..];
        let page = &rest[..limit.min(rest.len())];
        let registered: Vec<_> = page.iter().filter_map(|position| directory.article(position.1)).collect();
        let ids: FxHashMap<_, _> = self.store.article_ids(&registered).await?.into_iter().collect();
        let item = |&position: &LinkPosition| {
            let LinkPosition(Reverse(tweets), link) = position;
            let url = address(&corpus, &directory, link);
            let article = directory.article(link).and_then(|key| ids.get(&key).cloned());
            (
                SharedLink { url: url.to_owned(), domain: links::domain_of(url).to_owned(), tweets, article },
                position,
            )
        };
        Ok(page.iter().map(item).collect())
    }
}

fn address<'a>(corpus: &'a Corpus, directory: &'a Directory, link: LinkKey) -> &'a str {
    directory.address(link).or_else(|| corpus.address(link)).unwrap_or_default()
}
