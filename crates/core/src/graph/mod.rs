//! The graph algorithms that petgraph lacks. Its own PageRank has no weights, and is quadratic in the nodes.

mod betweenness;
mod girvan_newman;
mod page_rank;
mod transitivity;

pub use girvan_newman::girvan_newman;
pub use page_rank::{Link, page_rank};

#[cfg(test)]
mod tests;
