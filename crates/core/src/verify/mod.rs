//! Does any article cover this claim? Covered is not true: an article that debunks a claim covers it too.
//!
//! `headlines` is the method of the FIRE 2018 paper on validating tweets through news, and `hybrid` is ours.
//! `docs/verification.md` compares them.

mod agreement;
mod evaluation;
mod headlines;
mod hybrid;
mod index;
mod query;
mod rake;
mod search;
mod sentence;
mod statement;
mod weights;
mod written_claims;

pub use agreement::Differences;
pub use evaluation::Evaluation;
pub use hybrid::{Fusions, calibrate};
pub use index::{Document, Index, embedded_text};
pub use query::{Claim, Hit, Mode, Search, Verdict};
pub use written_claims::calibrate_agreement;

#[cfg(test)]
mod tests;
