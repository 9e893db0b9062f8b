"""Prints what networkx makes of some small random graphs, for the tests of crates/core/src/graph.

python scripts/networkx_answers.py > crates/core/src/graph/networkx.jsonl
"""

import json
import random
from itertools import takewhile
from typing import Any

import networkx as nx

GRAPHS = 8


def raises_transitivity(graph: nx.Graph, edge: tuple[int, int]) -> bool:
    return bool(
        nx.transitivity(nx.restricted_view(graph, [], [edge]))
        > nx.transitivity(graph) + 1e-12
    )


def answers(seed: int) -> dict[str, Any]:
    draw = random.Random(seed)
    graph = nx.planted_partition_graph(2 + seed % 3, 6, 0.9, 0.04, seed=seed)
    for edge in graph.edges:
        graph.edges[edge]["weight"] = draw.randint(2, 3)
    jumps = {node: draw.randint(1, 5) for node in graph}
    directed = nx.empty_graph(graph.nodes, nx.DiGraph)
    directed.add_edges_from(graph.edges(data=True))
    ranks = nx.pagerank(directed, personalization=jumps, tol=1e-12)
    betweenness = nx.edge_betweenness_centrality(graph, normalized=False)
    levels = takewhile(
        lambda level: len(level) < len(graph), nx.community.girvan_newman(graph)
    )
    candidates = [list(nx.connected_components(graph)), *levels]
    clusters = max(candidates, key=lambda level: nx.community.modularity(graph, level))
    return {
        "edges": list(graph.edges(data="weight")),
        "jumps": [jumps[node] for node in sorted(graph)],
        "ranks": [round(ranks[node], 6) for node in sorted(graph)],
        "betweenness": [round(betweenness[edge], 6) for edge in graph.edges],
        "transitivity": nx.transitivity(graph),
        "weak_edges": [
            at
            for at, edge in enumerate(graph.edges)
            if raises_transitivity(graph, edge)
        ],
        "clusters": sorted(sorted(cluster) for cluster in clusters),
        "modularity": nx.community.modularity(graph, clusters),
    }


if __name__ == "__main__":
    for seed in range(GRAPHS):
        print(json.dumps(answers(seed), separators=(",", ":")))
