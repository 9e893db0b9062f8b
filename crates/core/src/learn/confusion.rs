//! How predicted classes compare with the true ones.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Counts by true class, then by predicted class.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Confusion(Vec<Vec<u32>>);

/// A share of nothing is given as zero.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClassScores {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    /// How many examples truly are of the class.
    pub examples: u32,
}

impl Confusion {
    /// From pairs of the true and the predicted class, both below `classes`.
    pub fn new(classes: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut counts = vec![vec![0; classes]; classes];
        for (truth, predicted) in pairs {
            counts[truth][predicted] += 1;
        }
        Self(counts)
    }

    pub fn class(&self, class: usize) -> ClassScores {
        let right = self.0[class][class];
        let examples = self.0[class].iter().sum();
        let predicted = self.0.iter().map(|row| row[class]).sum();
        ClassScores {
            precision: share(right, predicted),
            recall: share(right, examples),
            f1: share(2 * right, predicted + examples),
            examples,
        }
    }

    pub fn accuracy(&self) -> f64 {
        let right = self.0.iter().enumerate().map(|(class, row)| row[class]).sum();
        share(right, self.0.iter().flatten().sum())
    }

    /// The mean F1 of the classes, whatever their sizes.
    pub fn macro_f1(&self) -> f64 {
        (0..self.0.len()).map(|class| self.class(class).f1).sum::<f64>() / self.0.len().max(1) as f64
    }
}

fn share(part: u32, whole: u32) -> f64 {
    f64::from(part) / f64::from(whole.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_agree_with_a_count_by_hand() {
        let confusion = Confusion::new(3, [(0, 0), (0, 0), (0, 0), (0, 1), (1, 1), (2, 1), (2, 0), (1, 0)]);
        let first = ClassScores { precision: 0.6, recall: 0.75, f1: 6.0 / 9.0, examples: 4 };
        assert_eq!(confusion.class(0), first);
        assert_eq!(confusion.class(2), ClassScores { precision: 0.0, recall: 0.0, f1: 0.0, examples: 2 });
        assert_eq!(confusion.accuracy(), 0.5);
        assert_eq!(confusion.macro_f1(), (6.0 / 9.0 + 0.4) / 3.0);
    }
}
