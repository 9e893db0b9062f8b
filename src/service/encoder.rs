//! Getting the sentence encoder while the server answers.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use utoipa::ToSchema;

use super::Service;
use super::courtesy::{Courtesy, PATIENCE};
use crate::fetch;
use crate::learn::encoder::Encoder;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const RETRY_AFTER: Duration = Duration::from_secs(300);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum EncoderSource {
    None,
    /// A model's `owner/name` on the hub.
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
        } else if given.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name)) {
            Ok(Self::Hub(given.into()))
        } else {
            Err("give `none`, a folder, or a model on the hub as `owner/name`")
        }
    }
}

impl EncoderSource {
    /// Downloads the model if it is not in the cache. `turn` is awaited before that, and before loading.
    pub async fn open<Turn: Future>(&self, turn: impl Fn() -> Turn) -> anyhow::Result<Option<Encoder>> {
        turn().await;
        let folder = match self {
            Self::None => return Ok(None),
            Self::Hub(name) => fetch::encoder_folder(name).await?,
            Self::Folder(folder) => folder.clone(),
        };
        turn().await;
        Ok(Some(tokio::task::spawn_blocking(move || Encoder::open(&folder)).await??))
    }
}

/// Unless it is `ready`, the server works on words alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EncoderState {
    Off,
    Loading,
    Ready,
    Failed,
}

pub(super) struct EncoderSlot {
    pub state: EncoderState,
    pub encoder: Option<Arc<Encoder>>,
    pub problem: Option<String>,
}

impl EncoderSlot {
    pub fn new(source: &EncoderSource) -> Self {
        let state = if *source == EncoderSource::None { EncoderState::Off } else { EncoderState::Loading };
        Self { state, encoder: None, problem: None }
    }
}

impl Service {
    pub(super) fn start_loading_encoder(&self) {
        if self.config.encoder == EncoderSource::None {
            return;
        }
        let service = self.clone();
        self.tasks.spawn(self.stopping.clone().run_until_cancelled_owned(async move {
            // Whoever starts a server often has an upload waiting for it.
            tokio::time::sleep(FIRST_PAUSE).await;
            while !service.load_encoder().await {
                tokio::time::sleep(RETRY_AFTER).await;
            }
        }));
    }

    /// False if it is worth trying again.
    async fn load_encoder(&self) -> bool {
        let courtesy = Courtesy::new(PATIENCE);
        let slot = match self.config.encoder.open(|| courtesy.give_way(self)).await {
            Ok(encoder) => {
                tracing::info!("the encoder is ready");
                EncoderSlot { state: EncoderState::Ready, encoder: encoder.map(Arc::new), problem: None }
            }
            Err(error) => {
                let problem = format!("{error:#}");
                tracing::warn!(problem, "no encoder: verification and classifiers work on words alone");
                EncoderSlot { state: EncoderState::Failed, encoder: None, problem: Some(problem) }
            }
        };
        let is_ready = slot.encoder.is_some();
        self.encoder.store(Arc::new(slot));
        self.changed.notify_waiters();
        is_ready
    }
}
