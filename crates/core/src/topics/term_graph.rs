//! SociRank's method: a topic is a cluster of the articles' key terms that tweets use together.

use petgraph::graph::{NodeIndex, UnGraph};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cooccurrence::{self, for_each_pair};
use super::text_rank::key_terms;
use super::{Article, Group, TERMS_SHOWN};
use crate::audience::heaviest;
use crate::corpus::Pool;
use crate::graph::girvan_newman;
use crate::text::Term;

/// With `cooccurrence::MAX_EDGES`, this bounds the time of Girvan-Newman whatever the data.
const MAX_TERMS: usize = 500;

/// One shared word may be chance.
const LEAST_SHARED_TERMS: usize = 2;

pub fn group(articles: &[Article], tweets: &Pool) -> Vec<Group> {
    let keys: Vec<_> = articles.par_iter().map(key_terms).collect();
    let terms = shared_terms(&keys, tweets);
    let nodes: FxHashMap<Term, usize> = terms.iter().map(|&(term, _)| term).zip(0..).collect();
    let graph = cooccurrence::graph(&nodes, tweets);
    let clusters: Vec<_> = girvan_newman(&graph).into_iter().filter(|cluster| cluster.len() > 1).collect();

    let mut groups: Vec<Group> = Vec::new();
    let mut cluster_of = vec![None; terms.len()];
    for mut cluster in clusters {
        cluster.sort_unstable();
        cluster.iter().for_each(|node| cluster_of[node.index()] = Some(groups.len()));
        let terms = cluster.iter().take(TERMS_SHOWN).map(|node| terms[node.index()]).collect();
        groups.push(Group { story: None, articles: Vec::new(), terms, tweets: Vec::new() });
    }
    add_articles(&mut groups, &keys, |term| cluster_of[*nodes.get(&term)?]);
    add_tweets(&mut groups, tweets, &nodes, &graph, &cluster_of);
    groups
}

/// The key terms that most occupy both articles and tweets, first to last, each with an article that has it.
fn shared_terms(keys: &[Vec<(Term, f32)>], tweets: &Pool) -> Vec<(Term, usize)> {
    let mut totals = FxHashMap::<Term, (f32, usize)>::default();
    for (at, key_terms) in keys.iter().enumerate() {
        key_terms.iter().for_each(|&(term, rank)| totals.entry(term).or_insert((0.0, at)).0 += rank);
    }
    let weighed = totals.into_iter().filter_map(|(term, (total, holder))| {
        let uses = tweets.frequency(term);
        (uses >= cooccurrence::LEAST_TWEETS).then(|| ((term, holder), total * (uses as f32).ln()))
    });
    heaviest(weighed, MAX_TERMS).into_iter().map(|(term, _)| term).collect()
}

/// An article joins the one cluster that holds most of its key terms' rank.
fn add_articles(groups: &mut [Group], keys: &[Vec<(Term, f32)>], cluster_of: impl Fn(Term) -> Option<usize>) {
    let best_cluster = |(at, key_terms): (usize, &Vec<(Term, f32)>)| {
        let mut shared = FxHashMap::<usize, Vec<f32>>::default();
        for (cluster, rank) in key_terms.iter().filter_map(|&(term, rank)| Some((cluster_of(term)?, rank))) {
            shared.entry(cluster).or_default().push(rank);
        }
        shared.retain(|_, ranks| ranks.len() >= LEAST_SHARED_TERMS);
        heaviest(shared.into_iter().map(|(cluster, ranks)| ((cluster, at), ranks.iter().sum())), 1).pop()
    };
    for ((cluster, at), _) in heaviest(keys.iter().enumerate().filter_map(best_cluster), keys.len()) {
        groups[cluster].articles.push(at);
    }
}

/// A tweet is on a topic if it has both ends of one of its edges.
fn add_tweets(
    groups: &mut [Group],
    tweets: &Pool,
    nodes: &FxHashMap<Term, usize>,
    graph: &UnGraph<(), f64>,
    cluster_of: &[Option<usize>],
) {
    for_each_pair(nodes, tweets, |doc, a, b| {
        if let Some(cluster) = cluster_of[a].filter(|_| cluster_of[a] == cluster_of[b])
            && groups[cluster].tweets.last() != Some(&doc.key())
            && graph.contains_edge(NodeIndex::new(a), NodeIndex::new(b))
        {
            groups[cluster].tweets.push(doc.key());
        }
    });
}
