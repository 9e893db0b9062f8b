//! A folder of labelled sets. `docs/matching.md` gives the layout.

use std::path::Path;

use anyhow::{Result, ensure};

use super::files::{entries, json_lines, judgments, optional};
use super::story::{Article, Story, key};
use crate::corpus::Corpus;
use crate::records::{Tweet, TweetId};
use crate::text::Language;

pub struct Folder {
    pub sets: Vec<Set>,
    /// A large collection of English tweets that are about none of the sets' articles. May be empty.
    pub(super) stream: Corpus,
    /// English articles that the stream is not about.
    pub(super) silent: Vec<Story>,
    /// English articles that it is about.
    pub(super) headlines: Vec<Story>,
}

pub struct Set {
    pub name: String,
    pub(super) language: Language,
    pub(super) stories: Vec<Story>,
    pub(super) tweets: Corpus,
    /// Unrelated tweets in the set's language.
    pub(super) noise: Corpus,
    /// A tenth of the tweets and the noise.
    pub(super) thinned: Corpus,
}

impl Folder {
    /// The labelled sets alone.
    pub fn read_sets(root: &Path) -> Result<Self> {
        let sets = entries(&root.join("relevance"))?.into_iter().filter(|set| set.is_dir());
        let sets: Vec<_> = sets.map(|set| Set::read(root, &set)).collect::<Result<_>>()?;
        ensure!(!sets.is_empty(), "{} has no labelled set in its `relevance` folder", root.display());
        Ok(Self { sets, stream: Corpus::default(), silent: Vec::new(), headlines: Vec::new() })
    }

    /// With the stream and its articles, where the folder has them.
    pub fn read(root: &Path) -> Result<Self> {
        let mut folder = Self::read_sets(root)?;
        let mut stream = Vec::new();
        for file in optional(&root.join("stream"), entries)? {
            stream.extend(json_lines(&file)?);
        }
        for headline in optional(&root.join("headlines.jsonl"), json_lines)? {
            folder
                .headlines
                .extend(Some(Story::of_headline(headline, &stream)?).filter(Story::has_both_kinds));
        }
        for set in optional(&root.join("verification"), entries)?.iter().filter(|_| !stream.is_empty()) {
            for article in optional(&set.join("articles.jsonl"), json_lines)? {
                folder.silent.push(Story::new(article, Vec::new(), &[])?);
            }
        }
        folder.stream = Corpus::of_tweets(&unrelated("stream", stream)?);
        Ok(folder)
    }
}

impl Set {
    fn read(root: &Path, folder: &Path) -> Result<Self> {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let code = name.rsplit('-').next().unwrap_or_default();
        let noise = unrelated("noise", json_lines(&root.join("noise").join(format!("{code}.jsonl")))?)?;
        // Times and authors could give the labels away.
        let plain = |tweet: Tweet| Tweet { urls: tweet.urls, ..Tweet::new(tweet.id, tweet.text) };
        let tweets: Vec<_> = json_lines(&folder.join("tweets.jsonl"))?.into_iter().map(plain).collect();
        let mut judged = judgments(&folder.join("judgments.tsv"))?;
        let mut stories = Vec::new();
        for article in json_lines::<Article>(&folder.join("articles.jsonl"))? {
            let judged = judged.remove(article.id.as_str()).unwrap_or_default();
            stories.extend(Some(Story::new(article, judged, &tweets)?).filter(Story::has_both_kinds));
        }
        ensure!(!stories.is_empty(), "no article of {name} has tweets judged both relevant and not");
        let tenth = tweets.iter().chain(&noise).filter(|tweet| key(tweet).0.is_multiple_of(10));
        Ok(Self {
            language: Language::from_code(code),
            thinned: Corpus::of_tweets(&tenth.cloned().collect::<Vec<_>>()),
            tweets: Corpus::of_tweets(&tweets),
            noise: Corpus::of_tweets(&noise),
            name,
            stories,
        })
    }
}

/// Only the texts, under ids that no set has.
fn unrelated(source: &str, tweets: Vec<Tweet>) -> Result<Vec<Tweet>> {
    let plain = |tweet: Tweet| Ok(Tweet::new(TweetId::new(format!("{source} {}", tweet.id))?, tweet.text));
    tweets.into_iter().map(plain).collect()
}
