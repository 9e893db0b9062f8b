//! The use cases and the background work: where storage meets computation.

mod accounts;
pub mod alerts;
mod analysis;
mod article_readings;
mod articles;
mod background;
mod claim_index;
mod classifiers;
pub mod codes;
mod courtesy;
mod deletion;
mod demo;
mod digests;
mod directory;
mod disk;
mod embed;
mod encoder;
mod error;
mod expiry;
mod feeds;
mod fetching;
mod fits;
mod follows;
mod handover;
mod heavy;
mod index;
pub mod keys;
mod labelled_trends;
mod labels;
mod link_order;
mod link_ranking;
mod matchers;
mod momentum;
mod news;
mod popularity;
mod predictions;
mod ranking;
mod readiness;
mod registration;
mod releases;
mod scoring;
mod sentiment;
mod short_links;
mod status;
mod submission;
mod tallies;
mod texts;
mod timeline;
mod topic_item;
mod topics;
mod training;
mod training_requests;
mod trend_item;
mod trends;
mod tweets;
mod upkeep;
mod upload_history;
mod uploads;
mod vectors_pending;
mod verification;
mod windows;
mod worker;

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use arc_swap::ArcSwap;
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use accounts::AccountName;
pub use analysis::Analysis;
pub use articles::{ArticleDetail, ArticleSummary};
pub use classifiers::{ClassifierDetail, ClassifierSummary};
pub use disk::DiskReserve;
pub use embed::Embed;
pub use encoder::EncoderSource;
pub use error::{Error, Result};
pub use fetching::FetchConfig;
pub use labels::{Review, Strategy};
pub use link_order::LinkPosition;
pub use link_ranking::SharedLink;
pub use matchers::MatcherDetail;
pub use news::{NewsRequest, NewsTweet};
pub use popularity::Popularity;
pub use predictions::{PredictRequest, Predictions};
pub use ranking::{RankedArticle, RankingRequest};
pub use readiness::Obstacle;
pub use scoring::{ScoreRequest, Scores};
pub use short_links::ShortLink;
pub use status::Status;
pub use timeline::TimelineRequest;
pub use topic_item::TopicItem;
pub use topics::TopicsRequest;
pub use training_requests::TrainingRequest;
pub use trend_item::TrendItem;
pub use trends::TrendsRequest;
pub use tweets::{CountedTweet, Kind};
pub use upload_history::Receipt;
pub use uploads::{Upload, UploadReport};
pub use verification::{CloseArticle, Verification, VerifyRequest};

pub use crate::store::{
    ArticleFilter, FeaturedPost, Feed, FetchCounts, HiddenPost, Label, LabelledTrendSummary, MatchFilter,
    MatchOrder, MatchPosition, OutletCount, RankPosition, Ranking, Undone, UploadSummary,
};

use crate::store::{Backlog, Store};

/// One page of a list: each item with its place, from which the next page can start.
pub type Page<Item, Position> = Vec<(Item, Position)>;

pub struct Config {
    /// Where the index keeps its nameless scratch files.
    pub scratch_dir: PathBuf,
    /// `None` when the database is elsewhere.
    pub disk_reserve: Option<DiskReserve>,
    pub fetching: FetchConfig,
    /// False in a process that only answers requests.
    pub works: bool,
    /// Tweets older than this lose their text and author.
    pub expire_after: Option<Duration>,
    pub encoder: EncoderSource,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Service(Arc<Parts>);

pub struct Parts {
    store: Store,
    config: Config,
    index: index::Index,
    scorers: scoring::Scorers,
    directory: directory::DirectoryCache,
    embeds: embed::Embeds,
    tallies: tallies::TallyCache,
    link_rankings: link_ranking::LinkRankings,
    sharers: momentum::SharerCache,
    topics: topics::TopicCache,
    learned: labelled_trends::LearnedCache,
    heavy: heavy::Heavy,
    encoder: ArcSwap<encoder::EncoderSlot>,
    pending_vectors: vectors_pending::PendingVectors,
    claim_index: claim_index::ClaimIndex,
    classifiers: predictions::ClassifierCache,
    sentiments: sentiment::SentimentCache,
    verdicts: news::VerdictCache,
    uploads: uploads::Uploads,
    readiness: readiness::Readiness,
    /// No newer release shares the database.
    is_newest: watch::Sender<bool>,
    /// As of a moment ago.
    last_backlog: ArcSwap<Backlog>,
    /// Wakes this process's background work sooner than its next look at the database would.
    changed: Notify,
    stopping: CancellationToken,
    tasks: TaskTracker,
}

impl Deref for Service {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Service {
    /// Also starts the background work.
    pub fn start(store: Store, config: Config) -> Self {
        let service = Self(Arc::new(Parts {
            store,
            index: index::Index::new(config.scratch_dir.clone()),
            encoder: ArcSwap::from_pointee(encoder::EncoderSlot::new(&config.encoder)),
            config,
            scorers: Default::default(),
            directory: Default::default(),
            embeds: Default::default(),
            tallies: Default::default(),
            link_rankings: Default::default(),
            sharers: Default::default(),
            topics: Default::default(),
            learned: Default::default(),
            heavy: Default::default(),
            pending_vectors: Default::default(),
            claim_index: Default::default(),
            classifiers: Default::default(),
            sentiments: Default::default(),
            verdicts: Default::default(),
            uploads: Default::default(),
            readiness: Default::default(),
            is_newest: watch::Sender::new(false),
            last_backlog: Default::default(),
            changed: Notify::new(),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
        }));
        service.repeat("following other servers", upkeep::FOLLOW_EVERY, |service| async move {
            service.follow().await
        });
        service.repeat("indexing", upkeep::FOLLOW_EVERY, |service| async move { service.keep_index().await });
        service.start_loading_encoder();
        if service.config.works {
            service.start_fetching();
            service.start_alerts();
            service.start_workers();
            service.start_upkeep();
            service.start_reading_articles();
            service.start_training();
        }
        service
    }

    /// Commits, and makes the change show in this process's very next reply.
    async fn publish(&self, catalog: crate::store::Catalog) -> Result<()> {
        catalog.commit().await?;
        self.scorers.outdate();
        self.changed.notify_waiters();
        Ok(())
    }
}

/// Our locks guard caches, which a panic leaves usable.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
