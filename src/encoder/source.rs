//! Where the sentence encoder comes from.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};
use newsecho_core::learn::encoder::Encoder;

use super::hub::{NETWORK_FILES, TOKENIZER_FILE, encoder_folder};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum EncoderSource {
    None,
    /// A model's `owner/name` on the hub, perhaps with `@revision`.
    Hub(String),
    Folder(PathBuf),
}

impl FromStr for EncoderSource {
    type Err = &'static str;

    fn from_str(given: &str) -> Result<Self, Self::Err> {
        let is_name = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.chars().all(|found| found.is_ascii_alphanumeric() || "-_.".contains(found))
        };
        if given.eq_ignore_ascii_case("none") {
            Ok(Self::None)
        } else if given.starts_with(['/', '.']) || Path::new(given).is_dir() {
            Ok(Self::Folder(given.into()))
        } else if given
            .split_once('/')
            .is_some_and(|(owner, name)| is_name(owner) && name.splitn(2, '@').all(is_name))
        {
            Ok(Self::Hub(given.into()))
        } else {
            Err("give `none`, a folder, or a model on the hub as `owner/name`")
        }
    }
}

impl EncoderSource {
    /// Downloads the model if it is not in the cache.
    pub async fn open(&self) -> Result<Option<Encoder>> {
        let folder = match self {
            Self::None => return Ok(None),
            Self::Hub(name) => encoder_folder(name).await?,
            Self::Folder(folder) => folder.clone(),
        };

        tokio::task::spawn_blocking(move || load(&folder)).await?.map(Some)
    }
}

/// The folder is laid out as on the hub.
fn load(folder: &Path) -> Result<Encoder> {
    let read =
        |path: PathBuf| std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()));
    let tokenizer = read(folder.join(TOKENIZER_FILE))?;
    let network = NETWORK_FILES.iter().map(|file| folder.join(file)).find(|path| path.exists());
    let network =
        network.with_context(|| format!("{} has none of {}", folder.display(), NETWORK_FILES.join(", ")))?;
    Ok(Encoder::new(&tokenizer, read(network)?)?)
}
