//! Girvan-Newman clustering, for as long as it improves transitivity.
//!
//! SociRank stops at the first edge whose removal would lower transitivity, which on real tweets comes
//! before anything has split. Here that edge is passed over for the next. That goes on to cut topics into
//! cliques, so a split is kept only if it raises modularity, the test that Girvan and Newman use.

use petgraph::algo::{has_path_connecting, kosaraju_scc};
use petgraph::graph::{EdgeIndex, NodeIndex, UnGraph};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashSet;

use super::betweenness::edge_betweenness;
use super::transitivity::Transitivity;

/// A connected piece, whose nodes name those of the whole graph.
type Piece = UnGraph<NodeIndex, f64>;

/// Puts every node in one cluster. Weights are positive, and high for a close tie. Takes up to
/// nodes × edges² steps, so the caller bounds the graph.
pub fn girvan_newman<N>(graph: &UnGraph<N, f64>) -> Vec<Vec<NodeIndex>> {
    let whole = graph.map(|node, _| node, |_, &weight| weight);
    pieces(&whole).into_iter().flat_map(|piece| divide(piece, &whole)).collect()
}

fn divide(mut piece: Piece, whole: &Piece) -> Vec<Vec<NodeIndex>> {
    let undivided = vec![piece.node_weights().copied().collect()];
    while let Some(edge) = next_to_remove(&piece)
        && let Some((near, far)) = piece.edge_endpoints(edge)
    {
        piece.remove_edge(edge);
        if !has_path_connecting(&piece, near, far, None) {
            let divided: Vec<_> = pieces(&piece).into_iter().flat_map(|half| divide(half, whole)).collect();
            if modularity(whole, &divided) > modularity(whole, &undivided) {
                return divided;
            }
            break;
        }
    }
    undivided
}

/// Betweenness is divided by weight, so that a close tie is the last to go.
fn next_to_remove(piece: &Piece) -> Option<EdgeIndex> {
    let betweenness = edge_betweenness(piece);
    let strain = |edge: &EdgeIndex| betweenness[edge.index()] / piece[*edge];
    Transitivity::of(piece).weak_edges().max_by(|a, b| strain(a).total_cmp(&strain(b)))
}

fn pieces(graph: &Piece) -> Vec<Piece> {
    let piece = |nodes: Vec<NodeIndex>| {
        graph.filter_map(|node, &name| nodes.contains(&node).then_some(name), |_, &weight| Some(weight))
    };
    kosaraju_scc(graph).into_iter().map(piece).collect()
}

/// What these clusters add to the modularity of `graph`.
pub(super) fn modularity<N>(graph: &UnGraph<N, f64>, clusters: &[Vec<NodeIndex>]) -> f64 {
    let total = 2.0 * graph.edge_weights().sum::<f64>();
    let of_cluster = |cluster: &Vec<NodeIndex>| {
        let members: FxHashSet<_> = cluster.iter().collect();
        let edges = || cluster.iter().flat_map(|&node| graph.edges(node));
        let inside: f64 =
            edges().filter(|edge| members.contains(&edge.target())).map(|edge| edge.weight()).sum();
        let touching: f64 = edges().map(|edge| edge.weight()).sum();
        inside / total - (touching / total).powi(2)
    };
    clusters.iter().map(of_cluster).sum()
}
