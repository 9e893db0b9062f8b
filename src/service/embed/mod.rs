//! What a news page may show of its article's echo.

mod choice;
mod featuring;
mod hiding;
mod post;

use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quick_cache::sync::Cache;
use serde::Serialize;
use utoipa::ToSchema;

use super::articles::unknown_article;
use super::{Error, Result, Service, codes};
use crate::links::{CanonicalUrl, LinkKey};
use crate::records::ArticleKey;
use choice::Shortlist;
pub(super) use post::PublicPost;

const MAX_POSTS: usize = 20;
const CACHED_ARTICLES: usize = 2000;

/// However many read a page, the database is asked about it once in this time.
const REPLY_LIFE: Duration = Duration::from_secs(1);

#[derive(Clone, Serialize, ToSchema)]
pub struct Embed {
    /// Tweets that link the article.
    #[schema(example = 120)]
    pub linked: i64,
    /// Tweets that talk about it without linking it. Null while it has no text to compare them with.
    #[schema(required, example = 340)]
    pub related: Option<i64>,
    #[schema(example = 460)]
    pub total: i64,
    /// The best first.
    pub posts: Vec<PublicPost>,
}

pub(super) struct Embeds {
    /// `None` for an address that is no article's.
    replies: Cache<LinkKey, Arc<(Instant, Option<Embed>)>>,
    shortlists: Cache<ArticleKey, Arc<Shortlist>>,
}

impl Default for Embeds {
    fn default() -> Self {
        Self { replies: Cache::new(CACHED_ARTICLES), shortlists: Cache::new(CACHED_ARTICLES) }
    }
}

impl Embeds {
    /// Makes a removal show in this process's very next reply.
    pub fn outdate(&self) {
        self.replies.clear();
    }
}

impl Service {
    pub async fn embed(&self, url: &str, limit: usize) -> Result<Embed> {
        let invalid = |detail| Error::new(codes::INVALID_PARAMETER, detail);
        Error::unless_within(codes::INVALID_PARAMETER, "limit", limit, 0..=MAX_POSTS)?;
        let link = CanonicalUrl::parse(url).map_err(|error| invalid(format!("`url`: {error}")))?.key();
        let read = async { self.read_embed(link).await.map(|embed| (Instant::now(), embed)) };
        let reply = cached(&self.embeds.replies, link, |(made, _)| made.elapsed() < REPLY_LIFE, read).await?;
        let embed = reply.1.as_ref().ok_or_else(|| unknown_article(url))?;
        Ok(Embed { posts: embed.posts.iter().take(limit).cloned().collect(), ..*embed })
    }

    async fn read_embed(&self, link: LinkKey) -> Result<Option<Embed>> {
        let Some(article) = self.store.article_at(link).await? else { return Ok(None) };
        let (counts, stamp) = self.store.stamped_counts(article.key).await?;
        Ok(Some(Embed {
            linked: counts.linked,
            related: article.is_matched().then_some(counts.related),
            total: counts.linked + counts.related,
            posts: self.public_posts(article.key, stamp, MAX_POSTS).await?,
        }))
    }
}

/// Of the callers that find no fresh value, one makes it and the others wait.
async fn cached<Key: Hash + Eq + Clone, Value>(
    cache: &Cache<Key, Arc<Value>>,
    key: Key,
    is_fresh: impl Fn(&Value) -> bool,
    make: impl Future<Output = Result<Value>>,
) -> Result<Arc<Value>> {
    cache.remove_if(&key, |value| !is_fresh(value));
    cache.get_or_insert_async(&key, async { make.await.map(Arc::new) }).await
}
