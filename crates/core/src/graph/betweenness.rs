//! Edge betweenness by Brandes's algorithm.

use petgraph::graph::UnGraph;
use petgraph::visit::EdgeRef;

/// For each edge by its index, the shortest paths that cross it. Every edge has length one, and a pair of
/// nodes with several shortest paths gives each an equal part.
pub fn edge_betweenness<N, E>(graph: &UnGraph<N, E>) -> Vec<f64> {
    let adjacent: Vec<Vec<(usize, usize)>> = graph
        .node_indices()
        .map(|node| graph.edges(node).map(|edge| (edge.target().index(), edge.id().index())).collect())
        .collect();
    let mut betweenness = vec![0.0; graph.edge_count()];
    for source in 0..adjacent.len() {
        let mut distance = vec![usize::MAX; adjacent.len()];
        let mut paths = vec![0.0; adjacent.len()];
        (distance[source], paths[source]) = (0, 1.0);
        let (mut reached, mut steps, mut next) = (vec![source], Vec::new(), 0);
        while let Some(&near) = reached.get(next) {
            next += 1;
            for &(far, edge) in &adjacent[near] {
                if distance[far] == usize::MAX {
                    distance[far] = distance[near] + 1;
                    reached.push(far);
                }
                if distance[far] == distance[near] + 1 {
                    paths[far] += paths[near];
                    steps.push((near, far, edge));
                }
            }
        }
        let mut beyond = vec![0.0; adjacent.len()];
        for (near, far, edge) in steps.into_iter().rev() {
            let crossing = paths[near] / paths[far] * (1.0 + beyond[far]);
            beyond[near] += crossing;
            // Each path is found from both of its ends.
            betweenness[edge] += crossing / 2.0;
        }
    }
    betweenness
}
