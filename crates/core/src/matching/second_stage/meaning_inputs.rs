//! The inputs that follow from a post's meaning. Each is a cosine or a difference of two, scaled to lie near -2..2.

use std::sync::Arc;

use super::description::{Description, Post};
use super::meanings::Meanings;
use super::rivals::{Rival, Summary};
use super::vector::{Sum, Vector};
use crate::matching::features::features;
use crate::text::Language;

/// The article's names count for as much as this many candidates in their mean.
const NAMES_WEIGHT: f32 = 5.0;

features! {
    pub struct MeaningInputs {
        /// The article was read by the multilingual encoder, which knows names less well.
        is_bridged: f32,
        like_title: f32,
        like_summary: f32,
        like_names: f32,
        /// Like what is left of the title and the lead once the names are taken out.
        like_news: f32,
        like_lead: f32,
        /// Seen from the mean of the candidates, which takes out what they all share.
        stands_out_like_title: f32,
        stands_out_like_summary: f32,
        stands_out_like_body: f32,
        /// By how much more it is like a rival than like the article.
        more_like_sibling: f32,
        more_like_stranger: f32,
        /// How like the article that sibling is. Two reports of the same news share their posts.
        sibling_likeness: f32,
        /// `more_like_sibling`, as far as the sibling has other news.
        more_like_other_news: f32,
    }
}

/// The vectors of an article and of its rivals. They are worked out when a post first needs them.
pub struct ArticleVectors {
    title: Arc<Vector>,
    pub summary: Arc<Vector>,
    names: Arc<Vector>,
    news: Vector,
    lead: Arc<Vector>,
    body: Arc<Vector>,
    /// Of their summaries, in the order of the description's.
    rivals: Vec<Option<Arc<Vector>>>,
}

impl ArticleVectors {
    pub fn of(
        description: &Description,
        meanings: &Meanings,
        encodes: impl Fn(Language) -> bool,
    ) -> Option<Self> {
        let Description { language, summary, subject, rivals, .. } = description;
        let names = Vec::from_iter(subject.leading().map(|(_, name)| &*name.written)).join(" ");
        let wholes = Vec::from_iter(
            [summary].into_iter().chain(rivals.iter().map(|rival| &rival.summary)).map(Summary::whole),
        );
        let parts = [&summary.title, &summary.lead, &description.after_lead]
            .map(|part| if part.is_empty() { &wholes[0] } else { part });
        let texts = Vec::from_iter(
            parts.into_iter().chain([&names]).chain(&wholes[..1]).map(|text| (text.as_str(), *language)),
        );
        let vectors = Option::<Vec<_>>::from_iter(meanings.of_texts(&texts))?;
        // A rival in a language that is not encoded is left to its words.
        let encoded = |language| if encodes(language) { language } else { Language::Other };
        let rivals = rivals
            .iter()
            .zip(&wholes[1..])
            .map(|(rival, whole)| (whole.as_str(), encoded(rival.summary.language)));
        let rivals = meanings.of_texts(&Vec::from_iter(rivals));
        let [title, lead, body, names, summary] = vectors.try_into().ok()?;
        let names = if subject.names.is_empty() { Arc::default() } else { names };
        let whole = Sum::of([(&*title, 1.0), (&*summary, 1.0)]).direction;
        let news = whole.without(&names);
        Some(Self { title, summary, names, news, lead, body, rivals })
    }

    pub fn whole(&self) -> Vector {
        Sum::of([(&*self.title, 1.0), (&*self.summary, 1.0), (&*self.body, 1.0)]).direction
    }

    pub fn mean(&self, candidates: &[&Vector]) -> Sum {
        let each = 1.0 / (candidates.len() as f32 + NAMES_WEIGHT);
        Sum::of(
            candidates
                .iter()
                .map(|&vector| (vector, each))
                .chain([(&*self.names, NAMES_WEIGHT * each / 2.0)]),
        )
    }

    pub fn inputs(
        &self,
        description: &Description,
        mean: &Sum,
        post: &Post,
        vector: &Vector,
    ) -> MeaningInputs {
        let stands_out_like = |part: &Vector| 5.0 * mean.cosine_between(vector, part);
        let like_summary = vector.cosine(&self.summary);
        let nearest = |is_wanted: fn(&Rival) -> bool| {
            let rivals = description
                .rivals
                .iter()
                .zip(&self.rivals)
                .filter_map(|(rival, vector)| Some((rival, vector.as_ref()?)));
            let competing = rivals.filter(|(rival, _)| is_wanted(rival) && rival.competes_at(post.time));
            let lead = |(_, rival): (_, &Arc<Vector>)| {
                (vector.cosine(rival) - like_summary, rival.cosine(&self.summary))
            };
            competing.map(lead).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let sibling = nearest(Rival::is_sibling);
        MeaningInputs {
            is_bridged: f32::from(description.language != Language::English),
            like_title: scaled(vector.cosine(&self.title)),
            like_summary: scaled(like_summary),
            like_names: scaled(vector.cosine(&self.names)),
            like_news: scaled(vector.cosine(&self.news) + 0.2),
            like_lead: scaled(vector.cosine(&self.lead)),
            stands_out_like_title: stands_out_like(&self.title),
            stands_out_like_summary: stands_out_like(&self.summary),
            stands_out_like_body: stands_out_like(&self.body),
            more_like_sibling: sibling.map_or(0.0, |(lead, _)| 8.0 * lead),
            more_like_stranger: nearest(Rival::may_be_stranger).map_or(0.0, |(lead, _)| 8.0 * lead.max(0.0)),
            sibling_likeness: sibling.map_or(0.0, |(_, likeness)| scaled(likeness - 0.25)),
            more_like_other_news: sibling
                .map_or(0.0, |(lead, likeness)| 40.0 * (0.8 - likeness).max(0.0) * lead),
        }
    }
}

pub fn scaled(cosine: f32) -> f32 {
    6.0 * (cosine - 0.4)
}
