//! Getting the sentence encoder while the server answers.

pub mod hub;
pub mod source;

use std::sync::Arc;
use std::time::Duration;

use newsecho_core::learn::encoder::Encoder;
use newsecho_core::matching::second_stage::{Meanings, Weights};
use serde::Serialize;
use tokio::sync::watch;
use utoipa::ToSchema;

use self::source::EncoderSource;
use crate::runtime::Runtime;

const RETRY_AFTER: Duration = Duration::from_secs(300);

/// Unless it is `ready`, the server works on words alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EncoderState {
    Off,
    Loading,
    Ready,
    Failed,
}

#[derive(Clone)]
pub struct EncoderSlot {
    pub state: EncoderState,
    pub encoder: Option<Arc<Encoder>>,
    /// Only of the encoder that matching was calibrated with.
    pub meanings: Option<Arc<Meanings>>,
    pub problem: Option<String>,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct SharedEncoder(watch::Sender<EncoderSlot>);

impl SharedEncoder {
    pub fn start(runtime: &Runtime, source: EncoderSource) -> Self {
        let state = if source == EncoderSource::None { EncoderState::Off } else { EncoderState::Loading };
        let shared =
            Self(watch::Sender::new(EncoderSlot { state, encoder: None, meanings: None, problem: None }));
        if state == EncoderState::Loading {
            runtime.tasks.spawn(shared.clone().load(runtime.clone(), source));
        }
        shared
    }

    pub fn slot(&self) -> EncoderSlot {
        self.0.borrow().clone()
    }

    pub fn get(&self) -> Option<Arc<Encoder>> {
        self.0.borrow().encoder.clone()
    }

    pub fn meanings(&self) -> Option<Arc<Meanings>> {
        self.0.borrow().meanings.clone()
    }

    pub async fn wait_for_meanings(&self) {
        let _ = self.0.subscribe().wait_for(|slot| slot.meanings.is_some()).await;
    }

    /// Returns once it is known whether there is an encoder.
    pub async fn wait_while_loading(&self) {
        let _ = self.0.subscribe().wait_for(|slot| slot.state != EncoderState::Loading).await;
    }

    async fn load(self, runtime: Runtime, source: EncoderSource) {
        let encoder = loop {
            let problem = match source.open().await {
                Ok(encoder) => break encoder.map(Arc::new),
                Err(error) => format!("{error:#}"),
            };
            tracing::warn!(problem, "no encoder: matching, verification and classifiers work on words alone");
            self.0.send_replace(EncoderSlot {
                state: EncoderState::Failed,
                encoder: None,
                meanings: None,
                problem: Some(problem),
            });
            tokio::time::sleep(RETRY_AFTER).await;
        };
        tracing::info!("the encoder is ready");
        let calibrated = encoder.clone().filter(|encoder| Weights::built_in().encoder == Some(encoder.id()));
        if calibrated.is_none() {
            tracing::warn!("matching was calibrated with another encoder, and works on words alone");
        }
        let meanings = calibrated.map(|encoder| Arc::new(Meanings::of(encoder)));
        self.0.send_replace(EncoderSlot { state: EncoderState::Ready, encoder, meanings, problem: None });
        runtime.changes.announce();
    }
}
