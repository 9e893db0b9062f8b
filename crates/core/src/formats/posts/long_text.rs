//! The `note-tweet.js` of Twitter's account archive. It has the whole text of each long tweet, but not the tweet's id.

use super::{build, twitter};
use crate::formats::error::{Fault, Rejection};
use crate::formats::json::Object;
use crate::records::{Time, Tweet};

/// A shorter start could be that of any text.
const MIN_SHARED_BYTES: usize = 40;

#[derive(Debug, Clone, PartialEq)]
pub struct LongText {
    pub line: u64,
    pub written_at: Time,
    /// It has the note's own id.
    pub tweet: Tweet,
}

impl LongText {
    /// `cut` with the whole text, if it is the tweet that this text belongs to.
    pub fn complete(&self, cut: &Tweet) -> Option<Tweet> {
        // A reply starts with the handles that it answers, which the note lacks.
        let mut own = cut.text.as_str();
        while let Some((handle, rest)) = own.split_once(' ').filter(|(word, _)| word.starts_with('@'))
            && !self.tweet.text.starts_with(handle)
        {
            own = rest;
        }
        // The two give a link by different short addresses.
        let start = own.split("https://t.co/").next()?;
        let start = start.rsplit_once('…').map_or(start, |(start, _)| start).trim_end();
        let is_its = self.tweet.text.starts_with(start)
            && (start.len() >= MIN_SHARED_BYTES || own.contains('…') || own == self.tweet.text);
        let Tweet { text, urls, mentions, hashtags, .. } = self.tweet.clone();
        let text = format!("{}{text}", &cut.text[..cut.text.len() - own.len()]);
        (is_its && !start.is_empty()).then(|| Tweet {
            text,
            urls,
            mentions,
            hashtags,
            ..Tweet::new(cut.id.clone(), "")
        })
    }

    pub fn without_tweet(&self) -> Rejection {
        let detail = "this is the text of a long tweet that is not stored: send the archive's `tweets.js` first, or its whole ZIP";
        Fault::new("missing_tweet", detail).at(self.line)
    }
}

pub fn read(object: &Object) -> Option<Result<LongText, Fault>> {
    let note = Some(object.get("noteTweet")).filter(|note| note.is_object())?.object();
    let core = Some(note.get("core")).filter(|core| core.is_object())?.object();
    let read = || {
        let tweet = Tweet {
            urls: core.each("urls", "expandedUrl"),
            mentions: core.each("mentions", "screenName"),
            hashtags: core.each("hashtags", "text"),
            ..build::post(
                twitter::PLATFORM,
                note.get("noteTweetId"),
                twitter::decoded(&core.get("text").text().unwrap_or_default()),
            )?
        };
        let written_at = build::time(note.get("createdAt"))?
            .ok_or_else(|| Fault::new("bad_time", "the note has no `createdAt`"))?;
        Ok(LongText { line: 0, written_at, tweet: build::finish(tweet)? })
    };
    Some(read())
}
