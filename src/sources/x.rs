//! X: the recent search for each new article's address and key words, within a budget.

use std::collections::BTreeMap;
use std::time::Duration;

use chrono::{Datelike, SecondsFormat, TimeDelta, Utc};
use newsecho_core::formats::read_platform_posts;
use newsecho_core::links::CanonicalUrl;
use newsecho_core::records::{Article, Time, TweetId, twitter_time};
use newsecho_core::text::{self, Term};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::batch::Batch;
use super::collector::{Collector, Step, address};
use super::sql;
use crate::runtime::outbound::error::FetchError;
use crate::runtime::outbound::fetch_jobs::Failure;

/// Each article's search, by its key.
const CURSOR: &str = "searches";

/// An app may search 450 times in 15 minutes.
const BETWEEN_REQUESTS: Duration = Duration::from_secs(2);

/// The search reaches back seven days, and refuses an older `since_id` or `start_time`.
const REACH: TimeDelta = TimeDelta::hours(7 * 24 - 1);
const LATEST_ARTICLES: usize = 200;

/// An article is searched for again after this part of the time since its first search, and at most once a minute.
const AGE_PARTS: i32 = 6;

/// The sizes of a page that are tried, as far as the budget allows. X gives 10 to 100.
const PAGES: [i64; 4] = [100, 50, 20, 10];

const MAX_QUERY_BYTES: usize = 512;
const KEY_WORDS: usize = 3;

/// No referenced tweets are expanded, as X would count those too.
const FIELDS: [(&str, &str); 3] = [
    (
        "tweet.fields",
        "author_id,created_at,entities,lang,note_tweet,possibly_sensitive,public_metrics,referenced_tweets,withheld",
    ),
    ("expansions", "author_id"),
    ("user.fields", "protected,username,withheld"),
];

#[derive(Clone, Serialize, Deserialize)]
struct Search {
    first_at: Time,
    due_at: Time,
    /// These two stay as they are until the last page, as a page's token holds for one request.
    since_id: Option<String>,
    start_time: Time,
    next_token: Option<String>,
    newest_id: Option<String>,
}

impl Collector {
    /// One page, for the article that has waited longest.
    pub(super) async fn search_x(&self) -> Step {
        let (db, now) = (&self.sources.db, Utc::now());
        let mut searches: BTreeMap<i64, Search> = self.cursor(CURSOR).await?;
        let mut articles = sql::latest_articles(db, now - REACH, LATEST_ARTICLES).await?;
        searches.retain(|key, _| articles.iter().any(|article| article.key.0 == *key));
        articles.retain(|article| {
            searches
                .get(&article.key.0)
                .is_none_or(|search| search.due_at <= now && search.first_at > now - REACH)
        });
        let Some(article) =
            articles.iter().min_by_key(|article| searches.get(&article.key.0).map(|search| search.due_at))
        else {
            self.save(Batch::complete_at(now)).await?;
            return Ok(BETWEEN_REQUESTS);
        };
        self.check_room()?;
        let Some(reserved) = self.reserve_page(now).await? else { return Ok(BETWEEN_REQUESTS) };
        let search = searches.entry(article.key.0).or_insert_with(|| Search::of(article, now));
        let page = match self.ask_x(article, search, reserved).await {
            Err(
                error @ (FetchError::Status { .. } | FetchError::UnknownHost(_) | FetchError::Unreachable(_)),
            ) => {
                self.turn.refund(db, reserved).await?;
                // A query that X does not take must not hold the other articles up.
                if !matches!(error, FetchError::Status { status: 400, .. }) {
                    return Err(Failure::from(error));
                }
                self.turn
                    .note_error(db, &format!("X refused the search for `{}`", article.id), false)
                    .await?;
                Value::Null
            }
            page => {
                let page = page?;
                self.turn.refund(db, reserved - page["data"].as_array().map_or(0, Vec::len) as i64).await?;
                page
            }
        };
        let mut batch = posts_of(&page, now);
        search.advance(&page["meta"], now);
        batch.move_cursor(CURSOR, &searches);
        self.save(batch).await?;
        Ok(BETWEEN_REQUESTS)
    }

