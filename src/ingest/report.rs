//! What became of an upload's records.

use newsecho_core::formats::{Recognised, Rejection};
use newsecho_core::records::Tweet;
use serde::Serialize;
use utoipa::ToSchema;

use crate::runtime::{Error, Result, codes};

const ERRORS_SHOWN: usize = 100;

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct UploadReport {
    /// Its id, by which `DELETE /uploads/{id}` takes it back. Absent if it had nothing to save.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = "17")]
    pub upload: Option<String>,
    /// The sum of the next four.
    pub received: u64,
    pub inserted: u64,
    pub updated: u64,
    /// Stored already, deleted before, or retweets of a deleted tweet.
    pub duplicates: u64,
    pub rejected: u64,
    /// How many are stored under another id, since their own names a different record.
    pub renamed: u64,
    /// Of tweets: how many have no time. They lie in every article's window.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undated: Option<u64>,
    /// Of tweets: how many stored ones the file's notices deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deleted: Option<u64>,
    /// Of tweets: how many link only through short links whose long address is not known yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unresolved_links: Option<u64>,
    /// Of tweets: how many were stored without the post that they repost, quote or reply to, since its id was rounded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounded_parents: Option<u64>,
    #[serde(flatten)]
    pub recognised: Recognised,
    /// The first 100 rejected records.
    pub errors: Vec<Rejection>,
}

impl UploadReport {
    pub fn reject(&mut self, rejection: Rejection) {
        self.rejected += 1;
        if self.errors.len() < ERRORS_SHOWN {
            self.errors.push(rejection);
        }
    }

    pub fn add(&mut self, saved: Saved) {
        self.inserted += saved.inserted;
        self.updated += saved.updated;
        self.duplicates += saved.duplicates;
        self.renamed += saved.renamed;
    }

    pub fn accepted(&self) -> u64 {
        self.inserted + self.updated + self.duplicates
    }

    /// Fails if there were records, and not one good one.
    pub fn unless_all_rejected(self) -> Result<Self> {
        match self.errors.first().filter(|_| self.accepted() + self.deleted.unwrap_or_default() == 0) {
            Some(Rejection { line, code, detail }) => Err(Error::new(
                codes::NO_GOOD_RECORDS,
                format!(
                    "all {} records were rejected; the first, on line {line}, as {code}: {detail}",
                    self.rejected
                ),
            )),
            None => Ok(self),
        }
    }

    /// Adds the report of another file of the same request.
    pub fn absorb(&mut self, other: Self) {
        self.received += other.received;
        self.inserted += other.inserted;
        self.updated += other.updated;
        self.duplicates += other.duplicates;
        self.rejected += other.rejected;
        self.renamed += other.renamed;
        for (own, more) in [
            (&mut self.undated, other.undated),
            (&mut self.deleted, other.deleted),
            (&mut self.rounded_parents, other.rounded_parents),
            (&mut self.unresolved_links, other.unresolved_links),
        ] {
            *own = own.iter().copied().chain(more).reduce(|a, b| a + b);
        }
        self.recognised.absorb(other.recognised);
        self.errors.extend(other.errors);
        self.errors.truncate(ERRORS_SHOWN);
    }
}

#[derive(Debug, Default)]
pub struct Saved {
    pub inserted: u64,
    pub updated: u64,
    pub duplicates: u64,
    /// Got a spare id, as their own is another post's.
    pub renamed: u64,
    pub undated: u64,
    /// The number of the change to the tweets. `None` if nothing changed.
    pub chunk: Option<i64>,
    /// The tweets that this chunk wrote, unless they are exactly those that were given.
    pub merged: Option<Vec<Tweet>>,
}
