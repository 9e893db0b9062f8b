//! A follower graph, one edge a record.

use super::cell;
use super::conventions::Conventions;
use super::error::Fault;
use super::names::NameTable;
use super::reader::Record;
use super::row::{Field, Row};

/// Two handles.
#[derive(Debug, Clone, PartialEq, Eq, utoipa::ToSchema)]
pub struct FollowRecord {
    #[schema(example = "commuter")]
    pub follower: String,
    #[schema(example = "harbour_news")]
    pub followed: String,
}

impl Record for FollowRecord {
    const ACCEPTED: &'static str = "CSV, TSV, JSON or JSON Lines with the fields `follower` and `followed`";
    const NAMES: NameTable = &[
        (Field::Follower, "follower | source from"),
        (Field::Followed, "followed followee follows following friend | target to"),
    ];
    const KEYS: &'static [Field] = &[Field::Follower];

    fn from_row(row: &Row, _: &Conventions) -> Result<Self, Fault> {
        let handle = |field| row.text(field).filter(|cell| !cell.starts_with('[')).and_then(cell::handle);
        match (handle(Field::Follower), handle(Field::Followed)) {
            (Some(follower), Some(followed)) => Ok(Self { follower, followed }),
            _ => Err(Fault::new(
                "missing_field",
                "the record needs one handle each in `follower` and `followed`",
            )),
        }
    }
}
