//! Why a server may not be ready.

use serde::Serialize;
use strum::{EnumMessage, VariantArray};
use utoipa::ToSchema;

/// Why a server is not ready.
///
/// - `index_loading`: it is reading the stored tweets, and most replies wait for that.
/// - `disk_full`: uploads are refused.
/// - `superseded`: a newer release shares the database, so this one does no background work.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, EnumMessage, VariantArray, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Obstacle {
    #[strum(message = "the index of the stored tweets is loading")]
    IndexLoading,
    #[strum(message = "the database's disk is full, so uploads are refused")]
    DiskFull,
    #[strum(message = "a newer release shares the database, so this one stands down")]
    Superseded,
}
