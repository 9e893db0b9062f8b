//! The option that names the sentence encoder.

use anyhow::{Context, Result};
use newsecho_core::learn::encoder::Encoder;

use crate::encoder::hub::DEFAULT_ENCODER;
use crate::encoder::source::EncoderSource;

#[derive(clap::Args)]
pub struct EncoderOption {
    /// The sentence encoder: none, a model's name on the hub, or a folder
    #[arg(long = "encoder", env = "NEWSECHO_ENCODER", value_name = "none|HUB_ID|DIR", default_value = DEFAULT_ENCODER)]
    pub source: EncoderSource,
}

impl EncoderOption {
    /// For a command that has nothing else to do meanwhile.
    pub fn open(&self) -> Result<Option<Encoder>> {
        let opened = tokio::runtime::Runtime::new()?.block_on(self.source.open());
        opened.context("cannot load the encoder (`--encoder none` works on words alone)")
    }
}
