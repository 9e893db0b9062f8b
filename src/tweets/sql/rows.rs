//! A tweet as a row, both ways.

use newsecho_core::records::{Engagement, Tweet, TweetId};
use sqlx::Row;
use sqlx::postgres::PgRow;

use crate::ingest::UploadId;
use crate::runtime::database::copy::Rows;
use crate::runtime::undecodable;

/// A query for `read_tweet` starts with these.
pub const TWEET_COLUMNS: &str =
    "id, text, author, author_id, created_at, urls, retweet_of, reply_to, quote_of,
    language, platform, permalink, mentions, hashtags, likes, reposts, replies, quotes, truncated, restricted, chunk";

/// Each tweet comes with the upload that added it.
pub fn tweet_rows<'a>(tweets: impl IntoIterator<Item = (&'a Tweet, Option<UploadId>)>, chunk: i64) -> Rows {
    let mut rows = Rows::new("tweets", &format!("{TWEET_COLUMNS}, upload"));
    for (tweet, upload) in tweets {
        let row = rows
            .row()
            .value(tweet.id.as_str())
            .value(&tweet.text)
            .value(&tweet.author)
            .value(&tweet.author_id);
        row.value(tweet.created_at).texts(&tweet.urls);
        for id in [&tweet.retweet_of, &tweet.reply_to, &tweet.quote_of] {
            row.value(id.as_ref().map(TweetId::as_str));
        }
        row.value(&tweet.language).value(&tweet.platform).value(&tweet.permalink);
        row.texts(&tweet.mentions).texts(&tweet.hashtags);
        for count in tweet.engagement.counts() {
            row.value(count);
        }
        row.value(tweet.truncated).value(tweet.restricted).value(chunk).value(upload);
    }
    rows
}

/// By position and without type checks, as loading the index reads millions.
pub fn read_tweet(row: &PgRow) -> sqlx::Result<Tweet> {
    let text = |at: usize| row.try_get_unchecked::<Option<String>, _>(at);
    let list = |at: usize| row.try_get_unchecked::<Option<Vec<String>>, _>(at).map(Option::unwrap_or_default);
    let id = |at: usize| text(at)?.map(TweetId::new).transpose().map_err(undecodable);
    let count =
        |at: usize| row.try_get_unchecked::<Option<i64>, _>(at).map(|count| count.map(|count| count as u32));
    Ok(Tweet {
        id: TweetId::new(text(0)?.unwrap_or_default()).map_err(undecodable)?,
        text: text(1)?.unwrap_or_default(),
        author: text(2)?,
        author_id: text(3)?,
        created_at: row.try_get_unchecked(4)?,
        urls: list(5)?,
        retweet_of: id(6)?,
        reply_to: id(7)?,
        quote_of: id(8)?,
        language: text(9)?,
        platform: text(10)?,
        permalink: text(11)?,
        mentions: list(12)?,
        hashtags: list(13)?,
        engagement: Engagement {
            likes: count(14)?,
            reposts: count(15)?,
            replies: count(16)?,
            quotes: count(17)?,
        },
        truncated: row.try_get_unchecked(18)?,
        restricted: row.try_get_unchecked(19)?,
    })
}

pub fn chunk_of(row: &PgRow) -> sqlx::Result<i64> {
    row.try_get_unchecked(20)
}
