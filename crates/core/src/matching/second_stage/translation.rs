//! Posts in other languages than the article's, read as if they had its words.

use rustc_hash::FxHashMap;

use super::description::Description;
use crate::corpus::{Doc, Pool};
use crate::matching::Matcher;
use crate::matching::model::Model;
use crate::matching::profile::Profile;
use crate::matching::search::search;
use crate::text::{Language, Term, translations};

/// A dictionary takes some megabytes and a moment to open. A language is worth that if it has this share of a window's
/// posts, or this many of them.
const LEAST_SHARE: f32 = 0.005;
const ENOUGH_POSTS: usize = 100;

/// Those of a window's languages, with their posts, that are translated for an article in `own`.
pub fn worth_translating(languages: &[(Language, usize)], own: Language) -> Vec<Language> {
    let least = LEAST_SHARE * languages.iter().map(|&(_, posts)| posts).sum::<usize>() as f32;
    let others = languages.iter().filter(|&&(language, _)| language != own);
    others
        .filter(|&&(_, posts)| posts >= ENOUGH_POSTS || posts as f32 >= least)
        .map(|&(language, _)| language)
        .collect()
}

impl Description {
    /// Of a term's translations, the one that means most to the article.
    pub(super) fn translation(&self, first: &Matcher, term: Term, language: Language) -> Option<Term> {
        let worth =
            |term: &Term| (first.model.profile.steps(*term).max(0), self.glossary.get(*term).is_some());
        translations(term, language, self.language).filter(|term| worth(term) > (0, false)).max_by_key(worth)
    }

    /// As many terms as were given. One that has no translation, or that of an earlier one, stays as it is.
    pub(super) fn translate(&self, first: &Matcher, terms: &[Term], language: Language) -> Vec<Term> {
        let mut translated = terms.to_vec();
        for (at, &term) in terms.iter().enumerate() {
            if let Some(own) = self.translation(first, term, language).filter(|own| !translated.contains(own))
            {
                translated[at] = own;
            }
        }
        translated
    }

    /// Every post of a translated language that may score `bar` once it is translated, and some more.
    pub(super) fn search_translated<'a>(&self, first: &Matcher, pool: &Pool<'a>, bar: f32) -> Vec<Doc<'a>> {
        let (profile, mut weights) = (&first.model.profile, FxHashMap::<Term, f32>::default());
        for &language in
            self.translated.iter().filter(|&&language| pool.in_language(language).next().is_some())
        {
            for &(term, steps) in profile.entries().iter().filter(|&&(_, steps)| steps > 0) {
                for foreign in translations(term, self.language, language) {
                    let weight = weights.entry(foreign).or_default();
                    // A step more, so that rounding loses no post.
                    *weight = weight.max((f32::from(steps) + 1.0) * profile.step());
                }
            }
        }
        if weights.is_empty() {
            return Vec::new();
        }
        let found =
            search(&Model { profile: Profile::new(weights), rule: first.model.rule.clone() }, pool, bar);
        found
            .into_iter()
            .map(|(doc, _)| doc)
            .filter(|doc| self.translated.contains(&doc.language()))
            .collect()
    }
}
