//! Other articles that may explain a post better.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::glossary::{lead, without_dateline};
use super::hours;
use super::word_facts::WordFacts;
use crate::matching::term_filter::TermFilter;
use crate::records::{ArticleId, Time};
use crate::text::{self, Language, Term};

/// The hours around a rival's publication in which it competes for a post.
const COMPETING_HOURS: Range<f32> = -12.0..168.0;

/// What a term of the lead weighs, where one of the title weighs 1.
const LEAD_WEIGHT: f32 = 0.4;

/// A post with this share of a title's terms repeats it.
const REPEATED_SHARE: f32 = 0.85;

/// An article's title and lead.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub title: String,
    pub lead: String,
    pub language: Language,
    title_terms: Vec<Term>,
    /// Less those of the title.
    lead_terms: Vec<Term>,
    filter: TermFilter,
}

impl Summary {
    pub fn of(title: &str, body: &str, language: Language) -> Self {
        let lead = lead(without_dateline(body));
        let (title_terms, mut lead_terms) = (text::terms(title, language), text::terms(lead, language));
        lead_terms.retain(|term| !title_terms.contains(term));
        let filter = TermFilter::of(title_terms.iter().chain(&lead_terms).copied());
        Self { title: title.to_owned(), lead: lead.to_owned(), language, title_terms, lead_terms, filter }
    }

    /// The title and the lead as one text.
    pub fn whole(&self) -> String {
        format!("{}. {}", self.title, self.lead)
    }

    pub fn has(&self, term: Term) -> bool {
        self.weight(term) > 0.0
    }

    pub fn is_title_repeated_in(&self, terms: &[Term]) -> bool {
        let repeated = self.title_terms.iter().filter(|term| terms.contains(term)).count();
        repeated > 0 && repeated as f32 >= REPEATED_SHARE * self.title_terms.len() as f32
    }

    #[inline]
    pub fn weight(&self, term: Term) -> f32 {
        if !self.filter.may_hold(term) {
            0.0
        } else if self.title_terms.contains(&term) {
            1.0
        } else {
            LEAD_WEIGHT * f32::from(self.lead_terms.contains(&term))
        }
    }

    /// The share of their terms that both summaries have, by rarity.
    pub fn overlap(&self, other: &Self, language: Language) -> f32 {
        let (mut shared, mut all) = (0.0, f32::EPSILON);
        for (one, other) in [(self, other), (other, self)] {
            for &term in one.title_terms.iter().chain(&one.lead_terms) {
                let rarity = WordFacts::of(term, language).rarity;
                (shared, all) = (shared + rarity * f32::from(other.has(term)), all + rarity);
            }
        }
        shared / all
    }

    /// By how much this summary explains the terms better than one that gives them the weights `other`, and by how much worse.
    pub fn against(&self, other: &[f32], terms: &[Term], rarities: &[f32]) -> (f32, f32) {
        let (mut better, mut worse) = (0.0, 0.0);
        for ((&term, rarity), other) in terms.iter().zip(rarities).zip(other) {
            let gap = self.weight(term) - other;
            better += gap.max(0.0) * rarity;
            worse += (-gap).max(0.0) * rarity;
        }
        (better, worse)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rival {
    pub article: ArticleId,
    pub is_same_story: bool,
    pub published_at: Option<Time>,
    pub summary: Summary,
}

impl Rival {
    pub fn is_sibling(&self) -> bool {
        self.is_same_story
    }

    /// Without a date, another event in the same place can pass for the same story.
    pub fn may_be_stranger(&self) -> bool {
        !self.is_same_story || self.published_at.is_none()
    }

    pub fn competes_at(&self, time: Option<Time>) -> bool {
        hours(self.published_at, time).is_none_or(|hours| COMPETING_HOURS.contains(&hours))
    }
}
