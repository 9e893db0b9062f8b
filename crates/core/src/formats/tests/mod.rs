//! The readers, through their public interface. All accounts and texts are made up.

mod articles;
mod bytes;
mod exports;
mod jetstream;
mod json;
mod packed;
mod pages;
mod platforms;
mod properties;
mod restricted;
mod tables;
mod times;

use std::ops::ControlFlow;

use super::*;
use crate::records::{Time, Tweet};

/// What a file gave.
#[derive(Debug, Default)]
struct Reading {
    tweets: Vec<Tweet>,
    notices: Vec<Notice>,
    long_texts: Vec<LongText>,
    recognised: Recognised,
    rejections: Vec<Rejection>,
    error: Option<FormatError>,
}

impl Reading {
    fn of(input: impl Read, query: &str) -> Self {
        let mut reading = Self::default();
        let outcome = options(query).and_then(|options| {
            read_tweets(input, &options, |record| {
                match record {
                    Ok(Entry::Post(tweet, _)) => reading.tweets.push(tweet),
                    Ok(Entry::LongText(text)) => reading.long_texts.push(text),
                    Ok(Entry::Notice(notice)) => reading.notices.push(notice),
                    Err(rejection) => reading.rejections.push(rejection),
                }
                ControlFlow::Continue(())
            })
        });
        match outcome {
            Ok(recognised) => Self { recognised, ..reading },
            Err(error) => Self { error: Some(error), ..reading },
        }
    }

    fn ids(&self) -> Vec<&str> {
        self.tweets.iter().map(|tweet| tweet.id.as_str()).collect()
    }

    fn faults(&self) -> Vec<(u64, &str)> {
        self.rejections.iter().map(|rejection| (rejection.line, rejection.code)).collect()
    }

    /// The code and the message of the error that ended the file.
    fn failure(&self) -> String {
        self.error.as_ref().map(|error| format!("{}: {error}", error.code())).expect("the file was read")
    }
}

fn options(query: &str) -> Result<ReadOptions, FormatError> {
    ReadOptions::new(&serde_urlencoded::from_str(query).unwrap(), None)
}

fn read(file: impl AsRef<[u8]>) -> Reading {
    Reading::of(file.as_ref(), "")
}

/// The tweets of a file that has no fault.
#[track_caller]
fn tweets_with(file: impl AsRef<[u8]>, query: &str) -> Vec<Tweet> {
    let reading = Reading::of(file.as_ref(), query);
    assert!(reading.rejections.is_empty() && reading.error.is_none(), "{reading:?}");
    reading.tweets
}

#[track_caller]
fn tweets(file: impl AsRef<[u8]>) -> Vec<Tweet> {
    tweets_with(file, "")
}

#[track_caller]
fn tweet(file: impl ToString) -> Tweet {
    let [tweet] = tweets(file.to_string()).try_into().expect("one tweet");
    tweet
}

fn at(rfc3339: &str) -> Option<Time> {
    Some(rfc3339.parse().unwrap())
}
