//! Sets in which every post has a grade for every article, as on a real news day.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::Scenario;
use super::cases::{Case, pool};
use super::catalog::Catalog;
use super::story::{Article, key};
use crate::corpus::{Corpus, Pool, TweetKey};
use crate::matching::Evidence;
use crate::matching::second_stage::{Context, history_of};
use crate::records::{Tweet, TweetId};
use crate::text::Language;

/// Posts that begin with the same words, this many, are copies and weigh as one.
const WORDING: usize = 10;

/// A small collection has one in so many of the posts.
const THINNING: u64 = 8;

/// A post with none is on neither.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Grade {
    #[serde(rename = "1")]
    Story,
    #[serde(rename = "?")]
    Unclear,
    #[serde(rename = "2")]
    Own,
    /// On the story, and perhaps on the article's own news.
    #[serde(skip)]
    Event,
}

pub struct GradedSet {
    name: String,
    articles: Vec<Article>,
    catalog: Catalog,
    tweets: Corpus,
    /// By the article's id, and then by wording.
    grades: BTreeMap<String, FxHashMap<u64, Grade>>,
    wordings: FxHashMap<TweetKey, u64>,
    scenarios: &'static [Scenario],
}

/// A post that was collected for an event, and may or may not be about it.
#[derive(Deserialize)]
pub struct EventPost {
    id: TweetId,
    text: String,
    event: String,
    related: bool,
}

impl EventPost {
    pub fn tweet(&self) -> Tweet {
        Tweet::new(self.id.clone(), self.text.clone())
    }
}

impl GradedSet {
    /// `grades` are by the article's id.
    /// Returns the set as it is, and a thinned one in which outlets also post their headlines, with those posts.
    pub fn of_articles(
        name: &str,
        articles: Vec<Article>,
        tweets: &[Tweet],
        mut grades: BTreeMap<String, Vec<(TweetKey, Grade)>>,
    ) -> Result<([Self; 2], Vec<Tweet>)> {
        use Scenario::{Bare, Newsroom, NewsroomAlone, NewsroomThinned, NewsroomTitle, NewsroomUndated};
        let scenarios = &[Newsroom, NewsroomAlone, NewsroomTitle, NewsroomUndated, Bare];
        let whole = Self::new(name, articles.clone(), tweets, grades.clone(), scenarios);
        let mut headlines = Vec::new();
        for source in &articles {
            let id = TweetId::new(format!("headline {}", source.id))?;
            for article in articles.iter().filter(|article| article.story() == source.story()) {
                let graded = grades.entry(article.id.to_string()).or_default();
                graded.push((TweetKey::of(id.as_str()), whole.grade_of_headline(source, article)));
            }
            headlines.push(Tweet { created_at: source.published_at, ..Tweet::new(id, source.title.clone()) });
        }
        let kept = tweets.iter().filter(|tweet| wording(&tweet.text).is_multiple_of(THINNING));
        let thinned = Vec::from_iter(kept.chain(&headlines).cloned());
        Ok(([whole, Self::new(name, articles, &thinned, grades, &[NewsroomThinned])], headlines))
    }

    /// A headline is on another article's own news if most of its own posts are.
    fn grade_of_headline(&self, source: &Article, article: &Article) -> Grade {
        let own = |article: &Article| {
            let graded = self.grades.get(article.id.as_str()).into_iter().flatten();
            FxHashSet::from_iter(
                graded.filter(|(_, grade)| **grade == Grade::Own).map(|(wording, _)| *wording),
            )
        };
        let (of_source, of_article) = (own(source), own(article));
        let is_own =
            source.id == article.id || 2 * of_source.intersection(&of_article).count() > of_source.len();
        if is_own { Grade::Own } else { Grade::Story }
    }

