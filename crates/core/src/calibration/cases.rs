//! Each labelled article, in each scenario.

use strum::IntoEnumIterator;
use xxhash_rust::xxh3::xxh3_64;

use super::Scenario;
use super::folder::{Folder, Set};
use super::story::Story;
use crate::corpus::{Corpus, Doc, Pool};
use crate::matching::Evidence;
use crate::records::Period;
use crate::text::Language;

/// A set with fewer articles than this weighs less than the others.
const FULL_SET: usize = 6;

/// One in this many silent articles is fitted on, and another is measured on.
const SILENT_STRIDE: usize = 12;

const SUMMARY_BYTES: usize = 200;

pub struct Case<'a> {
    pub scenario: Scenario,
    /// What is left out of a fit as one: a labelled set's name, `headlines` or `silent`.
    pub set: &'a str,
    pub evidence: Evidence<'a>,
    pub judged: Vec<(Doc<'a>, bool)>,
    /// Tweets that should all be refused.
    pub unrelated: Pool<'a>,
    /// Its share of a fit.
    pub(super) weight: f32,
}

impl Case<'_> {
    /// Splits the articles in two, by chance. All the cases of one article fall on one side.
    pub fn is_in_first_half(&self) -> bool {
        xxh3_64(self.evidence.title.as_bytes()).is_multiple_of(2)
    }
}

impl Folder {
    /// Every case that has relevant tweets.
    pub fn cases(&self) -> Vec<Case<'_>> {
        let mut cases = Vec::new();
        for set in &self.sets {
            for story in &set.stories {
                cases.extend(Scenario::iter().filter_map(|scenario| self.case(set, story, scenario)));
            }
        }
        cases.extend(self.headlines.iter().map(|story| Case {
            scenario: Scenario::Week,
            set: "headlines",
            evidence: unlinked(story, Language::English, pool(&[&story.topical])),
            judged: judged(story, &story.topical),
            unrelated: Pool::default(),
            weight: Scenario::Week.weight() / self.headlines.len().max(FULL_SET) as f32,
        }));
        cases
    }

    /// Two samples of the silent articles, with none in both: one to fit on, and one to measure on.
    pub fn silent_cases(&self) -> [Vec<Case<'_>>; 2] {
        [SILENT_STRIDE / 2, 0].map(|first| {
            let sample = self.silent.iter().skip(first).step_by(SILENT_STRIDE);
            let weight = Scenario::Silent.weight() / sample.len().max(FULL_SET) as f32;
            let case = |story| Case {
                scenario: Scenario::Silent,
                set: "silent",
                evidence: unlinked(story, Language::English, pool(&[&self.stream])),
                judged: Vec::new(),
                unrelated: pool(&[&self.stream]),
                weight,
            };
            sample.map(case).collect()
        })
    }

    /// `None` where the scenario does not apply, or would repeat another.
    fn case<'a>(&'a self, set: &'a Set, story: &'a Story, scenario: Scenario) -> Option<Case<'a>> {
        let linking = |corpus: &'a Corpus| corpus.linking(story.link).collect::<Vec<_>>();
        let unlinked = unlinked(story, set.language, pool(&[&set.tweets, &set.noise]));
        let usual = Evidence { linking: linking(&set.tweets), ..unlinked.clone() };
        let (mut judged, mut unrelated) = (judged(story, &set.tweets), pool(&[&set.noise]));
        let evidence = match scenario {
            Scenario::Usual => usual,
            Scenario::Cold => Evidence { pool: Pool::default(), ..unlinked },
            Scenario::InStream if set.language == Language::English && !self.stream.is_empty() => {
                unrelated = pool(&[&set.noise, &self.stream]);
                Evidence { pool: pool(&[&set.tweets, &set.noise, &self.stream]), ..usual }
            }
            Scenario::Unlinked if !usual.linking.is_empty() => unlinked,
            Scenario::Linked if usual.linking.len() < story.focused.len() => {
                // Between a half and a sixth of them, by the article.
                let one_in = 2 + story.link.0 % 5;
                let moved = judged
                    .extract_if(.., |&mut (doc, relevant)| relevant && doc.key().0.is_multiple_of(one_in));
                Evidence { linking: moved.map(|(doc, _)| doc).chain(usual.linking).collect(), ..usual }
            }
            Scenario::Summary if story.body.len() > SUMMARY_BYTES => {
                Evidence { body: &story.body[..story.body.floor_char_boundary(SUMMARY_BYTES)], ..unlinked }
            }
            Scenario::Title if !story.body.is_empty() => Evidence { body: "", ..unlinked },
            Scenario::Topical => Evidence { pool: pool(&[&story.topical]), ..usual },
            Scenario::Focused => Evidence { pool: pool(&[&story.focused]), ..usual },
            Scenario::Thinned => {
                Evidence { pool: pool(&[&set.thinned]), linking: linking(&set.thinned), ..usual }
            }
            _ => return None,
        };
        let weight = scenario.weight() / set.stories.len().max(FULL_SET) as f32;
        Some(Case { scenario, set: &set.name, evidence, judged, unrelated, weight })
    }
}

fn unlinked<'a>(story: &'a Story, language: Language, pool: Pool<'a>) -> Evidence<'a> {
    Evidence {
        title: &story.title,
        body: &story.body,
        language,
        pool,
        linking: Vec::new(),
        labels: Vec::new(),
    }
}

fn judged<'a>(story: &Story, tweets: &'a Corpus) -> Vec<(Doc<'a>, bool)> {
    story.judged.iter().filter_map(|&(key, relevant)| Some((tweets.find(key)?, relevant))).collect()
}

fn pool<'a>(parts: &[&'a Corpus]) -> Pool<'a> {
    Pool { slices: parts.iter().flat_map(|corpus| corpus.pool(Period::ALWAYS).slices).collect() }
}
