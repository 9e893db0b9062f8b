//! Giving an article the text of its page, and never that of another page.

use std::ops::ControlFlow;
use std::sync::Arc;

use newsecho_core::formats::limits::MAX_RECORD_BYTES;
use newsecho_core::formats::{self, NoArticle, Page};
use newsecho_core::links::LinkKey;
use newsecho_core::records::{Article, ArticleId, ArticleKey, ArticleRecord, TextState};

use super::details::ArticleDetail;
use super::sql::{self, Catalog};
use super::submission::{FETCH_FAILED, MAX_ALIASES, Submission};
use super::{Articles, unknown_article};
use crate::runtime::outbound::client::{Document, Validators};
use crate::runtime::outbound::error::FetchError;
use crate::runtime::outbound::fetch_jobs::Failure;
use crate::runtime::{Error, Job, Outcome, Result, codes};

/// Pages in a row that only forward to another.
const MAX_FORWARDINGS: usize = 2;

/// A page, with the address at which it was found.
struct Found {
    page: Page,
    url: String,
}

impl Articles {
    /// Queues the page of an article that has no body, or only a feed's summary.
    pub async fn request_page(&self, id: &ArticleId) -> Result<ArticleDetail> {
        let mut catalog = Catalog::open(&self.db).await?;
        let mut article =
            catalog.articles(&[id.as_str()], &[]).await?.pop().ok_or_else(|| unknown_article(id.as_str()))?;
        if article.body.is_some() && !article.is_teaser {
            return Err(Error::new(
                codes::ARTICLE_CONFLICT,
                "the article has its text, which the page would replace: clear its `body` first",
            ));
        }
        (article.is_teaser, article.text_problem) = (article.has_text(), None);
        if !article.has_text() {
            article.text_state = TextState::Pending;
        }
        catalog.update_articles(&[&article]).await?;
        catalog.queue_pages(&[&article]).await?;
        catalog.publish(&self.changes).await?;
        self.detail_of(article).await
    }

    pub async fn fetch_page(self: Arc<Self>, job: Arc<Job>) -> Result<Outcome> {
        Ok(self
            .fill_from_page(&job)
            .await
            .map_or_else(|failure| failure.outcome(&job), |()| Outcome::default()))
    }

    async fn fill_from_page(&self, job: &Job) -> Result<(), Failure> {
        let is_waiting = |article: &Article| article.key.0 == job.key && awaits_page(article, &job.argument);
        let Some((_, id)) = sql::article_ids(&self.db, &[ArticleKey(job.key)]).await?.pop() else {
            return Ok(());
        };
        if !sql::article(&self.db, &id).await?.as_ref().is_some_and(is_waiting) {
            return Ok(());
        }
        let found = self.find_page(&job.argument).await;

        // The article may have changed while its page was on its way.
        let mut catalog = Catalog::open(&self.db).await?;
        let Some(mut article) = catalog.articles(&[id.as_str()], &[]).await?.into_iter().find(is_waiting)
        else {
            return Ok(());
        };
        let filled = match found {
            Ok(found) => fill(&mut article, found, &mut catalog).await,
            Err(failure) => Err(failure),
        };
        if let Err(failure) = &filled {
            if !article.has_text() {
                article.text_state =
                    failure.retry_after(job).map_or(TextState::Missing, |_| TextState::Pending);
            }
            article.text_problem = Some(format!("{FETCH_FAILED}{}", failure.reason));
        }
        if filled.is_ok() {
            catalog.update_articles(&[&article]).await?;
        } else {
            catalog.note_text_problem(&article).await?;
        }
        catalog.publish(&self.changes).await?;
        filled
    }

    async fn find_page(&self, url: &str) -> Result<Found, Failure> {
        let (mut address, visit) = (url.to_owned(), self.fetcher.visit());
        for _ in 0..=MAX_FORWARDINGS {
            let document = visit.get(&address, &Validators::default(), MAX_RECORD_BYTES).await?;
            let Document { url: landed, media_type, charset, body, .. } =
                document.ok_or(Failure::lasting(NoArticle::NoText))?;
            if let Some(other) = media_type.filter(|kind| !kind.contains("html")) {
                return Err(Failure::lasting(format!("it is {other:.60}, not HTML")));
            }
            let asked = url.to_owned();
            let read = move || {
                let html = formats::decode_document(&body, charset.as_deref());
                let page = match formats::read_page(&html, landed.as_str()) {
                    Err(stub @ NoArticle::Forwarding) => {
                        return formats::refresh_target(&html, &landed)
                            .map(ControlFlow::Continue)
                            .ok_or(stub);
                    }
                    page => page?,
                };
                page.check_redirect(&asked, &landed)
                    .map(|()| ControlFlow::Break(Found { page, url: landed.into() }))
            };
            match self.admission.compute(read).await?.map_err(Failure::lasting)? {
                ControlFlow::Break(found) => return Ok(found),
                ControlFlow::Continue(next) => address = next.into(),
            }
        }
        Err(FetchError::Redirects.into())
    }
}

fn awaits_page(article: &Article, url: &str) -> bool {
    let was_tried = article.text_problem.as_ref().is_some_and(|problem| problem.starts_with(FETCH_FAILED));
    article.url == url && (article.text_state == TextState::Pending || article.is_teaser || was_tried)
}

/// Leaves the article as it was if this fails. What the user gave is kept.
async fn fill(
    article: &mut Article,
    Found { page, url }: Found,
    catalog: &mut Catalog,
) -> Result<(), Failure> {
    let mut aliases = Vec::new();
    for (address, is_landing) in [(Some(url), true), (page.canonical_url, false)] {
        let Some((link, address)) = address.and_then(|address| Some((LinkKey::of(&address)?, address)))
        else {
            continue;
        };
        match catalog.articles(&[], &[link]).await?.pop() {
            Some(other) if other.key != article.key && is_landing => {
                return Err(Failure::lasting(format!("it redirects to the article `{}`", other.id)));
            }
            None if aliases.iter().all(|(taken, _)| *taken != link) => aliases.push((link, address)),
            _ => {}
        }
    }
    let record = ArticleRecord {
        title: article.title.clone().or(page.title),
        body: page.body.filter(|body| body.len() > article.body().len()),
        section: article.section.clone().or(page.section),
        byline: article.byline.clone().or(page.byline),
        language: article.language.clone().or(page.language),
        published_at: article.published_at.or(page.published_at),
        updated_at: article.updated_at.or(page.updated_at),
        ..ArticleRecord::default()
    };
    let submission = Submission::new(record, false)?;
    aliases.truncate(MAX_ALIASES.saturating_sub(article.aliases.len()));
    catalog.add_links(&Vec::from_iter(aliases.iter().map(|(link, _)| (*link, article.key)))).await?;
    article.is_teaser = false;
    submission.apply_to(article);
    article.aliases.extend(aliases.into_iter().map(|(_, address)| address));
    Ok(())
}
