//! What the draft verdicts on all of an article's candidates say about one more: those near it in meaning.

use serde::{Deserialize, Serialize};

use super::Chances;
use super::meaning_inputs::{ArticleVectors, scaled};
use super::vector::{Sum, Vector};
use crate::matching::features::features;

/// The article itself counts for as much as this many sure posts in a centre.
const ARTICLE_WEIGHT: f32 = 2.0;

features! {
    pub struct CentreInputs {
        /// Like the centre of the other posts that are likely on the story, and on the article's own news.
        like_story: f32,
        like_own: f32,
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Centres {
    story: Sum,
    own: Sum,
}

impl Centres {
    pub fn of(article: &ArticleVectors, posts: &[(Chances, &Vector)]) -> Self {
        let centre = |chance: fn(Chances) -> f32| {
            let weighted = posts.iter().map(|&(chances, vector)| (vector, chance(chances).powi(2)));
            Sum::of(weighted.chain([(&*article.summary, ARTICLE_WEIGHT)]))
        };
        Self { story: centre(|chances| chances.story), own: centre(|chances| chances.own) }
    }

    pub fn inputs(&self, article: &ArticleVectors, post: &Vector, draft: Chances) -> CentreInputs {
        let like = |centre: &Sum, chance: f32| match centre.length - ARTICLE_WEIGHT {
            // The post itself is in the centre, or a copy of it is. It must not vouch for itself.
            posts if posts > 0.0 => scaled(centre.cosine_without(post, chance.powi(2).min(posts))),
            _ => scaled(post.cosine(&article.summary)),
        };
        CentreInputs { like_story: like(&self.story, draft.story), like_own: like(&self.own, draft.own) }
    }
}
