//! The ways to learn, and what they learn.

use serde::{Deserialize, Serialize};

use super::boosting::Boosted;
use super::forest::Forest;
use super::kernel_svm::KernelSvm;
use super::neighbours::Neighbours;
use super::perceptron::Perceptron;
use super::vector::{argmax, scale, softmax};
use super::{Dataset, Linear, Row, linear_svm, logistic, naive_bayes};

/// An algorithm with its settings. `cost` is the usual C: the higher, the closer the fit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Learner {
    LogisticRegression { cost: f32 },
    LinearSvm { cost: f32 },
    KernelSvm { cost: f32 },
    NearestNeighbours { k: usize },
    DecisionTree { max_depth: usize, min_leaf: usize },
    RandomForest { trees: usize, min_leaf: usize },
    GradientBoosting { rounds: usize },
    Perceptron { hidden_units: usize },
    NaiveBayes { smoothing: f32 },
}

impl Learner {
    pub fn fit(self, data: &Dataset) -> Model {
        match self {
            Self::LogisticRegression { cost } => Model::Linear(logistic::fit(data, cost)),
            Self::LinearSvm { cost } => Model::Linear(linear_svm::fit(data, cost)),
            Self::KernelSvm { cost } => Model::Kernel(KernelSvm::fit(data, cost)),
            Self::NearestNeighbours { k } => Model::Neighbours(Neighbours::fit(data, k)),
            Self::DecisionTree { max_depth, min_leaf } => {
                Model::Forest(Forest::single(data, max_depth, min_leaf))
            }
            Self::RandomForest { trees, min_leaf } => Model::Forest(Forest::random(data, trees, min_leaf)),
            Self::GradientBoosting { rounds } => Model::Boosted(Boosted::fit(data, rounds)),
            Self::Perceptron { hidden_units } => Model::Perceptron(Perceptron::fit(data, hidden_units)),
            Self::NaiveBayes { smoothing } => Model::Linear(naive_bayes::fit(data, smoothing)),
        }
    }
}

/// Stored models name a variant by its position, so a new one goes last.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Model {
    Linear(Linear),
    Kernel(KernelSvm),
    Neighbours(Neighbours),
    Forest(Forest),
    Boosted(Boosted),
    Perceptron(Perceptron),
}

impl Model {
    /// A number for each class, summing to one. An SVM's are only its margins, squashed.
    pub fn probabilities(&self, row: &Row) -> Vec<f32> {
        match self {
            Self::Linear(model) => softmax(model.scores(row)),
            Self::Kernel(model) => softmax(model.scores(row)),
            Self::Neighbours(model) => shares(model.votes(row)),
            Self::Forest(model) => shares(model.votes(row)),
            Self::Boosted(model) => softmax(model.scores(row)),
            Self::Perceptron(model) => softmax(model.scores(row)),
        }
    }

    /// The most likely class.
    pub fn predict(&self, row: &Row) -> usize {
        argmax(&self.probabilities(row))
    }
}

fn shares(mut votes: Vec<f32>) -> Vec<f32> {
    let total: f32 = votes.iter().sum();
    scale(&mut votes, 1.0 / total.max(f32::MIN_POSITIVE));
    votes
}

#[cfg(test)]
mod tests;
