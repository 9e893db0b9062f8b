//! Lists: a page as JSON, or the whole list streamed as CSV or JSON Lines.

use axum::body::Body;
use axum::extract::FromRequestParts;
use axum::http::header::{ACCEPT, CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use futures_util::TryFutureExt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::csv::{self, Table};
use super::extract::{Json, Query};
use crate::runtime::{Error, Result, codes};

/// One page of a list: each item with its position, from which the next page can start.
pub type Page<Item, Position> = Vec<(Item, Position)>;

const DEFAULT_LIMIT: usize = 100;

const MAX_LIMIT: usize = 1000;

const JSON_LINES: &str = "application/x-ndjson";

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Json,
    Csv,
    #[serde(alias = "ndjson")]
    Jsonl,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Listing {
    /// How many items: 100 by default in JSON, and all of them in the other formats.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<usize>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
    /// `csv` and `jsonl` stream the whole list. So does `Accept: text/csv` or `application/x-ndjson`.
    #[param(inline)]
    format: Option<Format>,
}

#[derive(Serialize, ToSchema)]
pub struct List<T> {
    items: Vec<T>,
    /// Null on the last page.
    #[schema(required)]
    next_cursor: Option<String>,
}

impl<T> List<T> {
    /// An item past the limit shows that there is a next page.
    fn of(found: Page<T, impl Serialize>, limit: usize) -> Result<Self> {
        let next_cursor = if found.len() > limit { Some(cursor_of(&found[limit - 1].1)?) } else { None };
        Ok(Self { items: found.into_iter().take(limit).map(|(item, _)| item).collect(), next_cursor })
    }
}

#[derive(Serialize, ToSchema)]
pub struct Resumable<T> {
    items: Vec<T>,
    /// Null on the last page for now.
    #[schema(required)]
    next_cursor: Option<String>,
    /// The `cursor` from which to go on, now or later.
    resume: String,
}

impl<S: Sync> FromRequestParts<S> for Listing {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let Query(mut listing) = Query::<Self>::from_request_parts(parts, state).await?;
        Error::unless_within(
            codes::INVALID_PARAMETER,
            "limit",
            listing.limit.unwrap_or(DEFAULT_LIMIT),
            1..=MAX_LIMIT,
        )?;
        let accept = parts.headers.get(ACCEPT).and_then(|accept| accept.to_str().ok()).unwrap_or_default();
        let accepted = [("text/csv", Format::Csv), (JSON_LINES, Format::Jsonl)]
            .into_iter()
            .find(|(name, _)| accept.starts_with(name));
        listing.format = listing.format.or(accepted.map(|(_, format)| format));
        Ok(listing)
    }
}

impl Listing {
    /// `page` gives up to so many items after a position.
    pub async fn respond<Item, Position, Pending>(
        self,
        page: impl Fn(Option<Position>, usize) -> Pending + Send + 'static,
    ) -> Result<Response>
    where
        Item: Table + Send + 'static,
        Position: Serialize + DeserializeOwned + Send + 'static,
        Pending: Future<Output = Result<Page<Item, Position>>> + Send,
    {
        let after = self.cursor.as_deref().map(position_of).transpose()?;
        let format = self.format.unwrap_or(Format::Json);
        if format == Format::Json {
            let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
            return Ok(Json(List::of(page(after, limit + 1).await?, limit)?).into_response());
        }
        // The first page comes before the status line, so that an unknown article is still a 404.
        let mut found = page(after, self.limit.unwrap_or(MAX_LIMIT)).await?;
        let body = async_stream::stream! {
            if format == Format::Csv {
                yield csv::header::<Item>();
            }
            loop {
                let (items, mut positions): (Vec<_>, Vec<_>) = found.into_iter().unzip();
                yield if format == Format::Csv { csv::rows(&items) } else { lines(&items) };
                if items.len() < MAX_LIMIT || self.limit.is_some() {
                    break;
                }
                found = match page(positions.pop(), MAX_LIMIT).await {
                    Ok(next) => next,
                    // This breaks the connection, so the client knows that the list is not whole.
                    Err(error) => return yield Err(error),
                };
            }
        };
        let (kind, ending) =
            if format == Format::Csv { ("text/csv; charset=utf-8", "csv") } else { (JSON_LINES, "jsonl") };
        let file = format!("attachment; filename=\"{}.{ending}\"", Item::NAME);
        Ok(([(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, &file)], Body::from_stream(body)).into_response())
    }

    /// For a list that grows. `page` also gives the position at which it ends for now.
    pub async fn respond_resumably<Item, Position, Pending>(
        self,
        page: impl Fn(Option<Position>, usize) -> Pending + Send + 'static,
    ) -> Result<Response>
    where
        Item: Table + Send + 'static,
        Position: Serialize + DeserializeOwned + Send + 'static,
        Pending: Future<Output = Result<(Page<Item, Position>, Position)>> + Send,
    {
        if self.format.is_some_and(|format| format != Format::Json) {
            return self.respond(move |after, limit| page(after, limit).map_ok(|(found, _)| found)).await;
        }
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        let (found, end) = page(self.cursor.as_deref().map(position_of).transpose()?, limit + 1).await?;
        let List { items, next_cursor } = List::of(found, limit)?;
        let resume = next_cursor.clone().map_or_else(|| cursor_of(&end), Ok)?;
        Ok(Json(Resumable { items, next_cursor, resume }).into_response())
    }

    /// For a list that is computed whole.
    pub async fn respond_with<Item: Table + Send + 'static>(self, items: Vec<Item>) -> Result<Response> {
        // Pages are asked for in order, so each takes its items from what is left.
        let rest = std::sync::Mutex::new(items.into_iter().zip(0_usize..));
        self.respond(move |after: Option<usize>, limit| {
            let rest = rest.lock().map_err(Error::internal);
            std::future::ready(
                rest.map(|mut rest| rest.by_ref().filter(|&(_, at)| Some(at) > after).take(limit).collect()),
            )
        })
        .await
    }
}

fn lines(items: &[impl Serialize]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for item in items {
        serde_json::to_writer(&mut bytes, item).map_err(Error::internal)?;
        bytes.push(b'\n');
    }
    Ok(bytes)
}

fn cursor_of(position: &impl Serialize) -> Result<String> {
    serde_json::to_vec(position).map(|json| URL_SAFE_NO_PAD.encode(json)).map_err(Error::internal)
}

fn position_of<Position: DeserializeOwned>(cursor: &str) -> Result<Position> {
    let position = URL_SAFE_NO_PAD.decode(cursor).ok().and_then(|json| serde_json::from_slice(&json).ok());
    position.ok_or_else(|| {
        Error::new(codes::INVALID_CURSOR, "`cursor` must be the `next_cursor` of this list's page before")
    })
}
