//! `/news`.

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::classify::{NEWS_THRESHOLD, Tone};
use crate::http::csv::Table;
use crate::http::extract::Query;
use crate::http::filters::{PeriodParams, ZoneParam};
use crate::http::list::{List, Listing};
use crate::service::{Error, NewsRequest, NewsTweet, Result, Service, codes};

const DEFAULT_LATEST: usize = 1000;
const MAX_LATEST: usize = 10_000;

pub(super) fn routes() -> Routes {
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
    State(service): State<Service>,
    Query(NewsParams { tone, latest, threshold }): Query<NewsParams>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    listing: Listing,
) -> Result<Response> {
    let (latest, threshold) = (latest.unwrap_or(DEFAULT_LATEST), threshold.unwrap_or(NEWS_THRESHOLD));
    Error::unless_within(codes::INVALID_PARAMETER, "latest", latest, 1..=MAX_LATEST)?;
    Error::unless_within(codes::INVALID_PARAMETER, "threshold", threshold, 0.0..=1.0)?;
    let request = NewsRequest { period: period.period(&zone)?, tone, latest, threshold };
    listing.respond_with(service.news(request).await?).await
}
