//! The tweets that count for an article.

use newsecho_core::corpus::{AuthorKey, TweetKey};
use newsecho_core::links::LinkKey;
use newsecho_core::matching::verdict::Kind;
use newsecho_core::records::{ArticleKey, Engagement, Period, PostType, Time};

use newsecho_core::text::Language;
use rustc_hash::FxHashMap;
use sqlx::postgres::PgRow;
use sqlx::{Result, Row};

use crate::runtime::Database;
use crate::runtime::database::copy::Rows;

pub const UNDATED: i64 = i64::MIN;

/// Of a row of `matches`.
pub const ENGAGEMENT: &str =
    "(coalesce(likes, 0) + coalesce(reposts, 0) + coalesce(replies, 0) + coalesce(quotes, 0))";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub linked: i64,
    pub related: i64,
}

pub struct Match {
    pub tweet: String,
    pub score: Option<f32>,
    /// False if it is only on the article's story.
    pub own: bool,
    /// It counts by a label.
    pub marked: bool,
    pub tally: Tally,
}

impl Match {
    pub fn kind(&self) -> Kind {
        kind_of(self.tally.linked, self.own)
    }

    pub fn at(&self) -> i64 {
        self.tally.time.map_or(UNDATED, |time| time.timestamp_micros())
    }
}

/// From the columns of `matches`.
pub fn kind_of(linked: bool, own: bool) -> Kind {
    match (linked, own) {
        (true, _) => Kind::Linked,
        (false, true) => Kind::Related,
        (false, false) => Kind::Story,
    }
}

/// Some matches of one article, and their value of `added`.
pub type Batch<'a> = (ArticleKey, Vec<&'a Match>, Option<i64>);

pub fn match_rows(batches: &[Batch], engagements: &FxHashMap<String, Engagement>) -> Rows {
    let mut rows = Rows::new(
        "matches",
        "article, at, author, score, post_type, linked, marked, tweet, platform, links, added, account_id, own, language,
         likes, reposts, replies, quotes",
    );
    for (article, matches, added) in batches {
        for found @ Match { tweet, score, own, marked, tally } in matches {
            let links: Vec<u8> = tally.links.iter().flat_map(|link| link.0.to_be_bytes()).collect();
            let row = rows.row().value(article.0).value(found.at());
            row.value(tally.author.map(|author| author.0 as i64)).value(score).value(tally.post_type as i16);
            row.value(tally.linked).value(marked).value(tweet).value(tally.platform.as_deref());
            row.value(Some(links).filter(|links| !links.is_empty())).value(added);
            row.value(tally.account_id.map(|account| account.0 as i64)).value(own);
            row.value(tally.language.map(Language::code));
            for count in engagements.get(tweet).copied().unwrap_or_default().counts() {
                row.value(count);
            }
        }
    }
    rows
}

pub fn read_match(row: &PgRow) -> Result<Match> {
    let tweet: String = row.try_get("tweet")?;
    let author = |column| {
        Ok::<_, sqlx::Error>(row.try_get::<Option<i64>, _>(column)?.map(|key| AuthorKey(key as u64)))
    };
    let tally = Tally {
        key: TweetKey::of(&tweet),
        linked: row.try_get("linked")?,
        time: Time::from_timestamp_micros(row.try_get("at")?),
        author: author("author")?,
        account_id: author("account_id")?,
        expired: row.try_get("expired")?,
        post_type: PostType::from_repr(row.try_get::<i16, _>("post_type")? as u8)
            .unwrap_or(PostType::Original),
        platform: row.try_get::<Option<&str>, _>("platform")?.map(Box::from),
        language: row.try_get::<Option<&str>, _>("language")?.map(Language::from_code),
        links: link_keys(row.try_get::<Option<&[u8]>, _>("links")?.unwrap_or_default()),
    };
    Ok(Match {
        tweet,
        score: row.try_get("score")?,
        own: row.try_get("own")?,
        marked: row.try_get("marked")?,
        tally,
    })
}

pub fn link_keys(bytes: &[u8]) -> Box<[LinkKey]> {
    bytes.as_chunks().0.iter().map(|link| LinkKey(u64::from_be_bytes(*link))).collect()
}

/// The values of `at` that a period selects, the end excluded.
pub fn range_of(period: Period) -> (i64, i64) {
    let earliest = if period == Period::ALWAYS { UNDATED } else { UNDATED + 1 };
    let micros = |time: Option<Time>, open| time.map_or(open, |time| time.timestamp_micros());
    (micros(period.from, earliest), micros(period.to, i64::MAX))
}

/// What an article's popularity needs to know of one tweet.
#[derive(Debug, Clone, PartialEq)]
pub struct Tally {
    pub key: TweetKey,
    pub linked: bool,
    pub time: Option<Time>,
    pub author: Option<AuthorKey>,
    pub account_id: Option<AuthorKey>,
    /// Its text and author are gone.
    pub expired: bool,
    pub post_type: PostType,
    pub platform: Option<Box<str>>,
    pub language: Option<Language>,
    /// Only of a related tweet.
    pub links: Box<[LinkKey]>,
}

/// With the stamp of the matches that they count.
pub async fn stamped_counts(db: &Database, article: ArticleKey) -> Result<(Counts, i64)> {
    let query = sqlx::query_as("SELECT linked, related, stamp FROM counts WHERE article = $1");
    let (linked, related, stamp) = query.bind(article.0).fetch_optional(db).await?.unwrap_or_default();
    Ok((Counts { linked, related }, stamp))
}
