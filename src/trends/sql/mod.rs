//! This feature's queries.

mod coverage;
mod labelled;
mod labelled_writes;

pub use coverage::*;
pub use labelled::*;
pub use labelled_writes::*;