    /// The articles among all the posts with no times, by their languages, and then each English one among the posts of its week.
    pub fn of_events(name: &str, articles: Vec<Article>, posts: &[EventPost]) -> [Self; 4] {
        let (mut articles, foreign): (Vec<_>, Vec<_>) =
            articles.into_iter().partition(|article| article.language() == Language::English);
        let mut tweets = Vec::from_iter(posts.iter().map(EventPost::tweet));
        let graded = |articles: &[Article], is_judged: fn(Language) -> bool| {
            BTreeMap::from_iter(articles.iter().map(|article| {
                let of_event = posts.iter().filter(|post| post.event == article.story());
                let grade = |post: &EventPost| {
                    let is_clear = post.related && is_judged(Language::detect(&post.text));
                    (TweetKey::of(post.id.as_str()), if is_clear { Grade::Event } else { Grade::Unclear })
                };
                (article.id.to_string(), of_event.map(grade).collect())
            }))
        };
        let undated = |articles: &[Article], is_judged, scenarios| {
            Self::new(name, articles.to_vec(), &tweets, graded(articles, is_judged), scenarios)
        };
        let in_english = |language| language == Language::English;
        let (grades, english, abroad, foreign) = (
            graded(&articles, in_english),
            undated(&articles, in_english, &[Scenario::Events, Scenario::EventAlone]),
            undated(&articles, |language| language != Language::English, &[Scenario::EventsAbroad]),
            undated(&foreign, |_| true, &[Scenario::ForeignEvents]),
        );

        tweets.iter_mut().for_each(|tweet| tweet.created_at = tweet.id.twitter_time());
        for article in &mut articles {
            let related = posts.iter().filter(|post| post.event == article.story() && post.related);
            let mut times = Vec::from_iter(related.filter_map(|post| post.id.twitter_time()));
            times.sort_unstable();
            // An event is written up once people have begun to talk of it.
            article.published_at = times.get(times.len() / 4).copied();
        }
        [english, abroad, foreign, Self::new(name, articles, &tweets, grades, &[Scenario::EventWeek])]
    }

    fn new(
        name: &str,
        mut articles: Vec<Article>,
        tweets: &[Tweet],
        grades: BTreeMap<String, Vec<(TweetKey, Grade)>>,
        scenarios: &'static [Scenario],
    ) -> Self {
        let wordings = FxHashMap::from_iter(tweets.iter().map(|tweet| (key(tweet), wording(&tweet.text))));
        let by_wording = |mut graded: Vec<(TweetKey, Grade)>| {
            // Of two grades for one wording, the later in `Grade` holds.
            graded.sort_by_key(|&(_, grade)| grade);
            graded.into_iter().filter_map(|(tweet, grade)| Some((*wordings.get(&tweet)?, grade))).collect()
        };
        let grades = grades.into_iter().map(|(article, graded)| (article, by_wording(graded))).collect();
        let catalog = Catalog::of(&mut articles);
        Self {
            name: name.into(),
            articles,
            catalog,
            tweets: Corpus::of_tweets(tweets),
            grades,
            wordings,
            scenarios,
        }
    }

    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.scenarios
            .iter()
            .flat_map(move |&scenario| self.articles.iter().map(move |article| self.case(article, scenario)))
    }

    fn case<'a>(&'a self, article: &'a Article, scenario: Scenario) -> Case<'a> {
        let window = article.window();
        let mut context = Context {
            published_at: article.published_at,
            history: history_of(&self.tweets, window),
            rivals: if scenario.has_rivals() { self.catalog.rivals(article) } else { Vec::new() },
        };
        if scenario == Scenario::NewsroomUndated {
            (context.published_at, context.history) = (None, Pool::default());
        }
        let posts =
            if article.published_at.is_some() { self.tweets.pool(window) } else { pool(&[&self.tweets]) };
        let grade = |key| self.grades.get(article.id.as_str())?.get(&self.wordings[&key]).copied();
        let graded = Vec::from_iter(posts.docs().filter_map(|doc| Some((doc, grade(doc.key())?))));
        Case {
            scenario,
            set: &self.name,
            article,
            story: Some(self.catalog.story(article)),
            evidence: Evidence {
                title: &article.title,
                body: if scenario == Scenario::NewsroomTitle { "" } else { &article.body },
                language: article.language(),
                pool: posts.clone(),
                linking: Vec::new(),
                labels: Vec::new(),
                neighbours: Vec::new(),
            },
            context,
            judged: graded
                .iter()
                .filter(|(_, grade)| *grade != Grade::Unclear)
                .map(|&(doc, _)| (doc, true))
                .collect(),
            grades: graded.iter().map(|&(doc, grade)| (doc.key(), grade)).collect(),
            unrelated: posts,
            weight: 1.0 / self.articles.len() as f32,
        }
    }
}

/// What retweets and near-copies share.
pub fn wording(text: &str) -> u64 {
    let text = text.to_lowercase();
    let mut words =
        Vec::from_iter(text.split_whitespace().map(|word| word.split("http").next().unwrap_or_default()));
    while words.len() > 1 && words[0] == "rt" && words[1].starts_with('@') {
        words.drain(..2);
    }
    let parts =
        words.iter().flat_map(|word| word.split(|found: char| !found.is_alphanumeric() && found != '_'));
    xxh3_64(Vec::from_iter(parts.filter(|part| !part.is_empty()).take(WORDING)).join(" ").as_bytes())
}
