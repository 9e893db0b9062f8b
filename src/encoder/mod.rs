//! Getting the sentence encoders while the server answers.

pub mod form;
pub mod hub;
pub mod slot;
pub mod source;

use std::sync::{Arc, OnceLock};

use anyhow::ensure;
use newsecho_core::learn::encoder::{Encoder, Encoders};
use newsecho_core::matching::second_stage::{Meanings, Weights};

use self::form::Form;
use self::hub::DEFAULT_MULTILINGUAL;
pub use self::slot::EncoderState;
use self::slot::Slot;
use self::source::EncoderSources;
use crate::runtime::Runtime;

/// Cheap to clone.
#[derive(Clone)]
pub struct SharedEncoder {
    pub english: Arc<Slot>,
    pub multilingual: Arc<Slot>,
    pub trainable: Arc<Slot>,
    ready: Arc<OnceLock<Ready>>,
}

struct Ready {
    encoders: Arc<Encoders>,
    /// Only of the encoder that matching was calibrated with.
    meanings: Option<Arc<Meanings>>,
}

impl SharedEncoder {
    /// Loads the English encoder now, and each of the others when it is first needed.
    pub fn start(runtime: &Runtime, sources: EncoderSources) -> Self {
        let shared = Self {
            english: Slot::new(sources.english, Form::Onnx),
            multilingual: Slot::new(sources.multilingual, Form::Checkpoint),
            trainable: Slot::new(sources.trainable, Form::Checkpoint),
            ready: Arc::default(),
        };
        shared.english.ask();
        let (loader, changes) = (shared.clone(), runtime.changes.clone());
        runtime.tasks.spawn(async move {
            let english = async {
                loader
                    .english
                    .fill("encoder", |encoder| {
                        loader.take_english(encoder);
                        Ok(())
                    })
                    .await;
                changes.announce();
            };
            let multilingual = async {
                loader
                    .multilingual
                    .fill("multilingual encoder", |encoder| loader.check_multilingual(encoder))
                    .await;
                changes.announce();
            };
            tokio::join!(english, multilingual, loader.trainable.fill("trainable encoder", |_| Ok(())));
        });
        shared
    }

    pub fn get(&self) -> Option<Arc<Encoders>> {
        self.ready.get().map(|ready| ready.encoders.clone())
    }

    pub fn meanings(&self) -> Option<Arc<Meanings>> {
        self.ready.get()?.meanings.clone()
    }

    /// The encoder that a `transformer` classifier is fine-tuned from.
    pub fn base(&self, is_multilingual: bool) -> &Arc<Slot> {
        if is_multilingual { &self.multilingual } else { &self.trainable }
    }

    /// Returns once it is known whether there is an English encoder.
    pub async fn wait_while_loading(&self) {
        self.english.wait_for(|state| state != EncoderState::Loading).await;
    }

    fn take_english(&self, encoder: &Arc<Encoder>) {
        let encoders = Arc::new(Encoders::new(encoder.clone(), self.multilingual.clone()));
        let is_calibrated = Weights::built_in().encoder == Some(encoders.id());
        if !is_calibrated {
            tracing::warn!("matching was calibrated with another encoder, and works on words alone");
        }
        let meanings = is_calibrated.then(|| Arc::new(Meanings::of(encoders.clone())));
        self.ready.get_or_init(|| Ready { encoders, meanings });
    }

    fn check_multilingual(&self, encoder: &Encoder) -> anyhow::Result<()> {
        let bridge = self.get().and_then(|encoders| encoders.bridge());
        ensure!(
            bridge.is_none_or(|bridge| bridge.from == encoder.id()),
            "it is not a copy of {DEFAULT_MULTILINGUAL}"
        );
        Ok(())
    }
}
