//! The sentence encoder: a BERT model in ONNX form, whose mean output stands for a text's meaning.

mod prose;
mod word_pieces;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rten::{ModelOptions, NodeId};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::vector::{add_scaled, normalize};
use crate::text::Language;
use word_pieces::WordPieces;

pub const DEFAULT_ENCODER: &str = "Xenova/all-MiniLM-L6-v2";
pub const TOKENIZER_FILE: &str = "tokenizer.json";
/// Where a model's folder may keep the network, the fastest first.
pub const NETWORK_FILES: [&str; 3] = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

/// Texts handed to the threads at once. Another caller waits for no more than these.
const BATCH: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum EncoderError {
    #[error("cannot read {}: {cause}", path.display())]
    File { path: PathBuf, cause: std::io::Error },
    #[error("{} has none of {}", .0.display(), NETWORK_FILES.join(", "))]
    NoNetwork(PathBuf),
    #[error("{TOKENIZER_FILE} is not a BERT WordPiece tokenizer: {0}")]
    Tokenizer(String),
    #[error("the network does not run as a BERT sentence encoder: {0}")]
    Network(String),
}

/// A hash of an encoder's files. Vectors of different encoders cannot be compared, whatever their names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct EncoderId(pub i64);

/// A text's meaning, as a vector of length one.
#[derive(Debug, Clone, PartialEq)]
pub struct Embedding {
    pub encoder: EncoderId,
    pub vector: Vec<f32>,
}

pub struct Encoder {
    id: EncoderId,
    pieces: WordPieces,
    network: rten::Model,
}

impl Encoder {
    /// Loads a folder laid out as on the model hub, and proves that it runs.
    pub fn open(folder: &Path) -> Result<Self, EncoderError> {
        let read = |path: PathBuf| std::fs::read(&path).map_err(|cause| EncoderError::File { path, cause });
        let tokenizer = read(folder.join(TOKENIZER_FILE))?;
        let network = NETWORK_FILES.iter().map(|file| folder.join(file)).find(|path| path.exists());
        let network = read(network.ok_or_else(|| EncoderError::NoNetwork(folder.to_owned()))?)?;
        let encoder = Self {
            id: EncoderId(xxh3_64_with_seed(&network, xxh3_64(&tokenizer)).cast_signed()),
            pieces: WordPieces::from_json(&tokenizer)?,
            network: ModelOptions::with_all_ops().prepack_weights(true).load(network).map_err(failure)?,
        };
        encoder.encode("A first sentence.")?;
        Ok(encoder)
    }

    pub fn id(&self) -> EncoderId {
        self.id
    }

    /// If there is an encoder, an embedding for each text in English, the only language that it knows.
    pub fn embed_if_any(
        encoder: Option<&Self>,
        texts: &[(&str, Language)],
    ) -> Result<Vec<Option<Embedding>>, EncoderError> {
        encoder.map_or_else(|| Ok(vec![None; texts.len()]), |encoder| encoder.embed(texts))
    }

    /// What `read` makes of each text, its language and its embedding.
    pub fn read_all<T>(
        encoder: Option<&Self>,
        texts: &[(&str, Language)],
        read: impl Fn(&str, Language, Option<Embedding>) -> T,
    ) -> Result<Vec<T>, EncoderError> {
        let embedded = texts.iter().zip(Self::embed_if_any(encoder, texts)?);
        Ok(embedded.map(|(&(text, language), embedding)| read(text, language, embedding)).collect())
    }

    fn embed(&self, texts: &[(&str, Language)]) -> Result<Vec<Option<Embedding>>, EncoderError> {
        let embed = |&(text, language): &(&str, Language)| {
            let vector =
                (language == Language::English).then(|| self.encode(&prose::of(text))).transpose()?;
            Ok(vector.map(|vector| Embedding { encoder: self.id, vector }))
        };
        let batches = texts
            .chunks(BATCH)
            .map(|batch| rten::thread_pool().run(|| batch.par_iter().map(embed).collect::<Vec<_>>()));
        batches.flatten().collect()
    }

    /// The model's own vector for exactly this text.
    ///
    /// Each text runs alone: a quantised network scales its numbers by the whole batch, so in company a text
    /// would get a vector that depends on its neighbours.
    pub fn encode(&self, text: &str) -> Result<Vec<f32>, EncoderError> {
        let ids = self.pieces.ids(text)?;
        let input = |&node: &NodeId| {
            let values = match self.network.node_info(node).and_then(|info| info.name()) {
                Some("attention_mask") => vec![1; ids.len()],
                Some("token_type_ids") => vec![0; ids.len()],
                _ => ids.clone(),
            };
            (node, NdTensor::from_data([1, ids.len()], values).into())
        };
        let inputs = self.network.input_ids().iter().map(input).collect();
        let output = self.network.output_ids().first().ok_or_else(|| failure("it has no output"))?;
        let [states] = self.network.run_n(inputs, [*output], None).map_err(failure)?;
        let states: NdTensor<f32, 3> = states.try_into().map_err(failure)?;
        let mut mean = vec![0.0; states.size(2)];
        states.into_data().chunks(mean.len().max(1)).for_each(|state| add_scaled(&mut mean, 1.0, state));
        normalize(&mut mean);
        Ok(mean)
    }
}

fn failure(cause: impl ToString) -> EncoderError {
    EncoderError::Network(cause.to_string())
}
