//! Transitivity: the share of two-edge paths whose ends are joined too.

use petgraph::graph::{EdgeIndex, UnGraph};

/// Two-edge paths, and those of them that lie in a triangle.
#[derive(Clone, Copy, Default)]
struct Paths {
    all: usize,
    closed: usize,
}

/// The paths that each edge is a part of.
pub struct Transitivity(Vec<Paths>);

impl Transitivity {
    pub fn of<N, E>(graph: &UnGraph<N, E>) -> Self {
        let by_edge = graph.raw_edges().iter().map(|edge| {
            let [near, far] =
                [edge.source(), edge.target()].map(|end| graph.neighbors(end).collect::<Vec<_>>());
            let triangles = near.iter().filter(|node| far.contains(node)).count();
            Paths { all: near.len() + far.len() - 2, closed: 2 * triangles }
        });
        Self(by_edge.collect())
    }

    pub fn value(&self) -> f64 {
        let sum = |count: fn(&Paths) -> usize| self.0.iter().map(count).sum::<usize>();
        sum(|paths| paths.closed) as f64 / sum(|paths| paths.all).max(1) as f64
    }

    /// The edges whose removal would raise the value.
    pub fn weak_edges(&self) -> impl Iterator<Item = EdgeIndex> {
        let value = self.value();
        // A triangle is three closed paths. An edge is a part of two, and its removal opens the third.
        let is_weak = move |paths: &Paths| 1.5 * (paths.closed as f64) < value * paths.all as f64 - 1e-9;
        self.0.iter().enumerate().filter(move |(_, paths)| is_weak(paths)).map(|(at, _)| EdgeIndex::new(at))
    }
}
