//! The category of a trend from its people: Lee et al.'s five most similar trends and a decision tree.

use rustc_hash::FxHashMap;

use crate::audience::heaviest;
use crate::corpus::AuthorKey;
use crate::learn::{Dataset, Learner, Model, Row};

const SIMILAR_TRENDS: usize = 5;

/// An account that leads more trends than this is looked up in only so many, which keeps the work linear.
const TRENDS_PER_AUTHOR: usize = 200;

/// Stands in for C5.0's pruning: a leaf holds at least one in so many of an average class's examples.
const LEAVES_PER_CLASS: usize = 5;

/// An example by its position, and the influential authors that it shares with some trend.
pub type Similar = (usize, f32);

pub struct NetworkModel {
    examples: Examples,
    tree: Model,
}

struct Examples {
    led_by: FxHashMap<AuthorKey, Vec<u32>>,
    class_of: Vec<usize>,
}

impl NetworkModel {
    /// Each example is a trend's influential authors, and its class.
    pub fn fit(trends: &[(&[AuthorKey], usize)], classes: usize) -> Self {
        let mut led_by = FxHashMap::<AuthorKey, Vec<u32>>::default();
        for (&(leaders, _), at) in trends.iter().zip(0..) {
            leaders.iter().for_each(|&author| led_by.entry(author).or_default().push(at));
        }
        let examples = Examples { led_by, class_of: trends.iter().map(|&(_, class)| class).collect() };
        let row = |(at, &(leaders, _))| examples.row(&examples.similar(leaders, Some(at)));
        let rows: Vec<Row> = trends.iter().enumerate().map(row).collect();
        let data = Dataset::new(rows.iter().zip(examples.class_of.iter().copied()), classes);
        let min_leaf = trends.len() / (classes * LEAVES_PER_CLASS);
        Self { tree: Learner::DecisionTree { max_depth: usize::MAX, min_leaf }.fit(&data), examples }
    }

    /// The most similar first. None shares no author.
    pub fn similar(&self, leaders: &[AuthorKey]) -> Vec<Similar> {
        self.examples.similar(leaders, None)
    }

    pub fn probabilities(&self, similar: &[Similar]) -> Vec<f32> {
        self.tree.probabilities(&self.examples.row(similar))
    }
}

impl Examples {
    fn similar(&self, leaders: &[AuthorKey], itself: Option<usize>) -> Vec<Similar> {
        let mut shared = vec![0.0; self.class_of.len()];
        for trends in leaders.iter().filter_map(|author| self.led_by.get(author)) {
            trends.iter().take(TRENDS_PER_AUTHOR).for_each(|&at| shared[at as usize] += 1.0);
        }
        let others =
            shared.into_iter().enumerate().filter(|&(at, shared)| shared > 0.0 && Some(at) != itself);
        heaviest(others, SIMILAR_TRENDS)
    }

    /// A class's column is the authors shared with its similar trends. A tree cannot compare two columns, so
    /// unlike the paper we keep only the highest.
    fn row(&self, similar: &[Similar]) -> Row {
        let mut shared = FxHashMap::<u32, f32>::default();
        similar
            .iter()
            .for_each(|&(at, authors)| *shared.entry(self.class_of[at] as u32).or_default() += authors);
        Row::sparse(heaviest(shared, 1))
    }
}
