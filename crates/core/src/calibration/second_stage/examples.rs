//! The posts of a case, with their right answers.

use rustc_hash::FxHashMap;

use crate::calibration::graded::{Grade, wording};
use crate::calibration::{Case, Folder, Scenario};
use crate::corpus::Doc;
use crate::matching::Matcher;
use crate::matching::second_stage::{Description, Post, RawPost};
use crate::text::Language;

pub struct Example<'a> {
    pub doc: Doc<'a>,
    /// `None` for one that is no candidate.
    pub post: Option<Post>,
    pub is_story: bool,
    pub is_own: Option<bool>,
    /// It is among the case's judged posts, and not only among its unrelated ones or graded by another's links.
    pub is_judged: bool,
    /// What its copies share.
    pub wording: u64,
}

impl<'a> Example<'a> {
    pub fn all(case: &Case<'a>, first: &Matcher, description: &Description, folder: &Folder) -> Vec<Self> {
        let mut known = FxHashMap::from_iter(
            case.judged.iter().map(|&(doc, is_story)| (doc.key(), (doc, is_story, true))),
        );
        for doc in case.evidence.pool.docs().filter(|_| case.scenario == Scenario::Usual) {
            if case.grades.get(&doc.key()) == Some(&Grade::Story) {
                known.entry(doc.key()).or_insert((doc, true, false));
            }
        }
        for (doc, _) in description.candidates(first, &case.unrelated) {
            // The English posts have a scenario of their own.
            let is_judged_here =
                case.scenario != Scenario::EventsAbroad || doc.language() != Language::English;
            if is_judged_here && !case.grades.contains_key(&doc.key()) {
                known.entry(doc.key()).or_insert((doc, false, false));
            }
        }
        let mut known = Vec::from_iter(known.into_values());
        known.sort_unstable_by_key(|(doc, ..)| (doc.time(), doc.key()));
        let texts = folder.texts(&Vec::from_iter(known.iter().map(|&(doc, ..)| doc)));
        let example = |((doc, is_story, is_judged), text): ((Doc<'a>, bool, bool), Option<String>)| Example {
            doc,
            post: description.candidate(
                first,
                RawPost {
                    time: doc.time().filter(|_| case.scenario != Scenario::Bare),
                    ..description.raw(doc)
                },
            ),
            is_story,
            is_own: match case.grades.get(&doc.key()).filter(|_| is_story) {
                Some(Grade::Own) => Some(true),
                Some(Grade::Story) => Some(false),
                _ => None,
            },
            is_judged,
            wording: wording(&text.unwrap_or_default()),
        };
        known.into_iter().zip(texts).map(example).collect()
    }
}
