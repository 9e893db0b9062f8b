//! This feature's queries.

mod accounts;
mod collected;
mod labelled_trends;
mod log;
mod placement;
mod reads;
mod removals;
mod rows;
mod tombstones;
mod writes;

pub use accounts::*;
pub use collected::*;
pub use labelled_trends::*;
pub use log::*;
pub use reads::*;
pub use removals::*;
pub use rows::*;
pub use tombstones::*;
pub use writes::*;
