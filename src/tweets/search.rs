//! Searching all stored posts.

use std::sync::Arc;

use newsecho_core::corpus::{Doc, Search, SearchPlace};
use newsecho_core::records::Tweet;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Tweets, sql};
use crate::http::Page;
use crate::http::params::invalid_parameter;
use crate::runtime::Result;

/// The index has no engagement, so ordering by it reads a row for each post that is found.
const MAX_RANKED: usize = 100_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SearchOrder {
    #[default]
    Newest,
    Oldest,
    /// The most likes, reposts, replies and quotes first. For searches that find up to 100,000 posts.
    Engagement,
}

/// A post's engagement, where that is the order, and its place in time.
#[derive(Clone, Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct SearchPosition(i64, SearchPlace);

impl Tweets {
    pub async fn search(
        self: Arc<Self>,
        search: Search,
        order: SearchOrder,
        after: Option<SearchPosition>,
        limit: usize,
    ) -> Result<Page<Tweet, SearchPosition>> {
        if search.has_operators() {
            return Err(invalid_parameter(
                "`q` finds posts with all its words: it has no OR, NOT or -word".into(),
            ));
        }
        if search.is_too_common() {
            return Err(invalid_parameter("`q` has only words too common to search for: add another".into()));
        }
        let (corpus, start) = (self.corpus().await?, after.clone().map(|after| after.1));
        let find = move || {
            let docs = match order {
                SearchOrder::Engagement => search.all(&corpus),
                _ => search.page(&corpus, order == SearchOrder::Newest, start.as_ref(), limit),
            };
            let position = |doc: &Doc| SearchPosition(0, (doc.time(), doc.id().to_owned()));
            (docs.len() <= MAX_RANKED).then(|| Vec::from_iter(docs.iter().map(position)))
        };
        let too_many = || {
            invalid_parameter(format!(
                "over {MAX_RANKED} posts fit, too many to order by engagement: narrow the search"
            ))
        };
        let mut found = self.admission.compute(find).await?.ok_or_else(too_many)?;
        if order == SearchOrder::Engagement {
            let engagements = sql::engagements(&self.db, &ids(&found)).await?;
            found
                .iter_mut()
                .for_each(|post| post.0 = engagements.get(&post.1.1).map_or(0, |counts| counts.total()));
            found.retain(|post| after.as_ref().is_none_or(|after| post < after));
            found.sort_unstable_by(|a, b| b.cmp(a));
            found.truncate(limit);
        }
        let mut stored = sql::tweets(&self.db, &ids(&found)).await?.into_iter().peekable();
        Ok(found
            .into_iter()
            .filter_map(|post| Some((stored.next_if(|tweet| tweet.id.as_str() == post.1.1)?, post)))
            .collect())
    }
}

fn ids(found: &[SearchPosition]) -> Vec<&str> {
    found.iter().map(|post| post.1.1.as_str()).collect()
}
