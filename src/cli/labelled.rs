//! Labelled sets of claims and of classes. `docs/verification.md` and `docs/classifiers.md` give their layout.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use newsecho_core::classify::Reading;
use newsecho_core::corpus::TweetKey;
use newsecho_core::learn::encoder::Encoders;
use newsecho_core::records::{ArticleId, Example, Tweet};
use newsecho_core::text::Language;
use newsecho_core::verify::{Claim, Document, Index, embedded_text};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::data_files::{entries, json_lines, judgments, optional};

/// The lines of a noise file that are measured on. Weights are fitted on those after them.
pub const MEASURED_NOISE: Range<usize> = 0..2000;

/// The folders in `root/kind`, if that exists.
pub fn sets(root: &Path, kind: &str) -> Result<Vec<PathBuf>> {
    Ok(optional(&root.join(kind), entries)?.into_iter().filter(|set| set.is_dir()).collect())
}

pub fn name(set: &Path) -> String {
    set.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Each example's reading, as the server would make it.
pub fn readings(examples: &[Example], encoder: Option<&Encoders>) -> Result<Vec<Reading>> {
    let texts = examples.iter().map(|example| (example.text.as_str(), Language::detect(&example.text)));
    Ok(Reading::all(&Vec::from_iter(texts), encoder)?)
}

/// The position of each example's label among these sorted ones, unless one is not there.
pub fn classes(examples: &[Example], labels: &[String]) -> Option<Vec<usize>> {
    examples.iter().map(|example| labels.binary_search(&example.label).ok()).collect()
}

#[derive(Deserialize)]
struct Article {
    id: ArticleId,
    title: String,
    #[serde(default)]
    body: String,
}

pub struct ClaimSet {
    /// Of the articles.
    language: Language,
    articles: Vec<Article>,
    /// Each with the positions of the articles that cover it.
    pub claims: Vec<(String, Vec<i64>)>,
    noise: Vec<String>,
}

impl ClaimSet {
    /// Takes these lines of the noise file of the set's language.
    pub fn read(set: &Path, noise: Range<usize>) -> Result<Self> {
        let name = name(set);
        let code = name.rsplit('-').next().unwrap_or_default();
        let articles: Vec<Article> = json_lines(&set.join("articles.jsonl"))?;
        let judged = judgments(&set.join("judgments.tsv"))?;
        let mut answers: FxHashMap<TweetKey, Vec<i64>> = FxHashMap::default();
        for (article, position) in articles.iter().zip(0..) {
            let covered = judged.get(article.id.as_str()).into_iter().flatten().filter(|(_, covers)| *covers);
            covered.for_each(|(tweet, _)| answers.entry(*tweet).or_default().push(position));
        }
        let tweets = json_lines::<Tweet>(&set.join("tweets.jsonl"))?.into_iter();
        let answered = |tweet: Tweet| Some((tweet.text, answers.remove(&TweetKey::of(tweet.id.as_str()))?));
        let claims: Vec<_> = tweets.filter_map(answered).collect();
        ensure!(!claims.is_empty(), "no tweet of {name} is judged to be covered by one of its articles");
        let unrelated = optional(&set.join(format!("../../noise/{code}.jsonl")), json_lines::<Tweet>)?;
        let noise = unrelated.into_iter().take(noise.end).skip(noise.start).map(|tweet| tweet.text).collect();
        Ok(Self { language: Language::from_code(code), articles, claims, noise })
    }

    pub fn index(&self, encoder: Option<&Encoders>) -> Result<Index> {
        let texts = self.articles.iter().map(|article| embedded_text(&article.title, &article.body));
        let texts: Vec<_> = texts.collect();
        let texts: Vec<_> = texts.iter().map(|text| (text.as_str(), self.language)).collect();
        let mut index = Index::default();
        for ((article, embedding), key) in
            self.articles.iter().zip(Encoders::embed_if_any(encoder, &texts)?).zip(0..)
        {
            index.insert(Document::new(key, &article.title, &article.body, self.language, embedding));
        }
        Ok(index)
    }

    /// The claims with their answers, then the noise with none.
    pub fn texts(&self, encoder: Option<&Encoders>) -> Result<Vec<(Claim, Vec<i64>)>> {
        let texts = self.claims.iter().map(|(text, _)| text).chain(&self.noise);
        let texts: Vec<_> = texts.map(|text| (text.as_str(), Language::detect(text))).collect();
        let answers =
            self.claims.iter().map(|(_, answers)| answers.clone()).chain(std::iter::repeat(Vec::new()));
        Ok(Claim::all(&texts, encoder)?.into_iter().zip(answers).collect())
    }
}
