//! `/news`.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use newsecho_core::classify::{NEWS_THRESHOLD, Tone};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::classifiers::Classifiers;
use crate::classifiers::news::{NewsRequest, NewsTweet};
use crate::http::{List, Listing, PeriodParams, Query, Routes, Table, ZoneParam};
use crate::runtime::{Error, Result, codes};

const DEFAULT_LATEST: usize = 1000;

const MAX_LATEST: usize = 10_000;

pub fn routes() -> Routes<Classifiers> {
    Routes::new().routes(routes!(list_news))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct NewsParams {
    /// Both by default.
    #[param(inline)]
    tone: Option<Tone>,
    /// How many of the period's latest tweets to look at: 1,000 by default.
    #[param(minimum = 1, maximum = 10000)]
    latest: Option<usize>,
    /// How sure the `news` classifier must be: 0.8 by default.
    #[param(minimum = 0, maximum = 1)]
    threshold: Option<f32>,
}

impl Table for NewsTweet {
    const NAME: &str = "news";
    const COLUMNS: &[&str] =
        &["id", "tone", "tone_probability", "news_probability", "created_at", "author", "text", "permalink"];
}

/// List the good news, or the bad, among the latest tweets
///
/// Retweets, duplicates and tweets that are not news are dropped, as are those in neither English nor Turkish.
#[utoipa::path(get, path = "/news", tag = "classifiers", params(NewsParams, PeriodParams, ZoneParam, Listing),
    responses((status = 200, description = "The newest first", body = List<NewsTweet>)))]
async fn list_news(
    State(classifiers): State<Arc<Classifiers>>,
    Query(NewsParams { tone, latest, threshold }): Query<NewsParams>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    listing: Listing,
) -> Result<Response> {
    let (latest, threshold) = (latest.unwrap_or(DEFAULT_LATEST), threshold.unwrap_or(NEWS_THRESHOLD));
    Error::unless_within(codes::INVALID_PARAMETER, "latest", latest, 1..=MAX_LATEST)?;
    Error::unless_within(codes::INVALID_PARAMETER, "threshold", threshold, 0.0..=1.0)?;
    let request = NewsRequest { period: period.period(&zone)?, tone, latest, threshold };
    listing.respond_with(classifiers.news(request).await?).await
}
