//! Figures for Prometheus.

use std::sync::LazyLock;
use std::time::Duration;

use axum::extract::MatchedPath;
use axum::http::{Method, StatusCode};
use metrics::{SharedString, counter, describe_counter, describe_histogram, histogram};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusRecorder};

const REQUESTS: &str = "newsecho_requests_total";

const DURATION: &str = "newsecho_request_duration_seconds";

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
pub fn count(method: &Method, route: Option<&MatchedPath>, status: StatusCode, took: Duration) {
    let method = ["GET", "POST", "PUT", "PATCH", "DELETE"].into_iter().find(|known| method == known);
    let method = method.unwrap_or("other");
    let route: SharedString = route.map_or("other".into(), |route| route.as_str().to_owned().into());
    metrics::with_local_recorder(&*RECORDER, || {
        histogram!(DURATION, "method" => method, "route" => route.clone()).record(took);
        counter!(REQUESTS, "method" => method, "route" => route, "status" => status.as_str().to_owned())
            .increment(1);
    });
}

/// The counts of requests, with the gauges that `set_gauges` sets.
pub fn render(set_gauges: impl FnOnce()) -> String {
    metrics::with_local_recorder(&*RECORDER, || {
        describe_counter!(REQUESTS, "Requests that this process has answered.");
        describe_histogram!(DURATION, "From a request's head to its reply's.");
        set_gauges();
    });
    RECORDER.handle().render()
}
