//! Deciding which article a record names, and saving it.

use std::collections::BTreeMap;

use newsecho_core::links::{CanonicalUrl, LinkKey};
use newsecho_core::records::collision::RowNumbers;
use newsecho_core::records::{Article, ArticleId, ArticleKey};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::Articles;
use super::sql::Catalog;
use super::submission::{Address, MAX_ALIASES, Submission};
use crate::ingest::{Effect, UploadId, UploadKind};
use crate::runtime::{Error, Result, codes};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Registered {
    Inserted,
    Updated,
    Unchanged,
}

impl Articles {
    /// In one transaction, with an outcome for each submission.
    pub async fn register(
        &self,
        mut submissions: Vec<Submission>,
        upload: Option<UploadId>,
    ) -> Result<Vec<Result<(Article, Registered)>>> {
        let made_ids: Vec<_> = submissions.iter().filter_map(id_for).collect();
        let addresses = submissions
            .iter()
            .flat_map(|given| given.url.iter().chain(&given.aliases).chain(&given.page_url));
        let links: Vec<_> = addresses.map(|address| address.canonical.key()).collect();
        let mut catalog = Catalog::open(&self.db).await?;
        let stored =
            catalog.articles(&made_ids.iter().map(ArticleId::as_str).collect::<Vec<_>>(), &links).await?;
        let mut register = Register::of(&stored);
        let ids = submissions.iter().filter_map(|submission| submission.id.as_ref()).map(ArticleId::as_str);
        let row_numbers = upload.map(|_| RowNumbers::among(ids));
        let take = |submission: &mut Submission| {
            if row_numbers
                .as_ref()
                .is_some_and(|numbers| register.is_numbered_as_another(submission, numbers))
            {
                submission.id = None;
            }
            register.take(submission, || catalog.next_key())
        };
        let outcomes: Vec<_> = submissions.iter_mut().map(take).collect();

        let stored: FxHashMap<_, _> = stored.iter().map(|article| (article.key, article)).collect();
        let changed =
            register.articles.values().filter(|&article| stored.get(&article.key) != Some(&article));
        let (updated, inserted): (Vec<_>, Vec<_>) =
            changed.partition(|article| stored.contains_key(&article.key));
        let named = outcomes.iter().flatten().map(|(article, _)| &register.articles[&article.key]);
        if let Some(upload) = upload {
            let effect = |article: &Article| match stored.get(&article.key) {
                Some(&before) if before == article => Effect::Repeated,
                Some(before) => Effect::Replaced(json!(before)),
                None => Effect::Added,
            };
            let effects = named.map(|article| (article.key.0, effect(article))).collect();
            catalog.note_upload(upload, UploadKind::Articles, effects).await?;
        } else {
            // Taking an upload back must not undo what was saved since in another way.
            catalog.detach_from_uploads(&Vec::from_iter(named.map(|article| article.key))).await?;
        }
        if inserted.is_empty() && updated.is_empty() {
            catalog.commit_unchanged().await?;
        } else {
            catalog.insert_articles(&inserted).await?;
            catalog.update_articles(&updated).await?;
            catalog.queue_pages(&[inserted, updated].concat()).await?;
            catalog.add_links(&register.new_links).await?;
            catalog.publish(&self.changes).await?;
        }
        Ok(outcomes)
    }
}

/// The caller's id, or one that the address alone decides, so that a study gets the same ids each time.
fn id_for(submission: &Submission) -> Option<ArticleId> {
    let made = || ArticleId::new(format!("a{:016x}", submission.url.as_ref()?.canonical.key().0)).ok();
    submission.id.clone().or_else(made)
}

/// The articles that a batch touches, as they stand after the records so far.
#[derive(Default)]
struct Register {
    articles: BTreeMap<ArticleKey, Article>,
    by_id: FxHashMap<ArticleId, ArticleKey>,
    by_link: FxHashMap<LinkKey, ArticleKey>,
    new_links: Vec<(LinkKey, ArticleKey)>,
}

impl Register {
    fn of(stored: &[Article]) -> Self {
        let mut register = Self::default();
        for article in stored {
            let links =
                article.aliases.iter().chain([&article.url]).filter_map(|address| LinkKey::of(address));
            register.by_link.extend(links.map(|link| (link, article.key)));
            register.by_id.insert(article.id.clone(), article.key);
            register.articles.insert(article.key, article.clone());
        }
        register
    }

