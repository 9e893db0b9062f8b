//! The articles' terms and embeddings, in memory, changed one article at a time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::statement::wording;
use super::weights::{self, TermVector};
use crate::learn::encoder::Embedding;
use crate::matching::second_stage::{lead, without_dateline};
use crate::text::{self, Language, Term};

/// BM25's usual constants: how soon repeats stop counting, and how much length is held against an article.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;
/// About half of running words are stop words.
const WORDS_PER_TERM: f32 = 2.0;
/// In bytes. It bounds the time to compare a claim with one.
const LONGEST_TITLE: usize = 400;

/// The text of an article whose embedding stands for it. The encoder reads its first hundred words or so.
pub fn embedded_text(title: &str, body: &str) -> String {
    format!("{title}\n{body}")
}

/// An article as the index keeps it.
#[derive(Debug, Clone)]
pub struct Document {
    /// The caller's number for the article.
    pub(super) key: i64,
    pub(super) language: Language,
    pub(super) title: String,
    pub(super) lead: String,
    /// Of the title.
    pub(super) wording: Term,
    pub(super) headline: Vec<Term>,
    /// Of the headline, if there is no body.
    pub(super) body: TermVector,
    pub(super) embedding: Option<Embedding>,
    /// The terms of headline and body with their counts, until they move into the postings.
    counts: Vec<(Term, f32)>,
    length: usize,
}

impl Document {
    pub fn new(key: i64, title: &str, body: &str, language: Language, embedding: Option<Embedding>) -> Self {
        let lead = lead(without_dateline(body)).to_owned();
        let (headline, body) = (text::terms(title, language), text::terms(body, language));
        Self {
            key,
            language,
            title: title[..title.floor_char_boundary(LONGEST_TITLE)].to_owned(),
            lead,
            wording: wording(title),
            counts: weights::counted([headline.as_slice(), &body].concat()),
            length: headline.len() + body.len(),
            body: TermVector::new(if body.is_empty() { headline.clone() } else { body }, language),
            headline,
            embedding,
        }
    }
}

#[derive(Debug, Default)]
pub struct Index {
    slots: Vec<Option<Document>>,
    free_slots: Vec<usize>,
    slot_of: FxHashMap<i64, usize>,
    /// For each term, the slots that have it and how often.
    postings: FxHashMap<Term, Vec<(u32, f32)>>,
    total_length: usize,
}

impl Index {
    /// Adds the article, or replaces the one with its key.
    pub fn insert(&mut self, mut document: Document) {
        // Most often only the embedding is new, and leaving the postings takes time by their length.
        if let Some(known) = self.slot_of.get(&document.key).and_then(|&slot| self.slots[slot].as_mut())
            && (known.length, &known.headline, &known.body)
                == (document.length, &document.headline, &document.body)
        {
            *known = Document { counts: Vec::new(), ..document };
            return;
        }
        self.remove(document.key);
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        for (term, count) in std::mem::take(&mut document.counts) {
            self.postings.entry(term).or_default().push((slot as u32, count));
        }
        self.total_length += document.length;
        self.slot_of.insert(document.key, slot);
        self.slots[slot] = Some(document);
    }

    pub fn remove(&mut self, key: i64) {
        let Some(slot) = self.slot_of.remove(&key) else { return };
        let Some(document) = self.slots[slot].take() else { return };
        for term in document.headline.iter().chain(document.body.terms()) {
            if let Some(holders) = self.postings.get_mut(term) {
                holders.retain(|&(holder, _)| holder as usize != slot);
            }
        }
        self.total_length -= document.length;
        self.free_slots.push(slot);
    }

    pub fn keep_only(&mut self, keys: &FxHashSet<i64>) {
        let gone: Vec<i64> = self.slot_of.keys().copied().filter(|key| !keys.contains(key)).collect();
        gone.into_iter().for_each(|key| self.remove(key));
    }

    /// How many articles there are.
    pub fn size(&self) -> usize {
        self.slot_of.len()
    }

    pub(super) fn document(&self, key: i64) -> Option<&Document> {
        self.slots[*self.slot_of.get(&key)?].as_ref()
    }

    pub(super) fn rarity(&self, term: Term, language: Language) -> f32 {
        let holders = self.postings.get(&term).map_or(0, Vec::len);
        weights::rarity(term, language, holders, self.slot_of.len(), WORDS_PER_TERM * self.mean_length())
    }

    fn mean_length(&self) -> f32 {
        self.total_length as f32 / self.slot_of.len().max(1) as f32
    }

    /// Every article with its BM25 score for these distinct terms.
    pub(super) fn bm25(&self, terms: &[Term], language: Language) -> impl Iterator<Item = (&Document, f32)> {
        let mean_length = self.mean_length();
        let mut scores = vec![0.0; self.slots.len()];
        for &term in terms {
            let rarity = self.rarity(term, language);
            for &(slot, count) in self.postings.get(&term).into_iter().flatten() {
                let length = self.slots[slot as usize].as_ref().map_or(0, |document| document.length) as f32;
                let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length / mean_length);
                scores[slot as usize] += rarity * count * (SATURATION + 1.0) / (count + damping);
            }
        }
        self.slots.iter().zip(scores).filter_map(|(document, score)| Some((document.as_ref()?, score)))
    }
}
