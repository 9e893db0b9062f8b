//! Compared with networkx, whose answers `scripts/networkx_answers.py` writes.

use petgraph::graph::{NodeIndex, UnGraph};
use serde::Deserialize;

use super::betweenness::edge_betweenness;
use super::girvan_newman::modularity;
use super::transitivity::Transitivity;
use super::*;

#[derive(Deserialize)]
struct Case {
    edges: Vec<(u32, u32, f64)>,
    jumps: Vec<f64>,
    ranks: Vec<f64>,
    betweenness: Vec<f64>,
    transitivity: f64,
    weak_edges: Vec<usize>,
    clusters: Vec<Vec<usize>>,
    modularity: f64,
}

fn cases() -> impl Iterator<Item = (Case, UnGraph<(), f64>)> {
    include_str!("networkx.jsonl").lines().map(|line| {
        let case: Case = serde_json::from_str(line).unwrap();
        let graph = UnGraph::from_edges(&case.edges);
        (case, graph)
    })
}

fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?} is not {expected:?}");
}

fn sorted(clusters: &[Vec<NodeIndex>]) -> Vec<Vec<usize>> {
    let mut clusters: Vec<Vec<_>> =
        clusters.iter().map(|nodes| nodes.iter().map(|n| n.index()).collect()).collect();
    clusters.iter_mut().for_each(|cluster| cluster.sort_unstable());
    clusters.sort();
    clusters
}

#[test]
fn page_rank_agrees_with_networkx() {
    for (case, _) in cases() {
        let links = case.edges.iter().flat_map(|&(from, to, weight)| vec![(from, to); weight as usize]);
        assert_close(&page_rank(&case.jumps, &links.collect::<Vec<_>>()), &case.ranks);
    }
}

#[test]
fn betweenness_agrees_with_networkx() {
    cases().for_each(|(case, graph)| assert_close(&edge_betweenness(&graph), &case.betweenness));
}

#[test]
fn transitivity_and_the_edges_that_lower_it_agree_with_networkx() {
    for (case, graph) in cases() {
        let transitivity = Transitivity::of(&graph);
        assert_close(&[transitivity.value()], &[case.transitivity]);
        assert_eq!(transitivity.weak_edges().map(|edge| edge.index()).collect::<Vec<_>>(), case.weak_edges);
    }
}

#[test]
fn clusters_are_the_most_modular_level_of_networkx_girvan_newman() {
    for (case, graph) in cases() {
        let clusters = girvan_newman(&graph);
        assert_eq!(sorted(&clusters), case.clusters);
        assert_close(&[modularity(&graph, &clusters)], &[case.modularity]);
    }
}

#[test]
fn an_empty_graph_has_no_ranks_and_no_clusters() {
    assert!(page_rank(&[], &[]).is_empty());
    assert!(girvan_newman(&UnGraph::<(), f64>::default()).is_empty());
}
