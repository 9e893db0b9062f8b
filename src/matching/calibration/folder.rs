//! Reads labelled sets. `docs/matching.md` gives the layout.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::corpus::{Corpus, TweetKey};
use crate::links::{CanonicalUrl, LinkKey};
use crate::records::{ArticleId, Tweet, TweetId};
use crate::text::Language;

pub struct Folder {
    pub sets: Vec<Set>,
    /// A large collection of English tweets that are about none of the articles. May be empty.
    pub stream: Corpus,
    /// English articles that the stream is not about. May be empty.
    pub silent: Vec<Story>,
}

pub struct Set {
    pub name: String,
    pub language: Language,
    /// The articles with judgments of both kinds.
    pub stories: Vec<Story>,
    pub tweets: Corpus,
    /// Unrelated tweets in the set's language.
    pub noise: Corpus,
    /// A tenth of the tweets and the noise.
    pub thinned: Corpus,
}

pub struct Story {
    pub title: String,
    pub body: String,
    pub link: LinkKey,
    pub judged: Vec<(TweetKey, bool)>,
    /// The relevant tweets alone, as a search for the story would collect them.
    pub focused: Corpus,
}

#[derive(Deserialize)]
struct Article {
    id: ArticleId,
    url: String,
    title: String,
    #[serde(default)]
    body: String,
}

#[derive(Deserialize)]
struct Judgment {
    article: String,
    tweet: String,
    relevant: u8,
}

impl Folder {
    pub fn read(root: &Path) -> Result<Self> {
        let sets = entries(&root.join("relevance"))?
            .iter()
            .map(|set| Set::read(root, set))
            .collect::<Result<_>>()?;
        let optional =
            |name| if root.join(name).exists() { entries(&root.join(name)) } else { Ok(Vec::new()) };
        let (mut stream, mut silent) = (Vec::new(), Vec::new());
        for file in optional("stream")? {
            stream.extend(unrelated(&file)?);
        }
        for set in optional("verification")? {
            for article in lines(&set.join("articles.jsonl"))? {
                silent.push(Story::new(article, Vec::new(), &[])?);
            }
        }
        Ok(Self { sets, stream: Corpus::of_tweets(&stream), silent })
    }
}

impl Set {
    fn read(root: &Path, folder: &Path) -> Result<Self> {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let code = name.rsplit('-').next().unwrap_or_default();
        let noise = unrelated(&root.join("noise").join(format!("{code}.jsonl")))?;
        let tweets: Vec<Tweet> = lines(&folder.join("tweets.jsonl"))?;
        let tweets: Vec<_> = tweets
            .into_iter()
            .map(|tweet| Tweet { urls: tweet.urls, ..Tweet::new(tweet.id, tweet.text) })
            .collect();
        let mut judged = judgments(&folder.join("judgments.tsv"))?;
        let mut stories = Vec::new();
        for article in lines::<Article>(&folder.join("articles.jsonl"))? {
            let judged = judged.remove(article.id.as_str()).unwrap_or_default();
            if judged.iter().any(|judgment| judgment.1) && judged.iter().any(|judgment| !judgment.1) {
                stories.push(Story::new(article, judged, &tweets)?);
            }
        }
        let tenth: Vec<_> =
            tweets.iter().chain(&noise).filter(|tweet| key(tweet).0.is_multiple_of(10)).cloned().collect();
        Ok(Self {
            language: Language::from_code(code),
            name,
            stories,
            tweets: Corpus::of_tweets(&tweets),
            noise: Corpus::of_tweets(&noise),
            thinned: Corpus::of_tweets(&tenth),
        })
    }
}

impl Story {
    fn new(article: Article, mut judged: Vec<(TweetKey, bool)>, tweets: &[Tweet]) -> Result<Self> {
        let url = CanonicalUrl::parse(&article.url)
            .with_context(|| format!("the url of article {}", article.id))?;
        judged.sort_unstable();
        let is_relevant = |tweet: &&Tweet| judged.binary_search(&(key(tweet), true)).is_ok();
        let focused = Corpus::of_tweets(&tweets.iter().filter(is_relevant).cloned().collect::<Vec<_>>());
        Ok(Self { title: article.title, body: article.body, link: url.key(), judged, focused })
    }
}

fn key(tweet: &Tweet) -> TweetKey {
    TweetKey::of(tweet.id.as_str())
}

/// Only the texts, under ids that no set has.
fn unrelated(path: &Path) -> Result<Vec<Tweet>> {
    let file = path.file_name().unwrap_or_default().display();
    let plain = |tweet: Tweet| Ok(Tweet::new(TweetId::new(format!("{file} {}", tweet.id))?, tweet.text));
    lines(path)?.into_iter().map(plain).collect()
}

fn judgments(path: &Path) -> Result<BTreeMap<String, Vec<(TweetKey, bool)>>> {
    let mut judged = BTreeMap::<_, Vec<_>>::new();
    for row in csv::ReaderBuilder::new().delimiter(b'\t').from_reader(open(path)?).deserialize() {
        let Judgment { article, tweet, relevant } = row.with_context(|| cannot_read(path))?;
        judged.entry(article).or_default().push((TweetKey::of(&tweet), relevant != 0));
    }
    Ok(judged)
}

fn lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let records = serde_json::Deserializer::from_reader(BufReader::new(open(path)?)).into_iter();
    records.collect::<Result<_, _>>().with_context(|| cannot_read(path))
}

fn open(path: &Path) -> Result<Box<dyn Read>> {
    let file = File::open(path).with_context(|| cannot_read(path))?;
    Ok(if path.extension().is_some_and(|ending| ending == "gz") {
        Box::new(MultiGzDecoder::new(file))
    } else {
        Box::new(file)
    })
}

/// In the order of their names, less hidden ones.
fn entries(folder: &Path) -> Result<Vec<std::path::PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let visible = entries.with_context(|| cannot_read(folder))?.into_iter();
    let visible = visible.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
