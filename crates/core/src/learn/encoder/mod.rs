//! The sentence encoder: a BERT model in ONNX form, whose mean output stands for a text's meaning.

mod prose;

use rayon::prelude::*;
use rten::{ModelOptions, NodeId};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use serde::{Deserialize, Serialize};
use tokenizers::{EncodeOptions, Override, Tokenizer, TruncationParams};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::vector::{add_scaled, normalize};
use crate::text::Language;

/// The length at which MiniLM was trained: about a hundred words.
const MAX_TOKENS: usize = 128;

/// Texts handed to the threads at once. Another caller waits for no more than these.
const BATCH: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum EncoderError {
    #[error("tokenizer.json is not a BERT WordPiece tokenizer: {0}")]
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
    tokenizer: Tokenizer,
    network: rten::Model,
}

impl Encoder {
    /// Takes the bytes of a `tokenizer.json` and of an ONNX file, and proves that they run.
    pub fn new(tokenizer: &[u8], network: Vec<u8>) -> Result<Self, EncoderError> {
        let encoder = Self {
            id: EncoderId(xxh3_64_with_seed(&network, xxh3_64(tokenizer)).cast_signed()),
            tokenizer: tokenizers::from_bytes(tokenizer).map_err(untokenizable)?,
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
        let ids = self.token_ids(text)?;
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

    fn token_ids(&self, text: &str) -> Result<Vec<i32>, EncoderError> {
        let (mut options, mut truncation) = (EncodeOptions::default(), TruncationParams::default());
        truncation.max_length = MAX_TOKENS;
        (options.truncation, options.padding) = (truncation.into(), Override::Off);
        // A post that holds "[SEP]" means those five characters.
        options.encode_special_tokens = true;
        let encodings = self.tokenizer.encode(text, &options).wait().map_err(untokenizable)?;
        Ok(encodings.iter().flat_map(|encoding| encoding.ids()).map(|id| id.cast_signed()).collect())
    }
}

fn untokenizable(cause: impl ToString) -> EncoderError {
    EncoderError::Tokenizer(cause.to_string())
}

fn failure(cause: impl ToString) -> EncoderError {
    EncoderError::Network(cause.to_string())
}
