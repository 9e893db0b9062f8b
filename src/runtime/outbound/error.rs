//! Why an address could not be had.

use std::error::Error;
use std::time::Duration;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FetchError {
    #[error("only http and https addresses are fetched")]
    NotHttp,
    #[error("{0} is a private address; the operator can allow it with --allow-private-hosts")]
    Private(String),
    #[error("the host {0} was not found")]
    UnknownHost(String),
    #[error("the connection failed: {0}")]
    Unreachable(String),
    #[error("the connection broke: {0}")]
    Connection(String),
    #[error("there was no whole answer in time")]
    Timeout,
    #[error("the answer is not what this API gives: check the address")]
    Unexpected,
    #[error("a token is sent only over https")]
    TokenInClear,
    #[error("there were too many redirects")]
    Redirects,
    #[error("the answer is larger than {0} bytes")]
    TooLarge(usize),
    #[error("the site answered with status {status}{}", said.as_ref().map(|said| format!(": {said}")).unwrap_or_default())]
    Status { status: u16, retry_after: Option<Duration>, said: Option<String> },
}

impl FetchError {
    /// Whether trying again later may help.
    pub fn is_transient(&self) -> bool {
        matches!(
            self,
            Self::UnknownHost(_)
                | Self::Unreachable(_)
                | Self::Connection(_)
                | Self::Timeout
                | Self::Status { status: 408 | 429 | 500.., .. }
        )
    }

    /// How long the site asked to be left alone.
    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Status { retry_after, .. } => *retry_after,
            _ => None,
        }
    }
}

impl From<reqwest::Error> for FetchError {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let causes =
            || std::iter::successors(Some(&error as &(dyn Error + 'static)), |&cause| cause.source());
        let root_cause = causes().last().map(ToString::to_string).unwrap_or_default();
        match causes().find_map(|cause| cause.downcast_ref::<Self>()) {
            Some(refusal) => refusal.clone(),
            None if error.is_timeout() => Self::Timeout,
            None if error.is_connect() => Self::Unreachable(root_cause),
            None => Self::Connection(root_cause),
        }
    }
}
