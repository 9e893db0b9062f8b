//! Each labelled article, in each scenario.

use rustc_hash::FxHashMap;
use strum::IntoEnumIterator;
use xxhash_rust::xxh3::xxh3_64;

use super::Scenario;
use super::folder::{Folder, Set};
use super::graded::{Grade, GradedSet};
use super::story::{Article, Story};
use crate::corpus::{Corpus, Doc, Pool, TweetKey};
use crate::matching::Evidence;
use crate::matching::second_stage::{Context, history_of};
use crate::records::Period;
use crate::stories::StoryId;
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
    pub(super) article: &'a Article,
    /// As a server would group its set.
    pub(super) story: Option<StoryId>,
    pub evidence: Evidence<'a>,
    pub(super) context: Context<'a>,
    /// Each with whether it is on the story.
    pub judged: Vec<(Doc<'a>, bool)>,
    /// Finer than `judged`, where the set tells.
    pub(super) grades: FxHashMap<TweetKey, Grade>,
    /// Tweets that should be refused, unless they have a grade.
    pub unrelated: Pool<'a>,
    /// Its share of its set.
    pub(super) weight: f32,
}

impl Case<'_> {
    /// Splits the stories into parts, by chance. All the cases of one story fall in one part.
    pub fn part(&self, parts: u64) -> u64 {
        xxh3_64(self.article.story().as_bytes()) % parts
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
            article: &story.article,
            story: None,
            context: Context {
                published_at: story.article.published_at,
                history: history_of(&self.dated_stream, story.article.window()),
                rivals: Vec::new(),
            },
            grades: FxHashMap::default(),
            evidence: unlinked(story, Language::English, pool(&[&story.topical])),
            judged: judged(story, &story.topical),
            unrelated: Pool::default(),
            weight: 1.0 / self.headlines.len().max(FULL_SET) as f32,
        }));
        cases.extend(self.graded.iter().flat_map(GradedSet::cases));
        cases
    }

    /// Two samples of the silent articles, with none in both: one to fit on, and one to measure on.
    pub fn silent_cases<'a>(&'a self) -> [Vec<Case<'a>>; 2] {
        [SILENT_STRIDE / 2, 0].map(|first| {
            let sample = self.silent.iter().skip(first).step_by(SILENT_STRIDE);
            let weight = 1.0 / sample.len().max(FULL_SET) as f32;
            let case = |story: &'a Story| Case {
                scenario: Scenario::Silent,
                set: "silent",
                article: &story.article,
                story: None,
                context: Context::default(),
                grades: FxHashMap::default(),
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
            Scenario::InStream | Scenario::Alone
                if set.language == Language::English && !self.stream.is_empty() =>
            {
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
            Scenario::Summary if story.article.body.len() > SUMMARY_BYTES => Evidence {
                body: &story.article.body[..story.article.body.floor_char_boundary(SUMMARY_BYTES)],
                ..unlinked
            },
            Scenario::Title if !story.article.body.is_empty() => Evidence { body: "", ..unlinked },
            Scenario::Topical => Evidence { pool: pool(&[&story.topical]), ..usual },
            Scenario::Focused => Evidence { pool: pool(&[&story.focused]), ..usual },
            Scenario::Thinned => {
                Evidence { pool: pool(&[&set.thinned]), linking: linking(&set.thinned), ..usual }
            }
            _ => return None,
        };
        let rivals = if scenario.has_rivals() { set.catalog.rivals(&story.article) } else { Vec::new() };
        Some(Case {
            scenario,
            set: &set.name,
            article: &story.article,
            story: Some(set.catalog.story(&story.article)),
            evidence,
            context: Context { rivals, ..Context::default() },
            judged,
            grades: grades_by_links(set, story),
            unrelated,
            weight: 1.0 / set.stories.len().max(FULL_SET) as f32,
        })
    }
}

/// Where several articles share a story, a tweet that was judged for one of them is on that one's own news.
fn grades_by_links(set: &Set, story: &Story) -> FxHashMap<TweetKey, Grade> {
    let siblings = set.stories.iter().filter(|other| other.article.story() == story.article.story());
    let siblings = siblings.filter(|other| other.article.id != story.article.id);
    let graded = |story: &Story, grade| {
        Vec::from_iter(story.focused.pool(Period::ALWAYS).docs().map(|doc| (doc.key(), grade)))
    };
    siblings.flat_map(|other| graded(other, Grade::Story)).chain(graded(story, Grade::Own)).collect()
}

fn unlinked<'a>(story: &'a Story, language: Language, pool: Pool<'a>) -> Evidence<'a> {
    Evidence {
        title: &story.article.title,
        body: &story.article.body,
        language,
        pool,
        linking: Vec::new(),
        labels: Vec::new(),
        neighbours: Vec::new(),
    }
}

fn judged<'a>(story: &Story, tweets: &'a Corpus) -> Vec<(Doc<'a>, bool)> {
    story.judged.iter().filter_map(|&(key, relevant)| Some((tweets.find(key)?, relevant))).collect()
}

pub(super) fn pool<'a>(parts: &[&'a Corpus]) -> Pool<'a> {
    Pool { slices: parts.iter().flat_map(|corpus| corpus.pool(Period::ALWAYS).slices).collect() }
}
