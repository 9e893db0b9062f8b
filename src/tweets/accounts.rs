//! Finding the one account that a request names.

use std::collections::{BTreeMap, BTreeSet};

use newsecho_core::corpus::AuthorKey;
use newsecho_core::records::{Byline, local_part};
use serde_json::json;

use super::Tweets;
use super::sql::{self, Authorship};
use crate::runtime::{Error, Result, codes};

const ACCOUNTS_LISTED: usize = 20;

/// An account must fit all that is given.
#[derive(Default)]
pub struct AccountName {
    /// A handle or, without `@` before it, an id.
    pub author: Option<String>,
    pub author_id: Option<String>,
    pub platform: Option<String>,
}

#[derive(Default)]
pub struct Account {
    platform: String,
    handles: BTreeSet<String>,
    /// Its handles without their instance, in the case that posts have them in.
    spellings: BTreeSet<String>,
    author_ids: BTreeSet<String>,
    pub posts: Vec<String>,
    /// Others' retweets that credit it. Their originals may never have been stored.
    pub credits: Vec<String>,
}

impl Tweets {
    /// The index finds the tweets. One in Postgres would slow every upload down.
    pub async fn authorships(&self, handles: &[&str], author_ids: &[&str]) -> Result<Vec<Authorship>> {
        let corpus = self.corpus().await?;
        let named = handles.iter().chain(author_ids).flat_map(|name| corpus.naming(name));
        let among = Vec::from_iter(named.map(|doc| doc.id()));
        Ok(sql::authorships(&self.db, handles, author_ids, &among).await?)
    }

    /// An account of which nothing is stored has no posts, but follows may still name it.
    pub async fn account(&self, name: &AccountName) -> Result<Account> {
        let mut handles = BTreeSet::from_iter(name.author.iter().map(|author| local_part(author).to_owned()));
        let mut ids = BTreeSet::from_iter(name.author.iter().chain(&name.author_id).cloned());
        // A handle leads to an id, and that to earlier handles, which someone else may have taken since.
        loop {
            let [known_handles, known_ids] =
                [&handles, &ids].map(|set| Vec::from_iter(set.iter().map(String::as_str)));
            let mut fitting = grouped(&self.authorships(&known_handles, &known_ids).await?);
            fitting.retain(|account| account.fits(name));
            if fitting.len() > 1 {
                return Err(ambiguous(&fitting));
            }
            let Some(account) = fitting.pop() else { return Ok(Account::unseen(name)) };
            if account.spellings.is_subset(&handles) && account.author_ids.is_subset(&ids) {
                return Ok(account);
            }
            handles.extend(account.spellings);
            ids.extend(account.author_ids);
        }
    }
}

fn grouped(posts: &[Authorship]) -> Vec<Account> {
    let mut owners = BTreeMap::<_, BTreeSet<_>>::new();
    for byline in posts.iter().map(Authorship::byline) {
        if let Some((handle, id)) = byline.handle().zip(byline.account_id()) {
            owners.entry((byline.platform(), handle)).or_default().insert(id);
        }
    }
    let mut accounts = BTreeMap::<_, Account>::new();
    for post in posts {
        let credit = post.credited.as_deref().map(|handle| (post.byline().naming(handle), true));
        for (byline, is_credit) in [(post.byline(), false)].into_iter().chain(credit) {
            // A handle alone stands for an account only if no other has had it.
            let only_owner = || {
                owners
                    .get(&(byline.platform(), byline.handle()?))
                    .filter(|ids| ids.len() == 1)?
                    .first()
                    .cloned()
            };
            let id = byline.account_id().or_else(only_owner);
            let handle = byline.handle().filter(|_| id.is_none());
            let account = accounts.entry((byline.platform(), id, handle)).or_default();
            account.add(byline, is_credit);
            account.posts.extend(post.unseen_original.clone().filter(|_| is_credit));
        }
    }
    accounts.into_values().collect()
}

impl Account {
    fn unseen(name: &AccountName) -> Self {
        let mut account = Self::default();
        let (platform, author) = (name.platform.as_deref(), name.author.as_deref());
        account.add(Byline { post: "", platform, author, author_id: None }, false);
        Self { posts: Vec::new(), ..account }
    }

    fn add(&mut self, byline: Byline, is_credit: bool) {
        byline.platform().clone_into(&mut self.platform);
        self.handles.extend(byline.handle());
        self.spellings.extend(byline.author.map(|handle| local_part(handle).to_owned()));
        self.author_ids.extend(byline.author_id.map(str::to_owned));
        if is_credit { &mut self.credits } else { &mut self.posts }.push(byline.post.to_owned());
    }

    fn fits(&self, name: &AccountName) -> bool {
        let is_called = |author: &String| {
            let wanted = author.trim_start_matches('@').to_lowercase();
            self.author_ids.contains(author)
                || self.handles.iter().any(|handle| *handle == wanted || local_part(handle) == wanted)
        };
        name.author.as_ref().is_none_or(is_called)
            && name.author_id.as_ref().is_none_or(|id| self.author_ids.contains(id))
            && name.platform.as_ref().is_none_or(|platform| *platform == self.platform)
    }

    /// As follows and labelled trends name it.
    pub fn keys(&self) -> Vec<AuthorKey> {
        self.handles.iter().map(|handle| AuthorKey::of_handle(&self.platform, handle)).collect()
    }
}

fn ambiguous(accounts: &[Account]) -> Error {
    let request = |account: &Account| {
        let mut fields = json!({"platform": account.platform});
        if let Some(handle) = account.handles.first() {
            fields["author"] = format!("@{handle}").into();
        }
        if let Some(id) = account.author_ids.first() {
            fields["author_id"] = id.as_str().into();
        }
        fields.to_string()
    };
    let listed = Vec::from_iter(accounts.iter().take(ACCOUNTS_LISTED).map(request)).join(", ");
    let detail = format!(
        "the name fits {} accounts, so nothing was deleted; send one of these: {listed}",
        accounts.len()
    );
    Error::new(codes::AMBIGUOUS_AUTHOR, detail)
}
