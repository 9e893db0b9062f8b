//! This feature's queries.

mod classifiers;
mod readings;
mod vectors;

pub use classifiers::*;
pub use readings::*;
pub use vectors::*;
