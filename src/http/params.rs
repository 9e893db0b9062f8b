//! The query parameters that several routes share.

use chrono::NaiveDate;
use chrono_tz::Tz;
use newsecho_core::formats::{parse_time, platform_name};
use newsecho_core::links::CanonicalUrl;
use newsecho_core::records::{Period, Time, start_of_day};
use newsecho_core::text::Language;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::runtime::{Error, Result, codes};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PeriodParams {
    /// Only tweets from this time or date on. Undated tweets are left out when `from` or `to` is given.
    #[param(example = "2024-05-10")]
    from: Option<String>,
    /// Only tweets before this time or date.
    #[param(example = "2024-05-17T12:00:00Z")]
    to: Option<String>,
}

impl PeriodParams {
    pub fn period(&self, zone: &ZoneParam) -> Result<Period> {
        parse_period([("from", &self.from), ("to", &self.to)], zone.zone()?)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ZoneParam {
    /// The zone in which days begin. UTC by default.
    #[param(example = "Europe/Istanbul")]
    tz: Option<String>,
}

impl ZoneParam {
    pub fn zone(&self) -> Result<Tz> {
        let unknown = |_| invalid_parameter("`tz` must be a zone's name, such as `Europe/Istanbul`".into());
        self.tz.as_deref().map_or(Ok(Tz::UTC), str::parse).map_err(unknown)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OutletParam {
    /// Only this outlet and its subdomains.
    #[param(example = "news.example")]
    domain: Option<String>,
}

impl OutletParam {
    pub fn outlet(&self) -> Result<Option<String>> {
        let parsed = self.domain.as_deref().map(CanonicalUrl::parse).transpose();
        let url = parsed.map_err(|_| {
            invalid_parameter("`domain` must be a host's name, such as `news.example`".into())
        })?;
        Ok(url.map(|url| url.domain().to_owned()))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PostParams {
    /// Only the posts of this platform. `unknown` gives those that name none.
    pub platform: Option<String>,
    /// Only the posts in this language: a code such as `tr`, or `other`.
    pub language: Option<String>,
}

impl PostParams {
    /// With its names as they are stored.
    pub fn checked(self) -> Result<Self> {
        let code = |given: String| {
            let code = Language::from_code(&given.to_lowercase()).code();
            let unknown = || {
                invalid_parameter(
                    "`language` must be a code that newsecho knows, such as `tr`, or `other`".into(),
                )
            };
            given.eq_ignore_ascii_case(code).then(|| code.to_owned()).ok_or_else(unknown)
        };
        Ok(Self {
            platform: self.platform.as_deref().map(platform_name),
            language: self.language.map(code).transpose()?,
        })
    }
}

pub fn parse_period(ends: [(&str, &Option<String>); 2], zone: Tz) -> Result<Period> {
    let [from, to] =
        ends.map(|(name, value)| value.as_deref().map(|value| time(name, value, zone)).transpose());
    match (from?, to?) {
        (Some(from), Some(to)) if from > to => {
            Err(invalid_parameter(format!("`{}` must not be after `{}`", ends[0].0, ends[1].0)))
        }
        (from, to) => Ok(Period { from, to }),
    }
}

fn time(name: &str, value: &str, zone: Tz) -> Result<Time> {
    // A `+` that was typed into a query arrives as a space.
    let value = if value.contains('T') { value.replacen(' ', "+", 1) } else { value.to_owned() };
    let time = parse_time(&value).map_err(|error| invalid_parameter(format!("`{name}`: {error}")))?;
    Ok(value.parse::<NaiveDate>().ok().and_then(|date| start_of_day(date, zone)).unwrap_or(time))
}

pub fn invalid_parameter(detail: String) -> Error {
    Error::new(codes::INVALID_PARAMETER, detail)
}
