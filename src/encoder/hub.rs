//! Models from the Hugging Face hub, kept in the cache that its own libraries use.
//!
//! The hub's address is the operator's choice, not a user's, so this client is not the guarded one.
//! The crate hf-hub would do this job, but brings a second TLS library and some 80 more crates.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io};

use serde::Deserialize;
use tokio::fs;
use tokio::io::AsyncWriteExt;

use super::form::Form;
use crate::runtime::Result;

pub const DEFAULT_ENCODER: &str = "Xenova/all-MiniLM-L6-v2";
pub const DEFAULT_MULTILINGUAL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
/// What the default encoder was quantised from.
pub const DEFAULT_TRAINABLE: &str = "sentence-transformers/all-MiniLM-L6-v2";

/// The built-in models were trained on the vectors of these commits.
const COMMITS: [(&str, &str); 3] = [
    (DEFAULT_ENCODER, "751bff37182d3f1213fa05d7196b954e230abad9"),
    (DEFAULT_MULTILINGUAL, "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"),
    (DEFAULT_TRAINABLE, "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
];

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

const READ_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Debug, thiserror::Error)]
pub enum HubError {
    #[error("there is no home folder for the model cache: set HF_HOME")]
    NoCache,
    #[error("it is not in {}, and HF_HUB_OFFLINE forbids downloading it", .0.display())]
    Offline(PathBuf),
    #[error("the download failed")]
    Download(#[from] reqwest::Error),
    #[error("on the hub it lacks {}", .0.needs())]
    NotAnEncoder(Form),
    #[error("cannot write to the model cache, which HF_HOME can move")]
    Cache(#[from] io::Error),
}

#[derive(Deserialize)]
struct Listing {
    sha: String,
    siblings: Vec<ListedFile>,
}

#[derive(Deserialize)]
struct ListedFile {
    rfilename: String,
}

/// A model's name and revision, and its folder in the cache.
struct Repository<'a> {
    name: &'a str,
    revision: &'a str,
    folder: PathBuf,
}

impl<'a> Repository<'a> {
    fn named(name: &'a str, cache: &Path) -> Self {
        let pinned = COMMITS.into_iter().find(|&(pinned, _)| pinned == name);
        let (name, revision) = name.split_once('@').or(pinned).unwrap_or((name, "main"));
        Self { name, revision, folder: cache.join(format!("models--{}", name.replace('/', "--"))) }
    }

    fn reference(&self) -> PathBuf {
        self.folder.join("refs").join(self.revision)
    }

    fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }
}

/// The folder of the model named `owner/name` or `owner/name@revision`, if all its files are in the cache.
pub fn cached(name: &str, form: Form) -> Option<PathBuf> {
    let repository = Repository::named(name, &cache()?);
    // A commit has no reference.
    let commit = std::fs::read_to_string(repository.reference());
    let folder = repository.snapshot(commit.as_deref().unwrap_or(repository.revision).trim());
    form.files(|file| folder.join(file).exists()).map(|_| folder)
}

/// One that is cached is used without asking the hub, so a restart needs no network and never changes the model.
pub async fn encoder_folder(name: &str, form: Form) -> Result<PathBuf, HubError> {
    if let Some(folder) = cached(name, form) {
        return Ok(folder);
    }
    let cache = cache().ok_or(HubError::NoCache)?;
    let repository = Repository::named(name, &cache);
    let Repository { name, revision, .. } = repository;
    if setting("HF_HUB_OFFLINE")
        .is_some_and(|value| ["1", "ON", "YES", "TRUE"].contains(&&*value.to_uppercase()))
    {
        return Err(HubError::Offline(cache));
    }
    let endpoint = setting("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.into());
    let endpoint = endpoint.trim_end_matches('/');
    let client =
        reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).read_timeout(READ_TIMEOUT).build()?;
    let token = setting("HF_TOKEN").or_else(|| std::fs::read_to_string(home()?.join("token")).ok());
    let get = |path: String| {
        token
            .iter()
            .fold(client.get(format!("{endpoint}/{path}")), |request, token| {
                request.bearer_auth(token.trim())
            })
            .send()
    };
    let listing = get(format!("api/models/{name}/revision/{revision}")).await?.error_for_status()?;
    let Listing { sha: commit, siblings } = listing.json().await?;
    let files = form.files(|file| siblings.iter().any(|listed| listed.rfilename == file));
    let is_hash = commit.bytes().all(|digit| digit.is_ascii_hexdigit());
    let folder = repository.snapshot(&commit);
    for file in files.filter(|_| is_hash).ok_or(HubError::NotAnEncoder(form))? {
        tracing::info!(model = name, file, "downloading the encoder");
        let response = get(format!("{name}/resolve/{commit}/{file}")).await?;
        save(response.error_for_status()?, &folder.join(file)).await?;
    }
    if revision != commit {
        fs::create_dir_all(repository.folder.join("refs")).await?;
        fs::write(repository.reference(), commit).await?;
    }
    Ok(folder)
}

fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// These two look where `huggingface_hub` does.
fn home() -> Option<PathBuf> {
    let user_cache =
        || setting("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    setting("HF_HOME").map(PathBuf::from).or_else(|| Some(user_cache()?.join("huggingface")))
}

fn cache() -> Option<PathBuf> {
    setting("HF_HUB_CACHE").map(PathBuf::from).or_else(|| Some(home()?.join("hub")))
}

/// The file appears whole or not at all, also when the process is killed or another downloads beside it.
async fn save(mut response: reqwest::Response, path: &Path) -> Result<(), HubError> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).await?;
    let create = |partial: &Path| std::fs::File::create_new(partial);
    let (file, partial) =
        tempfile::Builder::new().suffix(".incomplete").make_in(folder, create)?.into_parts();
    let mut file = fs::File::from_std(file);
    while let Some(chunk) = response.chunk().await? {
        file.write_all(&chunk).await?;
    }
    file.flush().await?;
    file.sync_all().await?;
    Ok(partial.persist(path).map_err(|failure| failure.error)?)
}
