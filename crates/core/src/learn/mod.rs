//! General classifiers and the measures that judge them. Only `encoder` knows about text.
//!
//! The learners are our own because a row of words is almost all zeros, and linfa and smartcore store every
//! one: 4,000 tweets over 20,000 terms are 60,000 numbers here and 80 million there.
//! Each is seeded, so the same data gives the same model.

mod adam;
mod boosting;
mod confusion;
mod dataset;
pub mod encoder;
mod folds;
mod forest;
mod kernel_svm;
mod lbfgs;
mod linear;
mod linear_svm;
mod logistic;
mod matrix;
mod model;
mod naive_bayes;
mod neighbours;
mod odds;
mod perceptron;
pub mod ranking;
mod row;
mod split;
pub mod transformer;
mod tree;
pub mod vector;

pub use adam::Adam;
pub use confusion::{ClassScores, Confusion};
pub use dataset::Dataset;
pub use folds::{Fold, stratified_folds};
pub use lbfgs::minimize;
pub use linear::Linear;
pub use linear_svm::fit as linear_svm;
pub use model::{Learner, Model};
pub use odds::Odds;
pub use row::Row;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Random;

fn seeded() -> Random {
    Random::seed_from_u64(0)
}
