//! The files of a folder of labelled sets.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::corpus::TweetKey;

#[derive(Deserialize)]
struct Judgment {
    article: String,
    tweet: String,
    relevant: u8,
}

/// By the article's id.
pub fn judgments(path: &Path) -> Result<BTreeMap<String, Vec<(TweetKey, bool)>>> {
    let mut judged = BTreeMap::<_, Vec<_>>::new();
    for row in csv::ReaderBuilder::new().delimiter(b'\t').from_reader(open(path)?).deserialize() {
        let Judgment { article, tweet, relevant } = row.with_context(|| cannot_read(path))?;
        judged.entry(article).or_default().push((TweetKey::of(&tweet), relevant != 0));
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
