//! All the SQL, and the private Postgres.

mod accounts;
mod alerts;
mod article_readings;
mod article_vectors;
mod articles;
mod backlog;
pub mod backup;
mod catalog;
mod classifiers;
mod connect;
mod copy;
mod embed;
mod error;
mod expired;
mod feeds;
mod fetches;
mod follows;
mod keys;
mod labelled_trend_writes;
mod labelled_trends;
mod labels;
mod matchers;
mod matches;
mod outlets;
pub mod outside;
mod pool;
pub mod postgres;
mod ranking;
mod releases;
mod results;
mod shards;
mod short_links;
mod sparklines;
mod specs;
mod tallies;
mod tombstones;
mod topics;
mod trends;
mod tweet_log;
mod tweet_placement;
mod tweet_removals;
mod tweet_rows;
mod tweet_writes;
mod tweets;
mod upload_records;
mod uploads;

pub use accounts::Authorship;
pub use alerts::{
    AlertChange, AlertCheck, AlertDefinition, Attempted, Condition, StoredAlert, StoredDelivery,
    TrendCrossing,
};
pub use article_readings::Reader;
pub use article_vectors::ArticleProgress;
pub use articles::ArticleFilter;
pub use backlog::{Backlog, FailedJob};
pub use catalog::Catalog;
pub use classifiers::{ClassifierState, StoredClassifier, Training};
pub use connect::ConnectError;
pub use embed::{Candidate, FeaturedPost, HiddenPost};
pub use error::{Error, Result};
pub use expired::ExpiredVolume;
pub use feeds::{Feed, FeedMemory};
pub use fetches::{Fetch, FetchCounts, FetchKind, FetchOutcome};
pub use keys::{KeyHash, Scope, StoredKey};
pub use labelled_trends::LabelledTrendSummary;
pub use labels::Label;
pub use matches::{Counts, ListedMatch, Match, MatchFilter, MatchOrder, MatchPosition};
pub use outlets::OutletCount;
pub use ranking::{RankPosition, Ranked, Ranking};
pub use results::{Outcome, StoredFit};
pub use shards::{Job, Shard};
pub use sparklines::Sparkline;
pub use specs::Spec;
pub use tallies::{Tallies, Tally};
pub use tweet_log::{Removals, TweetChanges};
pub use tweet_writes::{Saved, TweetFile};
pub use upload_records::{Effect, Undo, Undone};
pub use uploads::{UploadId, UploadKind, UploadState, UploadSummary};

/// Cheap to clone.
#[derive(Clone)]
pub struct Store {
    pool: pool::Pool,
}
