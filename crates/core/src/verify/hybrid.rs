//! BM25 and the cosine of the embeddings, fused by a logistic regression.
//!
//! Words find names and numbers, and the encoder finds paraphrases. Where a claim or an article has no
//! embedding, a second regression judges by words alone, on the same scale.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::agreement::AgreementInputs;
use super::query::Scored;
use super::statement::wording;
use super::{Claim, Index};
use crate::learn::vector::dot;
use crate::learn::{Dataset, Learner, Model, Odds, Row};

pub const THRESHOLD: f32 = 0.5;
/// The share of unrelated texts that calibration lets reach the threshold.
const FALSE_COVER_RATE: f32 = 0.01;
/// Calibration learns from this many of the closest articles for each text, by words and again by meaning.
const CLOSEST: usize = 20;
/// The biases are for this many articles. Among fewer, chance offers fewer matches and the same likeness says
/// more; but below a thousand, what errs is an article on the same subject, not chance.
const USUAL_ARTICLES: usize = 10_000;
const FEWEST_ARTICLES: usize = 1_000;

/// Fitted by `newsecho models verification`.
static FUSIONS: LazyLock<Fusions> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../assets/verify/fusion.json")).expect("the committed weights open")
});

#[derive(Serialize, Deserialize)]
pub struct Fusions {
    pub with_encoder: Fusion,
    pub words_alone: Fusion,
}

/// Log-odds from two measures: the logarithm of BM25, and either the cosine or the logarithm of the claim's weight.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fusion {
    weights: [f32; 2],
    bias: f32,
    /// That a close article reports the claim's own event.
    pub(super) agreement: Odds,
}

impl Fusion {
    /// The log-odds among the usual number of articles.
    pub(super) fn closeness(&self, pair: &Pair) -> f32 {
        dot(&self.weights, &pair.measures) + self.bias
    }

    /// Shared names make two texts close by their words, whatever is said of them.
    pub(super) fn likeness(&self, pair: &Pair) -> f32 {
        if pair.used_encoder { 10.0 * pair.measures[1] } else { self.closeness(pair) }
    }
}

impl Fusions {
    fn of(&self, used_encoder: bool) -> &Fusion {
        if used_encoder { &self.with_encoder } else { &self.words_alone }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub key: i64,
    measures: [f32; 2],
    used_encoder: bool,
    is_headline: bool,
}

/// Every article that shares a term with the claim, or can be compared with it by meaning.
pub(super) fn pairs<'a>(index: &'a Index, claim: &'a Claim) -> impl Iterator<Item = Pair> {
    let (terms, wording) =
        (claim.words.terms(), Some(wording(&claim.text)).filter(|&own| own != wording("")));
    // A longer claim shares more with any article by chance.
    let weight = terms.iter().map(|&term| index.rarity(term, claim.language)).sum::<f32>().ln_1p();
    index.bm25(terms, claim.language).filter_map(move |(document, bm25)| {
        let embeddings = claim.embedding.as_ref().zip(document.embedding.as_ref());
        let cosine =
            embeddings.filter(|(a, b)| a.encoder == b.encoder).map(|(a, b)| dot(&a.vector, &b.vector));
        let (measures, used_encoder) = ([bm25.ln_1p(), cosine.unwrap_or(weight)], cosine.is_some());
        let is_headline = wording == Some(document.wording);
        (used_encoder || bm25 > 0.0 || is_headline || claim.links.contains(&document.key)).then_some(Pair {
            key: document.key,
            measures,
            used_encoder,
            is_headline,
        })
    })
}

/// The log-odds that the size of the collection adds.
pub(super) fn prior(index: &Index) -> f32 {
    (USUAL_ARTICLES as f32 / index.size().max(FEWEST_ARTICLES) as f32).ln()
}

pub(super) fn score(index: &Index, claim: &Claim) -> Vec<Scored> {
    let prior = prior(index);
    let score = |pair: Pair| {
        let (Pair { key, used_encoder, .. }, fusion) = (pair, FUSIONS.of(pair.used_encoder));
        if pair.is_headline {
            return Scored::certain(key, used_encoder);
        }
        let (closeness, likeness) = (fusion.closeness(&pair) + prior, Some(fusion.likeness(&pair)));
        Scored { key, score: 1.0 / (1.0 + (-closeness).exp()), closeness, likeness, used_encoder }
    };
    pairs(index, claim).map(score).collect()
}

/// How likely a close article reports the claim's own event.
pub(super) fn agreement(inputs: AgreementInputs, used_encoder: bool) -> f32 {
    inputs.chance(&FUSIONS.of(used_encoder).agreement)
}

/// Fits the weights on claims with the keys of their articles, and the bias on the claims that have none.
/// If any text has an embedding, those without are left out. `None` without a claim of the second kind.
pub fn calibrate(index: &Index, claims: &[(Claim, Vec<i64>)]) -> Option<Fusion> {
    let embedded = claims.iter().any(|(claim, _)| claim.embedding.is_some());
    let claims = claims.iter().filter(|(claim, _)| claim.embedding.is_some() == embedded);
    let mut examples = Vec::new();
    for (claim, answers) in claims.clone() {
        let mut rest: Vec<_> = pairs(index, claim).collect();
        for measure in [0, usize::from(embedded)] {
            rest.sort_by(|a, b| b.measures[measure].total_cmp(&a.measures[measure]));
            let closest = rest.drain(..CLOSEST.min(rest.len()));
            examples
                .extend(closest.map(|pair| (Row::dense(pair.measures.into()), answers.contains(&pair.key))));
        }
    }
    let data = Dataset::new(examples.iter().map(|(row, covers)| (row, usize::from(*covers))), 2);
    let Model::Linear(model) = (Learner::LogisticRegression { cost: 100.0 }).fit(&data) else { return None };
    let weights = [0, 1].map(|measure| model.weights[1][measure] - model.weights[0][measure]);

    let best = |claim| pairs(index, claim).map(|pair| dot(&weights, &pair.measures)).fold(f32::MIN, f32::max);
    let unrelated = claims.filter(|(_, answers)| answers.is_empty());
    let mut chance: Vec<f32> = unrelated.map(|(claim, _)| best(claim)).collect();
    chance.sort_by(|a, b| b.total_cmp(a));
    let bar = chance.get((chance.len() as f32 * FALSE_COVER_RATE) as usize)?;
    Some(Fusion { weights, bias: -bar - prior(index), agreement: Odds::default() })
}
