//! A user's labels correct the weights: logistic regression, held near the calibrator's weights.

use std::collections::BTreeSet;

use crate::corpus::Doc;
use crate::learn;
use crate::matching::curve::Curve;
use crate::matching::model::{Model, Rule, sigmoid};
use crate::matching::network::softplus;
use crate::matching::profile::Profile;
use crate::matching::{Evidence, distinct};
use crate::text::Term;

/// Of each kind.
const MOST_LABELS: usize = 1000;

/// The standard deviations of the priors: how far labels can easily move a term's weight, and the bias.
const WEIGHT_LEEWAY: f32 = 2.0;
const BIAS_LEEWAY: f32 = 0.5;

/// Smaller corrections are not worth a new term.
const LEAST_WEIGHT: f32 = 0.1;

/// The corrected model, and the labelled tweets that it rests on.
pub fn correct<'a>(model: Model, evidence: &Evidence<'a>) -> (Model, Vec<Doc<'a>>) {
    let sample = |relevant| {
        distinct::sample(evidence.labelled(relevant).collect(), MOST_LABELS)
            .into_iter()
            .map(move |doc| (doc, relevant))
    };
    let labels: Vec<_> = sample(true).chain(sample(false)).collect();
    let (Rule::Calibrated(curve), false) = (&model.rule, labels.is_empty()) else {
        return (model, Vec::new());
    };

    let known = model.profile.entries().iter().map(|entry| entry.0);
    let terms = labels.iter().flat_map(|(doc, _)| doc.terms()).copied().chain(known);
    let terms: Vec<Term> = terms.collect::<BTreeSet<_>>().into_iter().collect();
    let columns = |doc: Doc| doc.terms().iter().filter_map(|term| terms.binary_search(term).ok()).collect();
    let examples: Vec<_> = labels
        .iter()
        .map(|&(doc, relevant)| Example {
            columns: columns(doc),
            sum: model.profile.sum(doc.terms()),
            relevant,
        })
        .collect();
    let moves = learn::minimize(terms.len() + 1, |moves| objective(moves, &examples, *curve));

    let weights =
        terms.iter().zip(&moves).map(|(&term, by)| (term, model.profile.weight(term) + WEIGHT_LEEWAY * by));
    let profile = Profile::new(weights.filter(|(_, weight)| weight.abs() >= LEAST_WEIGHT));
    let curve = Curve { bias: curve.bias + BIAS_LEEWAY * moves[terms.len()], ..*curve };
    (Model { profile, rule: Rule::Calibrated(curve) }, labels.into_iter().map(|(doc, _)| doc).collect())
}

struct Example {
    columns: Vec<usize>,
    /// Before any correction.
    sum: f32,
    relevant: bool,
}

/// The negative log-posterior and its gradient. `moves` are in leeways, that of the bias last.
fn objective(moves: &[f32], examples: &[Example], curve: Curve) -> (f64, Vec<f32>) {
    let bias = moves.len() - 1;
    let mut loss: f64 = moves.iter().map(|by| f64::from(by * by / 2.0)).sum();
    let mut gradient = moves.to_vec();
    for example in examples {
        let sum =
            example.sum + WEIGHT_LEEWAY * example.columns.iter().map(|&column| moves[column]).sum::<f32>();
        // The root is infinitely steep at zero, so below one its tangent stands in.
        let (rooted, slope) = (sum.max(1.0), Curve::slope(sum.max(1.0)));
        let log_odds = curve.log_odds(rooted, example.columns.len())
            + slope * (sum - rooted)
            + BIAS_LEEWAY * moves[bias];
        loss += f64::from(softplus(if example.relevant { -log_odds } else { log_odds }));
        let error = sigmoid(log_odds) - f32::from(example.relevant);
        example.columns.iter().for_each(|&column| gradient[column] += error * slope * WEIGHT_LEEWAY);
        gradient[bias] += error * BIAS_LEEWAY;
    }
    (loss, gradient)
}
