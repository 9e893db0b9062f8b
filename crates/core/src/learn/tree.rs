//! A CART tree whose leaves hold a number for each class.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::split::{self, Split, Sum, Target};
use super::vector::scale;
use super::{Random, Row};

/// Words peel off few rows at a time, so a tree over them is deep. This bounds the time and the stack.
const MAX_DEPTH: usize = 200;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tree {
    nodes: Vec<Node>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Node {
    /// The branch for rows above the threshold is the next node.
    Fork {
        split: Split,
        below: usize,
    },
    Leaf(Vec<f32>),
}

pub struct Shape {
    pub classes: usize,
    pub max_depth: usize,
    pub min_leaf: usize,
    /// The share of the columns, drawn anew for each node, in which a split is looked for.
    pub column_share: f32,
}

impl Tree {
    /// A leaf holds the weighted mean of its targets.
    pub(super) fn grow(targets: &[Target], shape: &Shape, random: &mut Random) -> Self {
        let mut tree = Self { nodes: Vec::new() };
        tree.branch(targets.iter().collect(), shape.max_depth.min(MAX_DEPTH), shape, random);
        tree
    }

    fn branch(&mut self, targets: Vec<&Target>, depth_left: usize, shape: &Shape, random: &mut Random) {
        let mut total = Sum::of(&targets, shape.classes);
        let min_leaf = shape.min_leaf.max(1);
        let divisible = depth_left > 0
            && targets.len() >= 2 * min_leaf
            && targets.iter().any(|target| target.values != targets[0].values);
        // A small node may have none of the drawn columns set, and then draws more.
        let shares = std::iter::successors(divisible.then_some(shape.column_share), |&share| {
            (share < 1.0).then_some(share * 4.0)
        });
        let mut splits = shares.map(|share| split::best(&targets, &total, min_leaf, share, random.random()));
        let Some(split) = splits.find_map(|split| split) else {
            scale(&mut total.values, 1.0 / total.weight.max(f32::MIN_POSITIVE));
            return self.nodes.push(Node::Leaf(total.values));
        };
        let (above, below) = targets.into_iter().partition(|target| split.is_above(target.row));
        let fork = self.nodes.len();
        self.nodes.push(Node::Fork { split, below: 0 });
        self.branch(above, depth_left - 1, shape, random);
        self.nodes[fork] = Node::Fork { split, below: self.nodes.len() };
        self.branch(below, depth_left - 1, shape, random);
    }

    pub(super) fn leaf(&self, row: &Row) -> &[f32] {
        let mut at = 0;
        loop {
            at = match &self.nodes[at] {
                Node::Leaf(values) => return values,
                Node::Fork { split, .. } if split.is_above(row) => at + 1,
                Node::Fork { below, .. } => *below,
            }
        }
    }
}
