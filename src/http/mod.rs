//! What all routes share: errors, lists, access, limits, the OpenAPI document and the dashboard's files.

pub mod access;
pub mod body_memory;
pub mod csv;
pub mod dashboard;
pub mod etag;
pub mod examples;
pub mod extract;
pub mod list;
pub mod metrics;
pub mod middleware;
pub mod openapi;
pub mod params;
pub mod problem;
pub mod router;
pub mod server;
pub mod texts;

pub use self::csv::Table;
pub use self::extract::{Json, Path, Query};
pub use self::list::{List, Listing, Page};
pub use self::params::{OutletParam, PeriodParams, PostParams, ZoneParam};
pub use self::router::Routes;
