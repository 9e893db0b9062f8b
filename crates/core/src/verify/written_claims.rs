//! Fitting the agreement of a claim with an article, on model-labelled claims about articles that were written for it.
//!
//! In their file a line with `#` is a title, and the next its body. A claim with `+` is reported there, and one with `-` is not.

use super::agreement::{AgreementInputs, Comparison};
use super::hybrid::{Fusion, pairs, prior};
use super::{Claim, Document, Index, embedded_text};
use crate::learn::Odds;
use crate::learn::encoder::{EncoderError, Encoders};
use crate::text::Language::English;

const WRITTEN: &str = include_str!("../../assets/verify/claims.txt");

/// To deny that an article reports its own event is the worse mistake, by these log-odds.
const BENEFIT_OF_THE_DOUBT: f32 = 0.3;

const PARTS: usize = 5;

struct Example {
    article: usize,
    inputs: AgreementInputs,
    /// The first stage would say that it is covered.
    is_close: bool,
    is_reported: bool,
}

/// Also returns how many of the reported claims, and of the others, are covered when their articles are left out of the fit.
pub fn calibrate_agreement(
    mut fusion: Fusion,
    encoders: Option<&Encoders>,
) -> Result<(Fusion, [f32; 2]), EncoderError> {
    let examples = examples(&fusion, encoders)?;
    let fit = |without: Option<usize>| {
        let kept =
            examples.iter().filter(|example| example.is_close && Some(example.article % PARTS) != without);
        let mut odds = Odds::fit(
            AgreementInputs::NAMES,
            kept.map(|example| (example.inputs.values().into(), example.is_reported, 1.0)),
        );
        odds.bias += BENEFIT_OF_THE_DOUBT;
        odds
    };
    let left_out = Vec::from_iter((0..PARTS).map(|part| fit(Some(part))));
    let is_covered = |example: &&Example| {
        example.is_close && example.inputs.chance(&left_out[example.article % PARTS]) >= 0.5
    };
    let covered = [true, false].map(|is_reported| {
        let claims = examples.iter().filter(|example| example.is_reported == is_reported);
        claims.clone().filter(is_covered).count() as f32 / claims.count() as f32
    });
    fusion.agreement = fit(None);
    Ok((fusion, covered))
}

fn examples(fusion: &Fusion, encoders: Option<&Encoders>) -> Result<Vec<Example>, EncoderError> {
    let articles =
        Vec::from_iter(WRITTEN.split("# ").skip(1).map(|article| Vec::from_iter(article.trim().lines())));
    let (mut index, mut examples) = (Index::default(), Vec::new());
    for (lines, key) in articles.iter().zip(0..) {
        let embedding =
            Encoders::embed_if_any(encoders, &[(&embedded_text(lines[0], lines[1]), English)])?.pop();
        index.insert(Document::new(key, lines[0], lines[1], English, embedding.flatten()));
    }
    for (article, lines) in articles.iter().enumerate() {
        let claims =
            Claim::all(&Vec::from_iter(lines[2..].iter().map(|line| (&line[2..], English))), encoders)?;
        for (claim, line) in claims.iter().zip(&lines[2..]) {
            let pair = pairs(&index, claim).find(|pair| pair.key == article as i64);
            examples.extend(index.document(article as i64).map(|document| Example {
                article,
                inputs:
                    Comparison::of(claim, document).inputs(pair.map_or(0.0, |pair| fusion.likeness(&pair))),
                is_close: pair.is_some_and(|pair| fusion.closeness(&pair) + prior(&index) >= 0.0),
                is_reported: line.starts_with('+'),
            }));
        }
    }
    Ok(examples)
}
