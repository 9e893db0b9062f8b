//! A text to learn from.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = ClassifierExample)]
pub struct Example {
    pub text: String,
    pub label: String,
}
