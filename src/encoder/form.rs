//! The files of an encoder, laid out as on the hub.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use newsecho_core::learn::encoder::Encoder;

const TOKENIZER: &str = "tokenizer.json";
/// The fastest first.
const ONNX_NETWORKS: [&str; 3] = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"];
const CHECKPOINT: [&str; 3] = [TOKENIZER, "config.json", "model.safetensors"];

#[derive(Debug, Clone, Copy)]
pub enum Form {
    Onnx,
    /// The weights as they were trained, which can be trained further.
    Checkpoint,
}

impl Form {
    /// Those to use, if a model has them all.
    pub fn files(self, has: impl Fn(&str) -> bool) -> Option<Vec<&'static str>> {
        let files = match self {
            Self::Onnx => vec![TOKENIZER, ONNX_NETWORKS.into_iter().find(|file| has(file))?],
            Self::Checkpoint => CHECKPOINT.into(),
        };
        files.iter().all(|file| has(file)).then_some(files)
    }

    pub fn needs(self) -> String {
        match self {
            Self::Onnx => format!("{TOKENIZER} with one of {}", ONNX_NETWORKS.join(", ")),
            Self::Checkpoint => format!("one of {}", CHECKPOINT.join(", ")),
        }
    }

    pub fn load(self, folder: &Path) -> Result<Encoder> {
        let cannot_read = |file: &str| format!("cannot read {}", folder.join(file).display());
        let read = |file| std::fs::read(folder.join(file)).with_context(|| cannot_read(file));
        Ok(match self.files(|file| folder.join(file).exists()).as_deref() {
            Some(&[tokenizer, network]) => Encoder::of_onnx(&read(tokenizer)?, read(network)?)?,
            Some(&[tokenizer, config, weights]) => {
                let weights = map(&folder.join(weights)).with_context(|| cannot_read(weights))?;
                Encoder::of_checkpoint(&read(tokenizer)?, &read(config)?, &weights)?
            }
            _ => bail!("{} lacks {}", folder.display(), self.needs()),
        })
    }
}

/// Most of a checkpoint is the vectors of words that never come, and those stay on disk.
fn map(path: &Path) -> std::io::Result<Bytes> {
    // SAFETY: the hub's cache replaces a file by renaming, and never writes into one. The manual asks the same of a folder.
    #[allow(unsafe_code)]
    let map = unsafe { memmap2::Mmap::map(&File::open(path)?)? };
    Ok(Bytes::from_owner(map))
}
