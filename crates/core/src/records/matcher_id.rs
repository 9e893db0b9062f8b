//! The name of one of an article's matchers.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum MatcherId {
    /// `default`: the `adaptive` matcher that every article has.
    BuiltIn,
    /// `m7`: one that a user trained.
    Trained(i64),
}

impl fmt::Display for MatcherId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BuiltIn => formatter.write_str("default"),
            Self::Trained(number) => write!(formatter, "m{number}"),
        }
    }
}

impl From<MatcherId> for String {
    fn from(id: MatcherId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for MatcherId {
    type Error = &'static str;

    fn try_from(id: String) -> Result<Self, Self::Error> {
        let trained = || id.strip_prefix('m')?.parse().ok().map(Self::Trained);
        let known = if id == "default" { Some(Self::BuiltIn) } else { trained() };
        known.ok_or("a matcher's id is `default`, or one like `m7` from the article's list of matchers")
    }
}

impl utoipa::PartialSchema for MatcherId {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        let text = utoipa::openapi::ObjectBuilder::new().schema_type(utoipa::openapi::Type::String);
        text.pattern(Some("^(default|m[0-9]{1,18})$")).examples(["default", "m7"]).into()
    }
}

impl utoipa::ToSchema for MatcherId {}
