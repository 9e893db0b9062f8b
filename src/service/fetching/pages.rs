//! Giving an article the text of its page, and never that of another page.

use super::Failure;
use crate::fetch::{Document, Validators};
use crate::formats::limits::MAX_RECORD_BYTES;
use crate::formats::{self, NoArticle, Page};
use crate::links::LinkKey;
use crate::records::{Article, ArticleKey, ArticleRecord, TextState};
use crate::service::Service;
use crate::service::submission::{MAX_ALIASES, Submission};
use crate::store::{Catalog, Fetch, FetchOutcome};

/// Starts the `text_problem` of an article whose page was tried.
pub const FETCH_FAILED: &str = "the page gave no text: ";

/// A page, with the address at which it was found.
struct Found {
    page: Page,
    url: String,
}

impl Service {
    pub(super) async fn fetch_page(&self, fetch: &Fetch) -> Result<FetchOutcome, Failure> {
        let key = ArticleKey(fetch.key);
        if !self.store.spec(key).await?.is_some_and(|spec| awaits(&spec.article, fetch)) {
            return Ok(FetchOutcome::Done);
        }
        let found = self.find_page(&fetch.url).await;

        // The article may have changed while its page was on its way.
        let mut catalog = self.store.catalog().await?;
        let stored = catalog.articles(&[], &Vec::from_iter(LinkKey::of(&fetch.url))).await?;
        let Some(mut article) =
            stored.into_iter().find(|article| article.key == key && awaits(article, fetch))
        else {
            return Ok(FetchOutcome::Done);
        };
        let filled = match found {
            Ok(found) => fill(&mut article, found, &mut catalog).await,
            Err(failure) => Err(failure),
        };
        if let Err(failure) = &filled {
            article.text_state =
                failure.retry_after(fetch).map_or(TextState::Missing, |_| TextState::Pending);
            article.text_problem = Some(format!("{FETCH_FAILED}{}", failure.reason));
        }
        catalog.update_articles(&[&article]).await?;
        self.publish(catalog).await?;
        filled.map(|()| FetchOutcome::Done)
    }

    async fn find_page(&self, url: &str) -> Result<Found, Failure> {
        let document =
            self.config.fetching.fetcher.get(url, &Validators::default(), MAX_RECORD_BYTES).await?;
        let Document { url: landed, media_type, charset, body, .. } =
            document.ok_or(Failure::lasting(NoArticle::NoText))?;
        if let Some(other) = media_type.filter(|kind| !kind.contains("html")) {
            return Err(Failure::lasting(format!("it is {other:.60}, not HTML")));
        }
        let asked = url.to_owned();
        let read = move || {
            let page =
                formats::read_page(&formats::decode_document(&body, charset.as_deref()), landed.as_str())?;
            page.check_redirect(&asked, &landed).map(|()| Found { page, url: landed.into() })
        };
        self.compute(read).await?.map_err(Failure::lasting)
    }
}

fn awaits(article: &Article, fetch: &Fetch) -> bool {
    let was_tried = article.text_problem.as_ref().is_some_and(|problem| problem.starts_with(FETCH_FAILED));
    article.url == fetch.url && (article.text_state == TextState::Pending || was_tried)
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
        title: page.title,
        body: page.body,
        language: article.language.clone().or(page.language),
        published_at: article.published_at.or(page.published_at),
        updated_at: article.updated_at.or(page.updated_at),
        ..ArticleRecord::default()
    };
    let submission = Submission::new(record, false)?;
    aliases.truncate(MAX_ALIASES.saturating_sub(article.aliases.len()));
    catalog.add_links(&Vec::from_iter(aliases.iter().map(|(link, _)| (*link, article.key)))).await?;
    submission.apply_to(article);
    article.aliases.extend(aliases.into_iter().map(|(_, address)| address));
    Ok(())
}
