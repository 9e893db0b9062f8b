//! The embed: what a news page may show of its article in public.

pub mod choice;
pub mod editing;
pub mod post;
pub mod routes;
pub mod sql;

use std::sync::Arc;
use std::time::Duration;

use newsecho_core::links::{CanonicalUrl, LinkKey};
use newsecho_core::records::ArticleKey;
use serde::Serialize;
use utoipa::ToSchema;

use self::post::PublicPost;
use crate::articles::{self, Articles, unknown_article};
use crate::counting;
use crate::runtime::{Admission, Cache, Database, Entry, Error, Result, Runtime, codes};
use crate::tweets::Tweets;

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

pub struct Embeds {
    db: Database,
    admission: Admission,
    articles: Arc<Articles>,
    tweets: Arc<Tweets>,
    /// `None` for an address that is no article's. By this server's removals of tweets, so that each shows at once.
    replies: Cache<LinkKey, u64, Option<Arc<Embed>>>,
    /// The ids of an article's best posts, by the stamp of its counts.
    shortlists: Cache<ArticleKey, i64, Arc<Vec<String>>>,
}

impl Embeds {
    pub fn new(runtime: &Runtime, articles: &Arc<Articles>, tweets: &Arc<Tweets>) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            admission: runtime.admission.clone(),
            articles: articles.clone(),
            tweets: tweets.clone(),
            replies: Cache::new(CACHED_ARTICLES),
            shortlists: Cache::new(CACHED_ARTICLES),
        })
    }

    pub async fn embed(&self, url: &str, limit: usize) -> Result<Embed> {
        let invalid = |detail| Error::new(codes::INVALID_PARAMETER, detail);
        Error::unless_within(codes::INVALID_PARAMETER, "limit", limit, 0..=MAX_POSTS)?;
        let link = CanonicalUrl::parse(url).map_err(|error| invalid(format!("`url`: {error}")))?.key();
        let serves =
            |last: &Entry<u64, _>, &removals: &u64| last.basis >= removals && last.age() < REPLY_LIFE;
        let embed =
            self.replies.get_if(&link, self.tweets.removals(), serves, |_| self.read_embed(link)).await?;
        let embed = embed.ok_or_else(|| unknown_article(url))?;
        Ok(Embed { posts: embed.posts.iter().take(limit).cloned().collect(), ..*embed })
    }

    async fn read_embed(&self, link: LinkKey) -> Result<Option<Arc<Embed>>> {
        let Some(article) = articles::sql::article_at(&self.db, link).await? else { return Ok(None) };
        let (counts, stamp) = counting::sql::stamped_counts(&self.db, article.key).await?;
        Ok(Some(Arc::new(Embed {
            linked: counts.linked,
            related: article.is_matched().then_some(counts.related),
            total: counts.linked + counts.related,
            posts: self.public_posts(article.key, stamp, MAX_POSTS).await?,
        })))
    }
}
