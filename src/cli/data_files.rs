//! The files of a folder of labelled sets.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::read::MultiGzDecoder;
use newsecho_core::calibration::{EventPost, Folder, Grade, GradedSet, Set};
use newsecho_core::classify::WrittenExamples;
use newsecho_core::corpus::TweetKey;
use newsecho_core::text::Language;
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
struct Judgment<Verdict> {
    article: String,
    tweet: String,
    #[serde(alias = "grade")]
    relevant: Verdict,
}

/// The labelled sets alone. `docs/matching.md` gives the layout.
pub fn relevance_sets(root: &Path) -> Result<Folder> {
    let read = |set: PathBuf| {
        let name = set.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let code = name.rsplit('-').next().unwrap_or_default();
        let (language, noise) =
            (Language::from_code(code), json_lines(&root.join(format!("noise/{code}.jsonl")))?);
        let (articles, tweets) =
            (json_lines(&set.join("articles.jsonl"))?, json_lines(&set.join("tweets.jsonl"))?);
        Set::new(name, language, articles, tweets, judgments(&set.join("judgments.tsv"))?, noise)
    };
    let sets = entries(&root.join("relevance"))?.into_iter().filter(|set| set.is_dir());
    let sets: Vec<_> = sets.map(read).collect::<Result<_>>()?;
    ensure!(!sets.is_empty(), "{} has no labelled set in its `relevance` folder", root.display());
    Ok(Folder::new(sets))
}

/// With the stream and its articles, where the folder has them.
pub fn calibration_folder(root: &Path) -> Result<Folder> {
    let (folder, mut stream, mut silent) = (relevance_sets(root)?, Vec::new(), Vec::new());
    for file in optional(&root.join("stream"), entries)? {
        stream.extend(json_lines(&file)?);
    }
    for set in optional(&root.join("verification"), entries)?.iter().filter(|_| !stream.is_empty()) {
        silent.extend(optional(&set.join("articles.jsonl"), json_lines)?);
    }
    let mut folder =
        folder.with_stream(&stream, optional(&root.join("headlines.jsonl"), json_lines)?, silent)?;
    let (newsroom, crises) = (root.join("newsroom"), root.join("crises"));
    if newsroom.exists() {
        let grades = verdicts::<Grade>(&newsroom.join("judgments.tsv"))?;
        let articles = json_lines(&newsroom.join("articles.jsonl"))?;
        let (sets, headlines) = GradedSet::of_articles("newsroom", articles, &stream, grades)?;
        folder.add_graded(sets, &headlines);
    }
    if crises.exists() {
        let posts: Vec<EventPost> = json_lines(&crises.join("tweets.jsonl"))?;
        let sets = GradedSet::of_events("crises", json_lines(&crises.join("articles.jsonl"))?, &posts);
        folder.add_graded(sets, &Vec::from_iter(posts.iter().map(EventPost::tweet)));
    }
    Ok(folder)
}

pub fn written_examples(root: &Path, language: Language) -> Result<WrittenExamples> {
    let files = entries(&root.join(language.code()))?
        .into_iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == "txt"));
    Ok(WrittenExamples { language, files: files.map(fs::read_to_string).collect::<Result<_, _>>()? })
}

/// By the article's id.
pub fn judgments(path: &Path) -> Result<BTreeMap<String, Vec<(TweetKey, bool)>>> {
    let as_flags =
        |judged: Vec<(_, u8)>| judged.into_iter().map(|(tweet, relevant)| (tweet, relevant != 0)).collect();
    Ok(verdicts(path)?.into_iter().map(|(article, judged)| (article, as_flags(judged))).collect())
}

fn verdicts<Verdict: DeserializeOwned>(path: &Path) -> Result<BTreeMap<String, Vec<(TweetKey, Verdict)>>> {
    let mut judged = BTreeMap::<_, Vec<_>>::new();
    for row in csv::ReaderBuilder::new().delimiter(b'\t').from_reader(open(path)?).deserialize() {
        let Judgment { article, tweet, relevant } = row.with_context(|| cannot_read(path))?;
        judged.entry(article).or_default().push((TweetKey::of(&tweet), relevant));
    }
    Ok(judged)
}

pub fn json_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let records = serde_json::Deserializer::from_reader(BufReader::new(open(path)?)).into_iter();
    records.collect::<Result<_, _>>().with_context(|| cannot_read(path))
}

/// In the order of their names, less hidden ones.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let all = entries.with_context(|| cannot_read(folder))?.into_iter();
    let visible = all.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

/// Nothing, if `path` is not there.
pub fn optional<T>(path: &Path, read: impl Fn(&Path) -> Result<Vec<T>>) -> Result<Vec<T>> {
    if path.exists() { read(path) } else { Ok(Vec::new()) }
}

fn open(path: &Path) -> Result<Box<dyn Read>> {
    let file = File::open(path).with_context(|| cannot_read(path))?;
    let is_gzip = path.extension().is_some_and(|ending| ending == "gz");
    Ok(if is_gzip { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