    fn take(
        &mut self,
        submission: &Submission,
        new_key: impl FnOnce() -> ArticleKey,
    ) -> Result<(Article, Registered)> {
        let before = self.named_by(submission)?.cloned();
        let mut article = match (&before, id_for(submission), &submission.url) {
            (Some(before), ..) => before.clone(),
            (None, Some(id), Some(url)) => blank(new_key(), id, url),
            _ => return Err(Error::new(codes::INVALID_FIELD, "a new article needs its `url`")),
        };
        submission.apply_to(&mut article);
        let mut added: Vec<LinkKey> = Vec::new();
        if let Some(url) =
            submission.url.as_ref().filter(|url| before.is_none() || url.written != article.url)
        {
            added.extend(Some(url.canonical.key()).filter(|link| !self.by_link.contains_key(link)));
            if before.is_some() {
                move_to(&mut article, url);
            }
        }
        for alias in submission.aliases.iter().chain(&submission.page_url) {
            let link = alias.canonical.key();
            if !self.by_link.contains_key(&link) && !added.contains(&link) {
                added.push(link);
                article.aliases.push(alias.written.clone());
            }
        }
        if article.aliases.len() > MAX_ALIASES {
            return Err(Error::new(
                codes::INVALID_FIELD,
                format!("an article has at most {MAX_ALIASES} `aliases`, old addresses included"),
            ));
        }
        self.by_link.extend(added.iter().map(|&link| (link, article.key)));
        self.new_links.extend(added.iter().map(|&link| (link, article.key)));
        self.by_id.insert(article.id.clone(), article.key);
        self.articles.insert(article.key, article.clone());
        let how = before.map_or(Registered::Inserted, |before| {
            if before == article { Registered::Unchanged } else { Registered::Updated }
        });
        Ok((article, how))
    }

    /// Its id only counts the rows of its file, and is that of an article with which it has nothing in common.
    fn is_numbered_as_another(&self, submission: &Submission, numbers: &RowNumbers) -> bool {
        let id = submission.id.as_ref().filter(|id| numbers.has(id.as_str()));
        let (Some(key), Some(url)) = (id.and_then(|id| self.by_id.get(id)), &submission.url) else {
            return false;
        };
        let (held, slug) =
            (&self.articles[key], |url: &CanonicalUrl| url.as_str().rsplit('/').next().map(str::to_owned));
        self.by_link.get(&url.canonical.key()) != Some(key)
            && CanonicalUrl::parse(&held.url).is_ok_and(|held| slug(&held) != slug(&url.canonical))
            && !submission.resembles(held)
    }

    fn named_by(&self, submission: &Submission) -> Result<Option<&Article>> {
        let owner =
            |address: &Address| self.by_link.get(&address.canonical.key()).map(|key| &self.articles[key]);
        let by_id = id_for(submission).and_then(|id| self.by_id.get(&id)).map(|key| &self.articles[key]);
        let by_url = submission.url.as_ref().and_then(owner);
        let named = if submission.id.is_some() { by_id.or(by_url) } else { by_url.or(by_id) };
        for address in submission.url.iter().chain(&submission.aliases) {
            if let Some(other) =
                owner(address).filter(|other| named.is_none_or(|named| named.key != other.key))
            {
                let detail = format!(
                    "{} already belongs to the article `{}`: update or delete that one",
                    address.written, other.id
                );
                return Err(Error::new(codes::ARTICLE_CONFLICT, detail));
            }
        }
        Ok(named)
    }
}

/// The old address becomes an alias, unless the new one is only another spelling of it.
fn move_to(article: &mut Article, url: &Address) {
    article.aliases.push(std::mem::replace(&mut article.url, url.written.clone()));
    article.aliases.retain(|alias| LinkKey::of(alias) != Some(url.canonical.key()));
    article.domain = url.canonical.domain().to_owned();
}

fn blank(key: ArticleKey, id: ArticleId, url: &Address) -> Article {
    Article { url: url.written.clone(), domain: url.canonical.domain().to_owned(), ..Article::blank(key, id) }
}
