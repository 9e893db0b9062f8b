//! Each labelled article, in each situation that a server can be in.

use strum::{EnumIter, IntoEnumIterator};

use super::folder::{Folder, Set, Story};
use crate::corpus::{Corpus, Doc, Pool};
use crate::matching::Evidence;
use crate::records::Period;
use crate::text::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter)]
pub enum Scenario {
    /// Among its set's tweets and the noise.
    Usual,
    /// Before any tweet has come.
    Cold,
    /// As `Usual`, with the stream besides.
    Crowded,
    /// As `Usual`, but no tweet links it.
    Unlinked,
    /// As `Unlinked`, and without its body.
    Headline,
    /// Among its relevant tweets alone.
    Focused,
    /// Among a tenth of the usual tweets.
    Thinned,
    /// In a stream that is not about it.
    Silent,
}

pub struct Case<'a> {
    pub scenario: Scenario,
    /// The name of its set. Empty for a silent article.
    pub set: &'a str,
    pub evidence: Evidence<'a>,
    pub judged: Vec<(Doc<'a>, bool)>,
    /// Tweets that should all be refused.
    pub unrelated: Pool<'a>,
    /// Its share of a fit.
    pub(super) weight: f32,
}

impl Scenario {
    fn weight(self) -> f32 {
        match self {
            Self::Usual | Self::Silent => 1.0,
            Self::Cold | Self::Crowded => 0.7,
            Self::Unlinked => 0.4,
            Self::Headline | Self::Focused | Self::Thinned => 0.3,
        }
    }
}

/// A set with fewer articles than this weighs less than the others.
const FULL_SET: usize = 6;

/// One in this many silent articles is fitted on, and another is measured on.
const SILENT_STRIDE: usize = 25;

impl Folder {
    /// Every case of the labelled sets.
    pub fn cases(&self) -> Vec<Case<'_>> {
        let mut cases = Vec::new();
        for (set, scenario) in
            self.sets.iter().flat_map(|set| Scenario::iter().map(move |scenario| (set, scenario)))
        {
            let weight = scenario.weight() / set.stories.len().max(FULL_SET) as f32;
            cases.extend(set.stories.iter().filter_map(|story| self.case(set, story, scenario, weight)));
        }
        cases
    }

    /// Two samples of the silent articles, with none in both: one to fit on, and one to measure on.
    pub fn silent_cases(&self) -> [Vec<Case<'_>>; 2] {
        let stories = if self.stream.is_empty() { &[] } else { self.silent.as_slice() };
        [SILENT_STRIDE / 2, 0].map(|first| {
            let sample = stories.iter().skip(first).step_by(SILENT_STRIDE);
            let weight = Scenario::Silent.weight() / sample.len() as f32;
            let case = |story| Case {
                scenario: Scenario::Silent,
                set: "",
                evidence: evidence(story, Language::English, pool(&[&self.stream]), Vec::new()),
                judged: Vec::new(),
                unrelated: pool(&[&self.stream]),
                weight,
            };
            sample.map(case).collect()
        })
    }

    /// `None` where the scenario does not apply, or would repeat the usual one.
    fn case<'a>(
        &'a self,
        set: &'a Set,
        story: &'a Story,
        scenario: Scenario,
        weight: f32,
    ) -> Option<Case<'a>> {
        let linking = |corpus: &'a Corpus| corpus.linking(story.link).collect::<Vec<_>>();
        let usual = evidence(story, set.language, pool(&[&set.tweets, &set.noise]), linking(&set.tweets));
        let mut unrelated = pool(&[&set.noise]);
        let evidence = match scenario {
            Scenario::Usual => usual,
            Scenario::Cold => Evidence { pool: Pool::default(), linking: Vec::new(), ..usual },
            Scenario::Crowded if set.language == Language::English && !self.stream.is_empty() => {
                unrelated = pool(&[&set.noise, &self.stream]);
                Evidence { pool: pool(&[&set.tweets, &set.noise, &self.stream]), ..usual }
            }
            Scenario::Unlinked if !usual.linking.is_empty() => Evidence { linking: Vec::new(), ..usual },
            Scenario::Headline if !story.body.is_empty() => {
                Evidence { body: "", linking: Vec::new(), ..usual }
            }
            Scenario::Focused => Evidence { pool: pool(&[&story.focused]), ..usual },
            Scenario::Thinned => {
                Evidence { pool: pool(&[&set.thinned]), linking: linking(&set.thinned), ..usual }
            }
            _ => return None,
        };
        let judged =
            story.judged.iter().filter_map(|&(key, relevant)| Some((set.tweets.find(key)?, relevant)));
        Some(Case { scenario, set: &set.name, evidence, judged: judged.collect(), unrelated, weight })
    }
}

fn evidence<'a>(story: &'a Story, language: Language, pool: Pool<'a>, linking: Vec<Doc<'a>>) -> Evidence<'a> {
    Evidence { title: &story.title, body: &story.body, language, pool, linking, marks: Vec::new() }
}

fn pool<'a>(parts: &[&'a Corpus]) -> Pool<'a> {
    Pool { slices: parts.iter().flat_map(|corpus| corpus.pool(Period::ALWAYS).slices).collect() }
}
