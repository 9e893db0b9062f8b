//! The options that name the sentence encoders.

use std::sync::Arc;

use anyhow::{Context, Result};
use newsecho_core::learn::encoder::{Encoder, Encoders};

use crate::encoder::form::Form;
use crate::encoder::hub::{DEFAULT_ENCODER, DEFAULT_MULTILINGUAL, DEFAULT_TRAINABLE};
use crate::encoder::source::{EncoderSource, EncoderSources};

#[derive(clap::Args)]
pub struct EncoderOptions {
    /// The sentence encoder for English: none, a model's name on the hub, or a folder. `none` turns off the next two too
    #[arg(long, env = "NEWSECHO_ENCODER", value_name = "none|HUB_ID|DIR", default_value = DEFAULT_ENCODER)]
    encoder: EncoderSource,
    /// The one for other languages, fetched when they are first needed: none, or a folder with a copy of the default
    #[arg(long, env = "NEWSECHO_MULTILINGUAL_ENCODER", value_name = "none|DIR", default_value = DEFAULT_MULTILINGUAL)]
    multilingual_encoder: EncoderSource,
    /// The BERT model that `transformer` classifiers fine-tune on English, fetched for the first of them
    #[arg(long, env = "NEWSECHO_TRAINABLE_ENCODER", value_name = "none|HUB_ID|DIR", default_value = DEFAULT_TRAINABLE)]
    trainable_encoder: EncoderSource,
}

impl Default for EncoderOptions {
    fn default() -> Self {
        let [encoder, multilingual_encoder, trainable_encoder] =
            [DEFAULT_ENCODER, DEFAULT_MULTILINGUAL, DEFAULT_TRAINABLE]
                .map(|name| EncoderSource::Hub(name.into()));
        Self { encoder, multilingual_encoder, trainable_encoder }
    }
}

impl EncoderOptions {
    pub fn sources(&self) -> EncoderSources {
        let unless_off =
            |source| if self.encoder == EncoderSource::None { &self.encoder } else { source }.clone();
        EncoderSources {
            english: self.encoder.clone(),
            multilingual: unless_off(&self.multilingual_encoder),
            trainable: unless_off(&self.trainable_encoder),
        }
    }

    /// For a command that has nothing else to do meanwhile.
    pub fn open(&self) -> Result<Option<Encoders>> {
        let [english, multilingual] = self.open_each()?;
        Ok(english.map(|english| Encoders::new(english, Arc::new(multilingual))))
    }

    /// The English encoder and the multilingual one.
    pub fn open_each(&self) -> Result<[Option<Arc<Encoder>>; 2]> {
        let sources = self.sources();
        Ok([open(&sources.english, Form::Onnx)?, open(&sources.multilingual, Form::Checkpoint)?])
    }
}

pub fn open(source: &EncoderSource, form: Form) -> Result<Option<Arc<Encoder>>> {
    let opened = tokio::runtime::Runtime::new()?.block_on(source.open(form));
    Ok(opened.context("cannot load an encoder (`--encoder none` works on words alone)")?.map(Arc::new))
}
