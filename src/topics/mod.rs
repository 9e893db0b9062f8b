//! The stories that the media and the public care about, ranked after SociRank. `docs/topics.md` explains.

mod article;
mod cooccurrence;
mod linkage;
mod neighbours;
mod profile;
mod ranking;
mod stories;
mod term_graph;
mod text_rank;

pub use article::{Article, LEAD_CHARACTERS};
pub use ranking::{Factor, Factors, Topic};

use serde::Deserialize;
use utoipa::ToSchema;

use crate::corpus::{Corpus, Doc};
use crate::records::Period;
use crate::text::Term;

/// How many terms describe a topic.
const TERMS_SHOWN: usize = 8;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TopicMethod)]
pub enum Method {
    /// Articles grouped by their text, their time and the tweets that they share.
    #[default]
    Stories,
    /// Clusters of the articles' key terms that tweets use together.
    TermGraph,
}

/// What a method finds. Articles are given by their positions.
struct Group<'a> {
    /// The most typical first.
    articles: Vec<usize>,
    /// The most telling first, each with an article that has it.
    terms: Vec<(Term, usize)>,
    /// Besides those counted for the articles.
    tweets: Vec<Doc<'a>>,
}

/// The topics of `period`, highest in `order` first. The articles' tweets are those of the period.
pub fn find<'a>(
    method: Method,
    articles: &[Article<'a>],
    corpus: &'a Corpus,
    period: Period,
    order: Factor,
) -> Vec<Topic<'a>> {
    let tweets = corpus.during(period);
    let groups = match method {
        Method::Stories => stories::group(articles),
        Method::TermGraph => term_graph::group(articles, &tweets),
    };
    ranking::rank(groups, articles, &tweets, corpus, order)
}

#[cfg(test)]
mod tests;
