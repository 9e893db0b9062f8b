//! Figures for Prometheus.

use std::sync::LazyLock;
use std::time::Duration;

use axum::extract::MatchedPath;
use axum::http::{Method, StatusCode};
use metrics::{
    SharedString, counter, describe_counter, describe_gauge, describe_histogram, gauge, histogram,
};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusRecorder};
use strum::VariantArray;

use crate::service::{Obstacle, Status};

const REQUESTS: &str = "newsecho_requests_total";
const DURATION: &str = "newsecho_request_duration_seconds";
const OBSTACLE: &str = "newsecho_obstacle";
const BUCKETS: [f64; 12] = [0.001, 0.0025, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0, 300.0];

/// A histogram keeps each sample until it is folded into the buckets, which must not wait for a scrape.
const FOLD_EVERY: Duration = Duration::from_secs(5);

static RECORDER: LazyLock<PrometheusRecorder> = LazyLock::new(|| {
    let builder = PrometheusBuilder::new().set_buckets(&BUCKETS).expect("there are buckets");
    let recorder = builder.build_recorder();
    let handle = recorder.handle();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(FOLD_EVERY).await;
            handle.run_upkeep();
        }
    });
    recorder
});

/// No label holds what a client made up, so their number is bounded.
pub(super) fn count(method: &Method, route: Option<&MatchedPath>, status: StatusCode, took: Duration) {
    let method = ["GET", "POST", "PUT", "PATCH", "DELETE"].into_iter().find(|known| method == known);
    let method = method.unwrap_or("other");
    let route: SharedString = route.map_or("other".into(), |route| route.as_str().to_owned().into());
    metrics::with_local_recorder(&*RECORDER, || {
        histogram!(DURATION, "method" => method, "route" => route.clone()).record(took);
        counter!(REQUESTS, "method" => method, "route" => route, "status" => status.as_str().to_owned())
            .increment(1);
    });
}

/// `status` is `None` while the database is unavailable; its figures then keep their last values.
pub(super) fn render(status: Option<&Status>, obstacles: &[Obstacle]) -> String {
    let set = |name: &'static str, help: &'static str, value: f64| {
        describe_gauge!(name, help);
        gauge!(name).set(value);
    };
    metrics::with_local_recorder(&*RECORDER, || {
        describe_counter!(REQUESTS, "Requests that this process has answered.");
        describe_histogram!(DURATION, "From a request's head to its reply's.");
        set("newsecho_database_up", "1 if the database answers.", status.is_some().into());
        set("newsecho_ready", "1 if /ready says yes.", (status.is_some() && obstacles.is_empty()).into());
        describe_gauge!(OBSTACLE, "1 for each reason why the server is not ready.");
        for obstacle in Obstacle::VARIANTS {
            gauge!(OBSTACLE, "reason" => obstacle.to_string()).set(f64::from(obstacles.contains(obstacle)));
        }
        let Some(status) = status else { return };
        set("newsecho_articles", "Articles stored.", status.articles as f64);
        set("newsecho_tweets", "Tweets stored.", status.tweets as f64);
        set("newsecho_articles_pending", "Articles waiting to be counted.", status.articles_pending as f64);
        set("newsecho_tweets_pending", "Tweets not yet matched.", status.tweets_pending as f64);
        set("newsecho_lag_seconds", "Age of the oldest change that the counts lack.", status.lag_seconds);
        set("newsecho_failed_jobs", "Articles whose matching is set aside.", status.failed_jobs as f64);
    });
    RECORDER.handle().render()
}
