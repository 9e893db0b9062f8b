//! The server's state as gauges for Prometheus.

use metrics::{counter, describe_counter, describe_gauge, gauge};
use strum::VariantArray;

use super::obstacle::Obstacle;
use super::report::Status;
use crate::counting::Counting;

const FITS: &str = "newsecho_fits_total";
const OBSTACLE: &str = "newsecho_obstacle";

/// `status` is `None` while the database is unavailable; its figures then keep their last values.
pub fn set_gauges(status: Option<&Status>, obstacles: &[Obstacle], counting: &Counting) {
    describe_counter!(FITS, "Times that this process has fitted an article's matchers.");
    counter!(FITS).absolute(counting.fits());
    let set = |name: &'static str, help: &'static str, value: f64| {
        describe_gauge!(name, help);
        gauge!(name).set(value);
    };
    set(
        "newsecho_articles_held",
        "Articles that this process keeps in memory for matching.",
        counting.articles_held() as f64,
    );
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
}
