//! Trends whose category a user has given.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde_json::json;

use super::conventions::Conventions;
use super::error::{Fault, excerpt};
use super::json::Json;
use super::limits::MAX_TREND_TWEETS;
use super::names::NameTable;
use super::reader::Record;
use super::row::{Field, Row};
use super::{Entry, ReadOptions, cell, read_tweets};
use crate::records::Tweet;

const MAX_NAME_BYTES: usize = 300;

/// It needs `tweets` or `authors`. It replaces a stored trend with the same `topic` and `day`.
#[derive(Debug, Clone, Default, PartialEq, utoipa::ToSchema)]
pub struct LabelledTrendRecord {
    #[schema(example = "#WorldCup")]
    pub topic: String,
    /// Tells apart trends of one name. Any text will do.
    #[schema(required = false)]
    pub day: String,
    /// Its class: a built-in category, or one of your own.
    #[schema(example = "sports")]
    pub label: String,
    /// Records as `/tweets` takes them, or bare texts. They teach categories, and count for no article.
    #[schema(required = false)]
    pub tweets: Vec<Tweet>,
    /// Each handle with how many tweets it wrote on the trend. A list of handles will do too.
    #[schema(required = false)]
    pub authors: BTreeMap<String, u32>,
}

impl Record for LabelledTrendRecord {
    const ACCEPTED: &'static str =
        "JSON, JSON Lines, CSV or TSV with `topic`, `label`, and `tweets` or `authors`";
    const NAMES: NameTable = &[
        (Field::Topic, "topic trend | name"),
        (Field::Day, "day date"),
        (Field::Label, "label class category | type"),
        (Field::Tweets, "tweets texts"),
        (Field::Authors, "authors users"),
    ];
    const KEYS: &'static [Field] = &[Field::Topic, Field::Label];

    fn from_row(row: &Row, _: &Conventions) -> Result<Self, Fault> {
        let trend = Self {
            topic: name(row, Field::Topic)?,
            day: name(row, Field::Day)?,
            label: name(row, Field::Label)?,
            tweets: row.value(Field::Tweets).map_or(Ok(Vec::new()), tweets)?,
            authors: row.value(Field::Authors).map_or(Ok(BTreeMap::new()), authors)?,
        };
        if trend.topic.is_empty()
            || trend.label.is_empty()
            || (trend.tweets.is_empty() && trend.authors.is_empty())
        {
            return Err(Fault::new(
                "missing_field",
                "a trend needs `topic`, `label`, and `tweets` or `authors`",
            ));
        }
        Ok(trend)
    }
}

fn name(row: &Row, field: Field) -> Result<String, Fault> {
    let name = row.text(field).unwrap_or_default();
    if name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
        return Err(invalid(format!(
            "`{}` is one line of at most {MAX_NAME_BYTES} bytes",
            <&str>::from(field)
        )));
    }
    Ok(cell::prose(name))
}

fn tweets(cell: &str) -> Result<Vec<Tweet>, Fault> {
    let list = Json::parse(cell).filter(|list| list.is_array());
    let list = list.ok_or_else(|| invalid(format!("`tweets` is a JSON list, not {}", excerpt(cell))))?;
    let record = |item: Json| {
        item.text().map_or_else(|| item.source().to_owned(), |text| json!({"text": text}).to_string())
    };
    let records =
        format!("[{}]", list.items().take(MAX_TREND_TWEETS + 1).map(record).collect::<Vec<_>>().join(",\n"));
    let mut read = Vec::new();
    let whole = read_tweets(records.as_bytes(), &ReadOptions::default(), |entry| {
        match entry {
            Ok(Entry::Post(tweet, _)) => read.push(Ok(tweet)),
            Ok(Entry::Notice(_) | Entry::LongText(_)) => {}
            Err(rejection) => read.push(Err(rejection)),
        }
        if read.len() > MAX_TREND_TWEETS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if read.len() > MAX_TREND_TWEETS {
        return Err(Fault::new("too_long", format!("`tweets` has more than {MAX_TREND_TWEETS} items")));
    }
    whole.map_err(|error| invalid(format!("`tweets`: {error}")))?;
    let located = |(at, tweet): (usize, Result<_, super::Rejection>)| {
        tweet.map_err(|rejection| invalid(format!("`tweets[{at}]`: {}", rejection.detail)))
    };
    read.into_iter().enumerate().map(located).collect()
}

fn authors(cell: &str) -> Result<BTreeMap<String, u32>, Fault> {
    if cell.starts_with('{') {
        return serde_json::from_str(cell).map_err(|error| {
            invalid(format!("`authors` gives each handle a whole number of tweets: {error}"))
        });
    }
    let mut counts = BTreeMap::new();
    cell::names(cell).into_iter().for_each(|handle| *counts.entry(handle).or_default() += 1);
    Ok(counts)
}

fn invalid(detail: String) -> Fault {
    Fault::new("invalid_field", detail)
}
