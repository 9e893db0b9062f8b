//! What a user can say about a file.

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::error::{FormatError, excerpt};

/// Which comes first in a date such as 03/04/2024.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
}

/// The query parameters of an upload.
#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct UploadParams {
    /// Columns or keys with unusual names, as `field:name` pairs with commas between them.
    /// With no name, the field is not read.
    #[param(example = "text:Mesaj,created_at:Sent")]
    pub columns: Option<String>,
    /// Whether 03/04/2024 has the day or the month first. Needed only when no date in the file shows it.
    #[param(inline)]
    pub date_order: Option<DateOrder>,
    /// The zone of times that name none. UTC by default.
    #[param(example = "Europe/Istanbul")]
    pub tz: Option<String>,
    /// The character set of a file with no byte-order mark, in place of the one in `Content-Type`.
    /// UTF-8 by default.
    #[param(example = "windows-1254")]
    pub charset: Option<String>,
    /// What `/uploads` calls it. By default the name of a form's first file.
    pub name: Option<String>,
    /// Tweets only: store again those that were deleted.
    #[serde(default)]
    pub restore: bool,
    /// Articles only: `false` forbids fetching the page of one that has no text.
    pub fetch: Option<bool>,
}

#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    pub charset: Option<String>,
    /// Each field with the name of its column.
    pub columns: Vec<(String, String)>,
    pub date_order: Option<DateOrder>,
    pub zone: Option<Tz>,
    /// For a table that is one of several, which need not all hold records.
    pub needs_sure_header: bool,
}

impl ReadOptions {
    /// `charset` is the one that `Content-Type` declares.
    pub fn new(params: &UploadParams, charset: Option<&str>) -> Result<Self, FormatError> {
        let pairs =
            params.columns.iter().flat_map(|list| list.split(',')).filter(|pair| !pair.trim().is_empty());
        Ok(Self {
            needs_sure_header: false,
            charset: params.charset.as_deref().or(charset).map(str::to_owned),
            columns: pairs.map(column).collect::<Result<_, _>>()?,
            date_order: params.date_order,
            zone: params.tz.as_deref().map(zone).transpose()?,
        })
    }
}

fn column(pair: &str) -> Result<(String, String), FormatError> {
    let (field, name) = pair.split_once([':', '=']).ok_or_else(|| {
        FormatError::Parameter(format!(
            "`columns`: write {} as `field:name`, such as `text:Mesaj`",
            excerpt(pair)
        ))
    })?;
    Ok((field.trim().to_owned(), name.trim().to_owned()))
}

fn zone(name: &str) -> Result<Tz, FormatError> {
    name.parse().map_err(|_| {
        FormatError::Parameter(format!(
            "`tz`: {} is not a zone's name, such as `Europe/Istanbul`",
            excerpt(name)
        ))
    })
}
