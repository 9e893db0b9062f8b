//! The graph of the terms that tweets use together.

use petgraph::graph::{NodeIndex, UnGraph};
use rustc_hash::FxHashMap;

use crate::audience::heaviest;
use crate::corpus::{Doc, Pool};
use crate::text::Term;

/// "More than three times".
pub const LEAST_TWEETS: usize = 4;

/// The strongest are kept.
const MAX_EDGES: usize = 800;

/// Of a long post, only the first of the graph's terms are paired.
const TERMS_PER_TWEET: usize = 32;

/// Tukey's: an outlier lies this many interquartile ranges outside the quartiles.
const FENCE: f32 = 1.5;

/// Edges are weighted by Dice's coefficient. `nodes` numbers the terms from zero.
pub fn graph(nodes: &FxHashMap<Term, usize>, tweets: &Pool) -> UnGraph<(), f64> {
    let mut together = vec![vec![0; nodes.len()]; nodes.len()];
    for_each_pair(nodes, tweets, |_, a, b| together[a.min(b)][a.max(b)] += 1);
    let mut uses = vec![0; nodes.len()];
    nodes.iter().for_each(|(&term, &node)| uses[node] = tweets.frequency(term));

    let mut edges = Vec::new();
    for (a, row) in together.iter().enumerate() {
        let often = row.iter().enumerate().filter(|&(_, &both)| both >= LEAST_TWEETS);
        edges.extend(often.map(|(b, &both)| ((a, b), (2 * both) as f32 / (uses[a] + uses[b]) as f32)));
    }
    let mut graph = UnGraph::default();
    for _ in 0..nodes.len() {
        graph.add_node(());
    }
    for ((a, b), dice) in heaviest(without_outliers(edges), MAX_EDGES) {
        graph.add_edge(NodeIndex::new(a), NodeIndex::new(b), dice.into());
    }
    graph
}

/// Visits every two nodes whose terms a tweet has.
pub fn for_each_pair<'a>(
    nodes: &FxHashMap<Term, usize>,
    tweets: &Pool<'a>,
    mut visit: impl FnMut(Doc<'a>, usize, usize),
) {
    let mut earlier = Vec::new();
    for doc in tweets.docs() {
        earlier.clear();
        for &node in doc.terms().iter().filter_map(|term| nodes.get(term)).take(TERMS_PER_TWEET) {
            earlier.iter().for_each(|&other| visit(doc, other, node));
            earlier.push(node);
        }
    }
}

/// Dice is a ratio, so the fence is set on its logarithm. Strong outliers stay: they are names like Sandy Hook.
fn without_outliers<E>(mut edges: Vec<(E, f32)>) -> Vec<(E, f32)> {
    edges.sort_by(|a, b| a.1.total_cmp(&b.1));
    let quartile = |which: usize| edges.get(edges.len() * which / 4).map_or(1.0, |edge| edge.1);
    let fence = quartile(1) / (quartile(3) / quartile(1)).powf(FENCE);
    edges.retain(|edge| edge.1 >= fence);
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_far_weaker_than_the_rest_is_pruned() {
        // The quartiles are 0.1 and 0.4, so the fence is 0.1 / 4^1.5 = 0.0125.
        let dice = [0.012, 0.013, 0.1, 0.2, 0.2, 0.3, 0.4, 1.0];
        let kept = without_outliers(dice.into_iter().enumerate().collect());
        assert!(kept.into_iter().map(|(edge, _)| edge).eq(1..8));
    }
}
