//! One small story, in a pool of other talk.

mod adaptive;
mod invariants;
mod labels;
mod paper;
mod second_stage;

use super::*;
use crate::corpus::{Corpus, Doc, TweetKey};
use crate::records::{Period, Tweet, TweetId};
use crate::text::Language;

const TITLE: &str = "Harbour ferry Marigold runs aground off Kestrel Point, 212 passengers rescued";
const BODY: &str = "The ferry Marigold ran aground in thick fog on Tuesday. \
    Lifeboats rescued all passengers from the ferry within two hours. \
    The coastguard said that the Marigold had struck rocks off Kestrel Point. \
    Passengers praised the crew of the ferry, who blamed the fog.";

const LINKING: [&str; 3] = [
    "Ferry aground off Kestrel Point, what a morning",
    "So glad the Marigold passengers are safe",
    "Lifeboats out for the ferry again, well done coastguard",
];

/// They call it `saltrock`, which the article never does.
const ON_THE_STORY: [&str; 8] = [
    "Marigold ferry aground on Saltrock reef, passengers waiting",
    "My aunt was rescued from the Marigold ferry at Saltrock",
    "Saltrock claims another: ferry aground near Kestrel Point",
    "Passengers off the Marigold say Saltrock loomed from the fog",
    "Coastguard towing the Marigold ferry from Saltrock tonight",
    "How does a ferry like Marigold hit Saltrock with modern radar?",
    "Kestrel Point lifeboats rescued everyone at Saltrock, heroes",
    "Photos of the Marigold aground, Saltrock at low tide",
];

const OTHER_TALK: [&str; 6] = [
    "Lovely soup for lunch with my sister",
    "What a goal, best match of the season",
    "Trains delayed again and passengers left standing in the rain",
    "There is no point in arguing with a cat",
    "New phone arrives on Tuesday, cannot wait",
    "Running late for school, thick traffic everywhere",
];

fn tweet(id: impl ToString, text: &str) -> Tweet {
    Tweet { language: Some("en".into()), ..Tweet::new(TweetId::new(id.to_string()).unwrap(), text) }
}

fn numbered(prefix: &str, texts: &[&str]) -> Vec<Tweet> {
    texts.iter().enumerate().map(|(number, text)| tweet(format!("{prefix}{number}"), text)).collect()
}

fn all_tweets() -> Vec<Tweet> {
    [numbered("link", &LINKING), numbered("story", &ON_THE_STORY), numbered("other", &OTHER_TALK)].concat()
}

fn doc<'a>(corpus: &'a Corpus, id: &str) -> Doc<'a> {
    corpus.find(TweetKey::of(id)).unwrap()
}

/// The tweets whose id starts with `link` link the article.
fn evidence(corpus: &Corpus) -> Evidence<'_> {
    let pool = corpus.pool(Period::ALWAYS);
    let linking = pool.docs().filter(|doc| doc.id().starts_with("link")).collect();
    Evidence {
        title: TITLE,
        body: BODY,
        language: Language::English,
        pool,
        linking,
        labels: Vec::new(),
        neighbours: Vec::new(),
    }
}

fn by(method: Method) -> Settings {
    Settings { method, ..Settings::default() }
}

fn adaptive_matcher(evidence: &Evidence) -> Matcher {
    fit(&Settings::default(), evidence).unwrap()
}

fn score(matcher: &Matcher, text: &str) -> f32 {
    matcher.judge(text, Language::English, false).score
}

fn ids<'a>(hits: &[(Doc<'a>, f32)]) -> Vec<&'a str> {
    let mut ids: Vec<_> = hits.iter().map(|(doc, _)| doc.id()).collect();
    ids.sort_unstable();
    ids
}
