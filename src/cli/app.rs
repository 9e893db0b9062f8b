//! The one place that wires the features together. Each is given only features that come before it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use newsecho_core::classify;
use newsecho_core::links::Shorteners;
use utoipa::openapi::OpenApi;
use utoipa_axum::router::OpenApiRouter;

use crate::alerts::{self, Alerts};
use crate::articles::{self, Articles};
use crate::classifiers::{self, Classifiers};
use crate::counting::{self, Counting};
use crate::embed::{self, Embeds};
use crate::encoder::SharedEncoder;
use crate::encoder::source::EncoderSources;
use crate::expiry::Expiry;
use crate::follows::{self, FollowerGraph};
use crate::http::Routes;
use crate::http::access::Access;
use crate::http::openapi::document;
use crate::http::router::router;
use crate::links::{self, Links};
use crate::popularity::{self, Popularity};
use crate::runtime::workers::{Presence, REPORT_EVERY, end_hung_sessions};
use crate::runtime::{Again, Result, Runtime};
use crate::sources::{self, Sources};
use crate::status::{self, Monitor};
use crate::stories::{self, Stories};
use crate::topics::{self, Topics};
use crate::trends::{self, Trends};
use crate::tweets::{self, Tweets};
use crate::uploads::{self, Uploads};
use crate::verify::{self, Verifier};

pub struct App {
    pub runtime: Runtime,
    pub articles: Arc<Articles>,
    follows: Arc<FollowerGraph>,
    pub tweets: Arc<Tweets>,
    links: Arc<Links>,
    pub sources: Arc<Sources>,
    stories: Arc<Stories>,
    counting: Arc<Counting>,
    classifiers: Arc<Classifiers>,
    verifier: Arc<Verifier>,
    popularity: Arc<Popularity>,
    topics: Arc<Topics>,
    trends: Arc<Trends>,
    embeds: Arc<Embeds>,
    alerts: Arc<Alerts>,
    uploads: Arc<Uploads>,
    pub monitor: Arc<Monitor>,
}

impl App {
    /// Also starts what every server does in the background: indexing tweets, and loading the encoder.
    pub fn new(
        runtime: Runtime,
        data_dir: PathBuf,
        shorteners: Shorteners,
        encoder: EncoderSources,
    ) -> Arc<Self> {
        let encoder = SharedEncoder::start(&runtime, encoder);
        let articles = Articles::new(&runtime, shorteners);
        let tweets = Tweets::new(&runtime, &articles, data_dir);
        let counting = Counting::new(&runtime, &articles, &tweets, &encoder);
        let classifiers = Classifiers::new(&runtime, &tweets, &encoder);
        let trends = Trends::new(&runtime, &tweets, &counting, &encoder);
        let embeds = Embeds::new(&runtime, &articles, &tweets);
        tweets.start_indexing(&runtime);
        Arc::new(Self {
            follows: FollowerGraph::new(&runtime),
            links: Links::new(&runtime, &articles, &tweets),
            sources: Sources::new(&runtime, &tweets),
            stories: Stories::new(&runtime, &articles),
            verifier: Verifier::new(&runtime, &articles, &counting, &encoder),
            popularity: Popularity::new(&runtime, &articles, &tweets, &counting),
            topics: Topics::new(&runtime, &tweets),
            alerts: Alerts::new(&runtime, &articles, &tweets, &trends, &embeds),
            uploads: Uploads::new(&runtime, &tweets),
            monitor: Monitor::new(&runtime, &tweets, &counting, &classifiers, &encoder),
            runtime,
            articles,
            tweets,
            counting,
            classifiers,
            trends,
            embeds,
        })
    }

