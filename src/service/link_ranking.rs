//! The addresses that tweets share, registered or not: how the first paper finds its news.

use std::cmp::Reverse;
use std::sync::Arc;

use quick_cache::sync::Cache;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::directory::Directory;
use super::{Page, Result, Service};
use crate::corpus::{Corpus, Version};
use crate::links::{self, LinkKey};
use crate::matching::verdict::lineage;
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LinkPosition(Reverse<u32>, LinkKey);

/// The versions of the tweets and of the short links, the period, and the outlet.
type Question = (Version, i64, Period, Option<String>);

pub(super) struct LinkRankings(Cache<Question, Arc<Vec<LinkPosition>>>);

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
        let question = (corpus.version, directory.short_links_revision(), period, outlet.clone());
        let (tweets, known) = (corpus.clone(), directory.clone());
        let rank = self.compute(move || Arc::new(rank(&tweets, &known, period, outlet.as_deref())));
        let ranking = self.link_rankings.0.get_or_insert_async(&question, rank).await?;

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

fn rank(corpus: &Corpus, directory: &Directory, period: Period, outlet: Option<&str>) -> Vec<LinkPosition> {
    let mut counts: FxHashMap<LinkKey, u32> = FxHashMap::default();
    let mut shared = Vec::new();
    for doc in corpus.during(period).docs() {
        shared.extend(lineage(corpus, doc).flat_map(|doc| doc.links()).map(|&link| directory.resolve(link)));
        shared.sort_unstable();
        shared.dedup();
        shared.drain(..).for_each(|link| *counts.entry(link).or_default() += 1);
    }
    let is_wanted = |link| {
        outlet
            .is_none_or(|outlet| links::is_within(links::domain_of(address(corpus, directory, link)), outlet))
    };
    let wanted = counts.into_iter().filter(|&(link, _)| is_wanted(link));
    let mut ranking: Vec<_> = wanted.map(|(link, tweets)| LinkPosition(Reverse(tweets), link)).collect();
    ranking.sort_unstable();
    ranking
}
