//! Where an encoder comes from.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use newsecho_core::learn::encoder::Encoder;

use super::form::Form;
use super::hub::{cached, encoder_folder};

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
    pub async fn open(&self, form: Form) -> Result<Option<Encoder>> {
        let folder = match self {
            Self::None => return Ok(None),
            Self::Hub(name) => encoder_folder(name, form).await?,
            Self::Folder(folder) => folder.clone(),
        };
        tokio::task::spawn_blocking(move || form.load(&folder)).await?.map(Some)
    }

    pub fn needs_download(&self, form: Form) -> bool {
        matches!(self, Self::Hub(name) if cached(name, form).is_none())
    }
}

#[derive(Clone)]
pub struct EncoderSources {
    pub english: EncoderSource,
    pub multilingual: EncoderSource,
    /// For fine-tuning on English.
    pub trainable: EncoderSource,
}