    /// Starts the background work that writes.
    pub fn start_work(&self, resolve_links: bool, expire_after: Option<Duration>, keep_collected: Duration) {
        let runtime = &self.runtime;
        self.articles.start_work(runtime);
        self.tweets.start_work(runtime);
        self.sources.start_work(runtime, keep_collected);
        self.stories.start_work(runtime);
        self.counting.start_work(runtime);
        self.classifiers.start_work(runtime);
        self.alerts.start_work(runtime);
        self.uploads.start_work(runtime);
        if resolve_links {
            self.links.start_following(runtime);
        }
        if let Some(age) = expire_after {
            Expiry::new(runtime, &self.tweets, age).start_work(runtime);
        }
    }

    /// Call it before serving. The work that writes waits until it is known that no newer release is running.
    pub async fn join_servers(self: &Arc<Self>, works: bool) -> Result<()> {
        self.clone().report_presence(works).await?;
        let index = self.tweets.index.clone();
        self.runtime.tasks.follow(
            "looking for other servers",
            self,
            move |_| index.is_loading(),
            move |app| async move { app.report_presence(works).await.map(|()| Again::Within(REPORT_EVERY)) },
        );
        Ok(())
    }

    async fn report_presence(self: Arc<Self>, works: bool) -> Result<()> {
        let Runtime { db, tasks, .. } = &self.runtime;
        let formats = [counting::models::STORED_FORMAT, classify::STORED_FORMAT];
        let presence = Presence { formats, works, is_matching: !self.tweets.index.is_loading() };
        let is_newest = !presence.report(db).await?;
        end_hung_sessions(db).await?;
        if is_newest && !*tasks.may_work.borrow() {
            classifiers::sql::retrain_other_formats(db, classify::STORED_FORMAT).await?;
            self.links.rekey().await?;
            self.counting.refit_other_formats().await?;
        }
        tasks.may_work.send_replace(is_newest);
        Ok(())
    }

    /// A worker answers only for its own state.
    pub fn router(&self, is_worker: bool, access: Access) -> Router {
        let routes = if is_worker {
            status::routes::routes().with_state(self.monitor.clone())
        } else {
            routes(Some(self))
        };
        router(routes.into(), openapi_document(), !is_worker, access)
    }
}

pub fn openapi_document() -> OpenApi {
    document(routes(None).into_openapi())
}

/// Without `app`, only their description.
fn routes(app: Option<&App>) -> OpenApiRouter {
    fn with<Feature: Send + Sync + 'static>(
        routes: Routes<Feature>,
        feature: Option<&Arc<Feature>>,
    ) -> OpenApiRouter {
        match feature {
            Some(feature) => routes.with_state(feature.clone()),
            None => OpenApiRouter::with_openapi(routes.into_openapi()),
        }
    }
    OpenApiRouter::new()
        .merge(with(articles::routes::routes(), app.map(|app| &app.articles)))
        .merge(with(follows::routes::routes(), app.map(|app| &app.follows)))
        .merge(with(tweets::routes::routes(), app.map(|app| &app.tweets)))
        .merge(with(links::routes::routes(), app.map(|app| &app.links)))
        .merge(with(sources::routes::routes(), app.map(|app| &app.sources)))
        .merge(with(stories::routes::routes(), app.map(|app| &app.stories)))
        .merge(with(counting::routes::routes(), app.map(|app| &app.counting)))
        .merge(with(classifiers::routes::routes(), app.map(|app| &app.classifiers)))
        .merge(with(verify::routes::routes(), app.map(|app| &app.verifier)))
        .merge(with(popularity::routes::routes(), app.map(|app| &app.popularity)))
        .merge(with(topics::routes::routes(), app.map(|app| &app.topics)))
        .merge(with(trends::routes::routes(), app.map(|app| &app.trends)))
        .merge(with(embed::routes::routes(), app.map(|app| &app.embeds)))
        .merge(with(alerts::routes::routes(), app.map(|app| &app.alerts)))
        .merge(with(uploads::routes::routes(), app.map(|app| &app.uploads)))
        .merge(with(status::routes::routes(), app.map(|app| &app.monitor)))
        .merge(with(status::fetches::routes(), app.map(|app| &app.monitor)))
}
