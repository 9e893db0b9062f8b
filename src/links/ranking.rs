//! The addresses that tweets share, registered or not: how the first paper finds its news.

use std::cmp::Reverse;
use std::sync::Arc;

use newsecho_core::corpus::Corpus;
use newsecho_core::links::{self, LinkKey};
use newsecho_core::records::{ArticleId, Period};
use rustc_hash::FxHashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::Links;
use super::order::{Census, LinkOrder, LinkPosition};
use crate::articles::directory::Directory;
use crate::http::Page;
use crate::runtime::{Kept, Result};
use crate::{articles, tweets};

#[derive(Serialize, ToSchema)]
pub struct SharedLink {
    /// The canonical spelling.
    pub url: String,
    /// As a post spelt it, without its tracking. Register this one, as the site may not serve the canonical spelling.
    pub shared_as: String,
    pub domain: String,
    /// With their retweets, and with the short links that are known to lead here.
    pub tweets: u32,
    /// The article registered at this address.
    pub article: Option<ArticleId>,
}

impl Links {
    pub async fn shared_links(
        self: Arc<Self>,
        period: Period,
        outlet: Option<String>,
        after: Option<LinkPosition>,
        limit: usize,
    ) -> Result<Page<SharedLink, LinkPosition>> {
        let (corpus, directory) = (self.tweets.corpus().await?, self.articles.directory().await?);
        let question = (directory.short_links_revision(), period, outlet.clone());
        let rank = |earlier: Option<Kept<_, Arc<LinkOrder>>>| {
            let (corpus, directory) = (corpus.clone(), directory.clone());
            self.admission.compute(move || {
                let census =
                    Census { corpus: &corpus, directory: &directory, period, outlet: outlet.as_deref() };
                Arc::new(census.order(earlier.as_ref().map(|earlier| &*earlier.value)))
            })
        };
        let order = self.rankings.get(&question, corpus.version, rank).await?;
        let ranking = &order.positions;
        let rest = &ranking[ranking.partition_point(|&position| Some(position) <= after)..];
        let page = &rest[..limit.min(rest.len())];
        let registered: Vec<_> = page.iter().filter_map(|position| directory.article(position.1)).collect();
        let ids: FxHashMap<_, _> =
            articles::sql::article_ids(&self.db, &registered).await?.into_iter().collect();
        let sharers =
            Vec::from_iter(page.iter().filter_map(|position| Some(corpus.linking(position.1).next()?.id())));
        let sharers = tweets::sql::tweets(&self.db, &sharers).await?;
        let sharers = FxHashMap::from_iter(sharers.iter().map(|tweet| (tweet.id.as_str(), tweet)));
        let item = |&position: &LinkPosition| {
            let LinkPosition(Reverse(tweets), link) = position;
            let url = address(&corpus, &directory, link);
            let article = directory.article(link).and_then(|key| ids.get(&key).cloned());
            let shared_as = corpus
                .linking(link)
                .next()
                .and_then(|sharer| links::as_shared(sharers.get(sharer.id())?, link));
            (
                SharedLink {
                    url: url.to_owned(),
                    shared_as: shared_as.unwrap_or_else(|| url.to_owned()),
                    domain: links::domain_of(url).to_owned(),
                    tweets,
                    article,
                },
                position,
            )
        };
        Ok(page.iter().map(item).collect())
    }
}

fn address<'a>(corpus: &'a Corpus, directory: &'a Directory, link: LinkKey) -> &'a str {
    directory.address(link).or_else(|| corpus.address(link)).unwrap_or_default()
}
