//! The terms of the article and of the tweets that link it.

use super::candidate::Candidate;
use super::prominence::prominence;
use crate::corpus::Doc;

use crate::matching::{Evidence, TooLittle, Training, distinct};

const MOST_TERMS: usize = 120;
const MOST_LINKING: usize = 100;

pub struct Seed<'a> {
    pub candidates: Vec<Candidate>,
    /// The tweets that link the article or are labelled relevant, without copies and with one for each author.
    pub linking: Vec<Doc<'a>>,
    pub has_text: bool,
    pub pool_size: f32,
}

impl<'a> Seed<'a> {
    pub fn gather(evidence: &Evidence<'a>, training: Training) -> Result<Self, TooLittle> {
        let (title, body) = evidence.text_for(training);
        let mut uses = evidence.uses(title, body);
        let has_text = !uses.is_empty();
        let mut linking = evidence.linking_for(training);
        linking.extend(evidence.labelled(true));
        linking.retain(|&doc| evidence.teaches(doc));
        let linking = distinct::sample(linking, MOST_LINKING);
        for &term in linking.iter().flat_map(|doc| doc.terms()) {
            uses.entry(term).or_default().in_linking += 1;
        }
        if uses.is_empty() {
            return Err(TooLittle::NoWords(training));
        }

        let mut all: Vec<_> =
            uses.into_iter().map(|(term, uses)| Candidate::new(term, uses, evidence.language)).collect();
        all.sort_unstable_by_key(|candidate| candidate.term);
        if all.len() > MOST_TERMS {
            let rarities: Vec<f32> = all.iter().map(Candidate::rarity).collect();
            let mut ranked: Vec<_> =
                prominence(&all, &rarities, linking.len()).into_iter().zip(all).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            all = ranked.into_iter().take(MOST_TERMS).map(|(_, candidate)| candidate).collect();
        }
        let usage = evidence.pool.usage(evidence.language);
        let candidates = all.into_iter().map(|candidate| candidate.counted_in(usage)).collect();
        Ok(Self { candidates, linking, has_text, pool_size: usage.posts as f32 })
    }
}
