//! The one error of every feature.

use std::fmt::Display;
use std::io;
use std::ops::RangeInclusive;

use newsecho_core::formats::FormatError;

use super::codes::{self, Code};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, thiserror::Error)]
#[error("{detail}")]
pub struct Error {
    pub code: Code,
    /// Safe to show to the caller. It names the field or line, and what to do.
    pub detail: String,
}

impl Error {
    pub fn new(code: Code, detail: impl Display) -> Self {
        Self { code, detail: detail.to_string() }
    }

    /// The cause goes to the log, not to the caller.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(cause = cause.to_string(), "internal error");
        Self::new(
            codes::INTERNAL,
            "the server failed; its log has the cause, under this reply's x-request-id",
        )
    }

    pub fn unless_within<T: PartialOrd + Display>(
        code: Code,
        field: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        let detail = || format!("`{field}` must lie between {} and {}", range.start(), range.end());
        if range.contains(&value) { Ok(value) } else { Err(Self::new(code, detail())) }
    }

    /// Refuses a list that is longer than its limit.
    pub fn unless_at_most(limit: usize, given: usize, field: &str) -> Result<()> {
        let detail = || {
            format!("`{field}` has {given} items, and the limit is {limit}: send them in several requests")
        };
        if given <= limit { Ok(()) } else { Err(Self::new(codes::TOO_MANY_ITEMS, detail())) }
    }
}

impl From<FormatError> for Error {
    fn from(error: FormatError) -> Self {
        match &error {
            FormatError::Io(cause) if cause.kind() == io::ErrorKind::TimedOut => {
                Self::new(codes::TOO_SLOW, cause)
            }
            _ => Self::new(
                Code { status: if error.is_limit() { 413 } else { 400 }, name: error.code() },
                error,
            ),
        }
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::internal(error)
    }
}
