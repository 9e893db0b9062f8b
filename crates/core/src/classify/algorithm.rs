//! The algorithms that a user can ask for, and the settings tried for each.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::learn::Learner;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Algorithm {
    LogisticRegression,
    LinearSvm,
    KernelSvm,
    Knn,
    DecisionTree,
    RandomForest,
    GradientBoosting,
    Mlp,
    NaiveBayes,
    /// Fine-tunes the encoder itself.
    Transformer,
}

/// The most examples for an algorithm that compares every pair. The kernel then takes 256 MB.
const MAX_PAIRWISE_EXAMPLES: usize = 8_000;
/// Above this the kernel SVM would take most of the default's time, and it seldom wins.
const QUICK_KERNEL_EXAMPLES: usize = 1_500;

impl Algorithm {
    /// Those among which the default chooses. On text the trees and neighbours are slower and far behind.
    pub(super) fn contenders(examples: usize) -> Vec<Self> {
        let kernel = (examples <= QUICK_KERNEL_EXAMPLES).then_some(Self::KernelSvm);
        [Self::LinearSvm, Self::LogisticRegression, Self::NaiveBayes].into_iter().chain(kernel).collect()
    }

    /// The settings to choose from, the likeliest first.
    pub(super) fn learners(self) -> Vec<Learner> {
        match self {
            Self::LogisticRegression => {
                [4.0, 1.0, 16.0].map(|cost| Learner::LogisticRegression { cost }).into()
            }
            // A transformer is joined with an SVM on words, which also stands in for it.
            Self::LinearSvm | Self::Transformer => {
                [1.0, 0.3, 0.1].map(|cost| Learner::LinearSvm { cost }).into()
            }
            Self::KernelSvm => vec![Learner::KernelSvm { cost: 1.0 }],
            Self::Knn => vec![Learner::NearestNeighbours { k: 10 }],
            Self::DecisionTree => vec![Learner::DecisionTree { max_depth: usize::MAX, min_leaf: 1 }],
            Self::RandomForest => vec![Learner::RandomForest { trees: 200, min_leaf: 2 }],
            Self::GradientBoosting => vec![Learner::GradientBoosting { rounds: 200 }],
            Self::Mlp => vec![Learner::Perceptron { hidden_units: 64 }],
            Self::NaiveBayes => [0.1, 0.02].map(|smoothing| Learner::NaiveBayes { smoothing }).into(),
        }
    }

    /// Naive Bayes treats features as counts, and half of an embedding is negative.
    pub(super) fn takes_embeddings(self) -> bool {
        self != Self::NaiveBayes
    }

    pub(super) fn example_limit(self) -> Option<usize> {
        matches!(self, Self::KernelSvm | Self::Knn).then_some(MAX_PAIRWISE_EXAMPLES)
    }
}
