//! The articles of a set, grouped into stories as a server would group them.

use rustc_hash::FxHashMap;

use super::story::Article;
use crate::links::CanonicalUrl;
use crate::matching::second_stage::{Rival, Summary};
use crate::records::{ArticleId, ArticleKey};
use crate::stories::{self, Boilerplate, Edges, Member, Placement, StoryId, Vocabulary};

pub struct Catalog(FxHashMap<ArticleId, (StoryId, Vec<Rival>)>);

impl Catalog {
    /// Also takes the boilerplate off the articles.
    pub fn of(articles: &mut [Article]) -> Self {
        articles.sort_by(|a, b| a.id.as_str().cmp(b.id.as_str()));
        let edges = |article: &Article| {
            let outlet =
                CanonicalUrl::parse(&article.url).map(|url| url.domain().to_owned()).unwrap_or_default();
            Edges::of(&outlet, &article.title, &article.body)
        };
        let edges = Vec::from_iter(articles.iter().map(edges));
        for (article, boilerplate) in articles.iter_mut().zip(Boilerplate::of_each(&Vec::from_iter(&edges))) {
            article.body = boilerplate.strip(&article.body).to_owned();
        }
        let member = |(article, key): (&Article, _)| Member {
            key: ArticleKey(key),
            published_at: article.published_at,
            vocabulary: Vocabulary::of(&article.title, &article.body, article.language()),
            story: None,
            pinned: false,
            changed: true,
        };
        let rival = |(key, is_same_story): (ArticleKey, bool)| {
            let article = &articles[key.0 as usize];
            let summary = Summary::of(&article.title, &article.body, article.language());
            Rival { article: article.id.clone(), is_same_story, published_at: article.published_at, summary }
        };
        let place = |Placement { article, story, rivals, .. }| {
            (articles[article.0 as usize].id.clone(), (story, rivals.into_iter().map(rival).collect()))
        };
        Self(
            stories::group(articles.iter().zip(0..).map(member).collect(), 1)
                .placements
                .into_iter()
                .map(place)
                .collect(),
        )
    }

    pub fn story(&self, article: &Article) -> StoryId {
        self.0[&article.id].0
    }

    pub fn rivals(&self, article: &Article) -> Vec<Rival> {
        self.0[&article.id].1.clone()
    }
}
