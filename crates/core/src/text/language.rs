//! The languages that have rules of their own.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
pub enum Language {
    #[serde(rename = "en")]
    English,
    #[serde(rename = "tr")]
    Turkish,
    /// Read as plain Unicode words.
    #[serde(rename = "other")]
    Other,
}

/// Codes that name no language: ISO 639's special ones, and those that Twitter gives to posts without prose.
const UNDETERMINED: [&str; 11] = ["", "und", "mul", "mis", "zxx", "art", "qam", "qct", "qht", "qme", "qst"];

impl Language {
    pub const ALL: [Self; 3] = [Self::English, Self::Turkish, Self::Other];

    /// Reads a tag such as `tr`, `en-GB` or `tr_TR`, or the language's name.
    pub fn from_code(code: &str) -> Self {
        let is_any = |names: [&str; 3]| names.iter().any(|name| primary(code).eq_ignore_ascii_case(name));
        if is_any(["en", "eng", "english"]) {
            Self::English
        } else if is_any(["tr", "tur", "turkish"]) {
            Self::Turkish
        } else {
            Self::Other
        }
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Turkish => "tr",
            Self::Other => "other",
        }
    }

    pub(super) fn named_by(code: Option<&str>) -> Option<Self> {
        code.filter(|code| !UNDETERMINED.iter().any(|none| primary(code).eq_ignore_ascii_case(none)))
            .map(Self::from_code)
    }
}

fn primary(code: &str) -> &str {
    code.trim().split(['-', '_']).next().unwrap_or_default()
}
