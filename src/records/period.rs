//! A stretch of time.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Time;

/// From `from`, included, to `to`, excluded. A missing end is open.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Period {
    #[schema(value_type = Option<String>, format = DateTime)]
    pub from: Option<Time>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub to: Option<Time>,
}

impl Period {
    pub const ALWAYS: Self = Self { from: None, to: None };

    pub fn between(from: Time, to: Time) -> Self {
        Self { from: Some(from), to: Some(to) }
    }

    pub fn contains(&self, time: Time) -> bool {
        self.from.is_none_or(|from| from <= time) && self.to.is_none_or(|to| time < to)
    }
}