    /// The budget is released day by day, so that one story does not spend the month's.
    async fn reserve_page(&self, now: Time) -> sqlx::Result<Option<i64>> {
        let budget = self.settings.monthly_posts.unwrap_or_default();
        let so_far = (budget as f64 * f64::from(now.day()) / f64::from(now.num_days_in_month())) as i64;
        for size in PAGES {
            if self.turn.reserve(&self.sources.db, size, so_far.max(PAGES[0]).min(budget)).await? {
                return Ok(Some(size));
            }
        }
        Ok(None)
    }

    async fn ask_x(&self, article: &Article, search: &Search, size: i64) -> Result<Value, FetchError> {
        let earliest = Utc::now() - REACH;
        let start = search.start_time.max(earliest).to_rfc3339_opts(SecondsFormat::Secs, true);
        let since =
            search.since_id.as_deref().filter(|id| twitter_time(id).is_none_or(|time| time > earliest));
        let (query, size) = (query(article), size.to_string());
        let parameters = [
            ("query", &*query),
            ("max_results", &size),
            since.map_or(("start_time", &start), |id| ("since_id", id)),
        ];
        let parameters =
            parameters.into_iter().chain(search.next_token.as_deref().map(|token| ("next_token", token)));
        self.sources
            .fetcher
            .json(&address(&self.url, "/2/tweets/search/recent", parameters.chain(FIELDS)), self.token())
            .await
    }
}

impl Search {
    fn of(article: &Article, now: Time) -> Self {
        let start_time = article.published_at.unwrap_or(now).min(now) - TimeDelta::days(1);
        Self { first_at: now, due_at: now, since_id: None, start_time, next_token: None, newest_id: None }
    }

    /// Pages run from the newest post to the oldest.
    fn advance(&mut self, meta: &Value, now: Time) {
        let text = |key: &str| meta[key].as_str().map(str::to_owned);
        self.newest_id = self.newest_id.take().or_else(|| text("newest_id"));
        (self.next_token, self.due_at) = (text("next_token"), now);
        if self.next_token.is_none() {
            self.since_id = self.newest_id.take().or(self.since_id.take());
            self.due_at += ((now - self.first_at) / AGE_PARTS).max(TimeDelta::minutes(1));
        }
    }
}

fn posts_of(page: &Value, now: Time) -> Batch {
    let mut batch = Batch::complete_at(now);
    let Some(tweets) = page["data"].as_array() else { return batch };
    for post in read_platform_posts(&page.to_string()) {
        match post {
            Some(post) => batch.add(post, Time::UNIX_EPOCH, now),
            None => batch.skipped += 1,
        }
    }
    // An edit gets a new id, and the search gives only the last version.
    for tweet in tweets {
        let earlier =
            tweet["edit_history_tweet_ids"].as_array().into_iter().flatten().filter(|id| **id != tweet["id"]);
        earlier.filter_map(|id| TweetId::new(id.as_str()?).ok()).for_each(|id| batch.delete(id));
    }
    batch
}

/// Its address, or all of its title's rarest words. Each is in quotes, so that none is an operator.
fn query(article: &Article) -> String {
    let language = article.language();
    let weighed = |token: text::Token| Some((text::frequency(Term::of(&token.term?), language), token.text));
    let mut words = Vec::from_iter(text::tokens(article.title(), language).into_iter().filter_map(weighed));
    words.retain(|(_, word)| word.chars().all(char::is_alphanumeric));
    words.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
    words.dedup_by(|a, b| a.1 == b.1);
    let words = Vec::from_iter(words.iter().take(KEY_WORDS).map(|(_, word)| format!("\"{word}\"")));
    let url = CanonicalUrl::parse(&article.url).map_or(article.url.clone(), |url| url.as_str().to_owned());
    let link = format!("url:\"{}\"", url.trim_start_matches("https://").replace(['"', '\\'], ""));
    let both = format!("{link} OR ({})", words.join(" "));
    if words.len() == KEY_WORDS && both.len() <= MAX_QUERY_BYTES { both } else { link }
}
