//! The query parameters that several routes share.

use chrono::NaiveDate;
use chrono_tz::Tz;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::classify::{ArticleClasses, Category, Tone};
use crate::formats::parse_time;
use crate::links::CanonicalUrl;
use crate::records::{Interval, Period, Time, start_of_day};
use crate::service::{ArticleFilter, Error, Result, TimelineRequest, codes};
use crate::text;

const MAX_SEARCH_WORDS: usize = 20;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct PeriodParams {
    /// Only tweets from this time or date on. Undated tweets are left out when `from` or `to` is given.
    #[param(example = "2024-05-10")]
    from: Option<String>,
    /// Only tweets before this time or date.
    #[param(example = "2024-05-17T12:00:00Z")]
    to: Option<String>,
}

impl PeriodParams {
    pub fn period(&self, zone: &ZoneParam) -> Result<Period> {
        period([("from", &self.from), ("to", &self.to)], zone.zone()?)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ZoneParam {
    /// The zone in which days begin. UTC by default.
    #[param(example = "Europe/Istanbul")]
    tz: Option<String>,
}

impl ZoneParam {
    pub fn zone(&self) -> Result<Tz> {
        let unknown = |_| invalid("`tz` must be a zone's name, such as `Europe/Istanbul`".into());
        self.tz.as_deref().map_or(Ok(Tz::UTC), str::parse).map_err(unknown)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct IntervalParam {
    /// The timeline's step. By default the shortest that gives at most about 400.
    #[param(inline)]
    interval: Option<Interval>,
}

impl IntervalParam {
    pub fn timeline(&self, period: &PeriodParams, zone: &ZoneParam) -> Result<TimelineRequest> {
        Ok(TimelineRequest { period: period.period(zone)?, interval: self.interval, zone: zone.zone()? })
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct OutletParam {
    /// Only this outlet and its subdomains.
    #[param(example = "news.example")]
    domain: Option<String>,
}

impl OutletParam {
    pub fn outlet(&self) -> Result<Option<String>> {
        let parsed = self.domain.as_deref().map(CanonicalUrl::parse).transpose();
        let url =
            parsed.map_err(|_| invalid("`domain` must be a host's name, such as `news.example`".into()))?;
        Ok(url.map(|url| url.domain().to_owned()))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ArticleParams {
    /// Only articles published from this time or date on.
    published_from: Option<String>,
    /// Only articles published before this time or date.
    published_to: Option<String>,
    /// Only articles whose title holds all these words, in any case, with or without diacritics.
    q: Option<String>,
    /// Only articles of this category.
    #[param(inline)]
    category: Option<Category>,
    /// Only good news, or only bad.
    #[param(inline)]
    tone: Option<Tone>,
}

impl ArticleParams {
    pub fn filter(&self, outlet: &OutletParam, zone: &ZoneParam) -> Result<ArticleFilter> {
        let title_words: Vec<_> =
            self.q.iter().flat_map(|words| words.split_whitespace()).map(text::fold).collect();
        if title_words.len() > MAX_SEARCH_WORDS {
            return Err(invalid(format!("`q` may hold {MAX_SEARCH_WORDS} words")));
        }
        let ends = [("published_from", &self.published_from), ("published_to", &self.published_to)];
        Ok(ArticleFilter {
            published: period(ends, zone.zone()?)?,
            domain: outlet.outlet()?,
            title_words,
            classes: ArticleClasses { category: self.category, tone: self.tone },
        })
    }
}

fn period(ends: [(&str, &Option<String>); 2], zone: Tz) -> Result<Period> {
    let [from, to] =
        ends.map(|(name, value)| value.as_deref().map(|value| time(name, value, zone)).transpose());
    match (from?, to?) {
        (Some(from), Some(to)) if from > to => {
            Err(invalid(format!("`{}` must not be after `{}`", ends[0].0, ends[1].0)))
        }
        (from, to) => Ok(Period { from, to }),
    }
}

fn time(name: &str, value: &str, zone: Tz) -> Result<Time> {
    // A `+` that was typed into a query arrives as a space.
    let value = if value.contains('T') { value.replacen(' ', "+", 1) } else { value.to_owned() };
    let time = parse_time(&value).map_err(|error| invalid(format!("`{name}`: {error}")))?;
    Ok(value.parse::<NaiveDate>().ok().and_then(|date| start_of_day(date, zone)).unwrap_or(time))
}

fn invalid(detail: String) -> Error {
    Error::new(codes::INVALID_PARAMETER, detail)
}
