//! The English encoder and the multilingual one, as one space of meanings.

use std::sync::Arc;

use super::{Bridge, Embedding, Encoder, EncoderError, EncoderId};
use crate::text::Language;

/// Where fewer texts than one in so many are in other languages than English, those are strays, and worth no download.
const STRAYS: usize = 10;

/// Has the multilingual encoder, which is large and is fetched only when it is needed.
pub trait Supplier: Send + Sync {
    fn loaded(&self) -> Option<Arc<Encoder>>;

    /// Starts to get it. May wait for it to load, but never for a download.
    fn request(&self) -> Option<Arc<Encoder>>;
}

impl Supplier for Option<Arc<Encoder>> {
    fn loaded(&self) -> Self {
        self.clone()
    }

    fn request(&self) -> Self {
        self.clone()
    }
}

/// Whether one of the encoders was trained on it. To the multilingual one, all texts in another language are alike.
pub fn knows(language: Language) -> bool {
    use Language::{Bengali, Filipino, Icelandic, Other, Tamil};
    !matches!(language, Bengali | Filipino | Icelandic | Tamil | Other)
}

/// Whether texts need the multilingual encoder, given how many there are in each language.
pub fn is_multilingual(counts: impl IntoIterator<Item = (Language, usize)>) -> bool {
    let (mut foreign, mut all) = (0, 0);
    for (language, count) in counts {
        all += count;
        foreign += count * usize::from(is_bridged(language));
    }
    foreign > 0 && STRAYS * foreign >= all
}

fn is_bridged(language: Language) -> bool {
    language != Language::English && knows(language)
}

pub struct Encoders {
    english: Arc<Encoder>,
    multilingual: Arc<dyn Supplier>,
}

impl Encoders {
    pub fn new(english: Arc<Encoder>, multilingual: Arc<dyn Supplier>) -> Self {
        Self { english, multilingual }
    }

    /// That of the English encoder, in whose space all embeddings lie.
    pub fn id(&self) -> EncoderId {
        self.english.id()
    }

    /// Asks for the multilingual encoder, and says whether it is there.
    pub fn request_multilingual(&self) -> bool {
        self.bridged(|supplier| supplier.request()).is_some()
    }

    pub fn has_multilingual(&self) -> bool {
        self.bridged(|supplier| supplier.loaded()).is_some()
    }

    /// `None` unless the bridge leads to the English encoder at hand.
    pub fn bridge(&self) -> Option<&'static Bridge> {
        Bridge::built_in().filter(|bridge| bridge.to == self.id())
    }

    fn bridged(
        &self,
        get: fn(&dyn Supplier) -> Option<Arc<Encoder>>,
    ) -> Option<(&'static Bridge, Arc<Encoder>)> {
        let bridge = self.bridge()?;
        get(&*self.multilingual)
            .filter(|encoder| encoder.id() == bridge.from)
            .map(|encoder| (bridge, encoder))
    }

    /// An embedding for each text whose language has an encoder at hand.
    pub fn embed_if_any(
        encoders: Option<&Self>,
        texts: &[(&str, Language)],
    ) -> Result<Vec<Option<Embedding>>, EncoderError> {
        encoders.map_or_else(|| Ok(vec![None; texts.len()]), |encoders| encoders.embed(texts))
    }

    /// What `read` makes of each text, its language and its embedding.
    pub fn read_all<T>(
        encoders: Option<&Self>,
        texts: &[(&str, Language)],
        read: impl Fn(&str, Language, Option<Embedding>) -> T,
    ) -> Result<Vec<T>, EncoderError> {
        let embedded = texts.iter().zip(Self::embed_if_any(encoders, texts)?);
        Ok(embedded.map(|(&(text, language), embedding)| read(text, language, embedding)).collect())
    }

    fn embed(&self, texts: &[(&str, Language)]) -> Result<Vec<Option<Embedding>>, EncoderError> {
        let those = |is_wanted: fn(Language) -> bool| {
            Vec::from_iter(texts.iter().filter(|(_, language)| is_wanted(*language)).map(|&(text, _)| text))
        };
        if is_multilingual(texts.iter().map(|&(_, language)| (language, 1))) {
            self.request_multilingual();
        }
        let mut english = self.english.encode(&those(|language| language == Language::English))?.into_iter();
        let mut foreign = match self.bridged(|supplier| supplier.loaded()) {
            Some((bridge, encoder)) => {
                Vec::from_iter(encoder.encode(&those(is_bridged))?.iter().map(|vector| bridge.carry(vector)))
            }
            None => Vec::new(),
        }
        .into_iter();
        let embedding = |&(_, language): &(&str, Language)| {
            let vector = match language {
                Language::English => english.next(),
                _ => is_bridged(language).then(|| foreign.next()).flatten(),
            };
            vector.map(|vector| Embedding { encoder: self.id(), vector })
        };
        Ok(texts.iter().map(embedding).collect())
    }
}
