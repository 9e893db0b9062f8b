//! The stories that the media and the public care about, ranked after SociRank. `docs/topics.md` explains.

mod article;
mod cooccurrence;

mod ranking;
mod stories;
mod term_graph;
mod text_rank;

pub use article::{Article, Expired};
pub use ranking::{Factor, Factors, Topic, ranked};

use serde::Deserialize;
use utoipa::ToSchema;

use crate::corpus::{Corpus, TweetKey};
use crate::records::Period;
use crate::stories::StoryId;
use crate::text::Term;

/// How many terms describe a topic.
const TERMS_SHOWN: usize = 8;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TopicMethod)]
pub enum Method {
    /// The stored stories.
    #[default]
    Stories,
    /// Clusters of the articles' key terms that tweets use together.
    TermGraph,
}

/// What a method finds. Articles are given by their positions.
struct Group {
    story: Option<StoryId>,
    /// The most typical first.
    articles: Vec<usize>,
    /// The most telling first, each with an article that has it.
    terms: Vec<(Term, usize)>,
    /// Besides those counted for the articles.
    tweets: Vec<TweetKey>,
}

/// The topics of `period`, in no order. The articles' tweets are those of the period.
pub fn find(method: Method, articles: &[Article], corpus: &Corpus, period: Period) -> Vec<Topic> {
    let tweets = corpus.during(period);
    let groups = match method {
        Method::Stories => stories::group(articles),
        Method::TermGraph => term_graph::group(articles, &tweets),
    };
    ranking::measure(groups, articles, &tweets, corpus)
}

#[cfg(test)]
mod tests;
