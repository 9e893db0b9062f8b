//! A user's marks correct the weights: logistic regression, held near the calibrator's weights.

use std::collections::BTreeSet;

use super::Curve;
use super::network::softplus;
use crate::corpus::Doc;
use crate::learn;
use crate::matching::model::{Model, Rule, sigmoid};
use crate::matching::profile::Profile;
use crate::matching::{Evidence, voices};
use crate::text::Term;

/// Of each kind.
const MOST_MARKS: usize = 1000;

/// The standard deviations of the priors: how far marks can easily move a term's weight, and the bias.
const WEIGHT_LEEWAY: f32 = 2.0;
const BIAS_LEEWAY: f32 = 0.5;

/// Smaller corrections are not worth a new term.
const LEAST_WEIGHT: f32 = 0.1;

/// The corrected model, and the tweets that taught it.
pub fn teach<'a>(model: Model, evidence: &Evidence<'a>) -> (Model, Vec<Doc<'a>>) {
    let heard = |relevant| {
        voices::sample(evidence.marked(relevant).collect(), MOST_MARKS)
            .into_iter()
            .map(move |doc| (doc, relevant))
    };
    let marks: Vec<_> = heard(true).chain(heard(false)).collect();
    let (Rule::Calibrated(curve), false) = (&model.rule, marks.is_empty()) else {
        return (model, Vec::new());
    };

    let known = model.profile.entries().iter().map(|entry| entry.0);
    let terms = marks.iter().flat_map(|(doc, _)| doc.terms()).copied().chain(known);
    let terms: Vec<Term> = terms.collect::<BTreeSet<_>>().into_iter().collect();
    let columns = |doc: Doc| doc.terms().iter().filter_map(|term| terms.binary_search(term).ok()).collect();
    let lessons: Vec<_> = marks
        .iter()
        .map(|&(doc, relevant)| Lesson {
            columns: columns(doc),
            sum: model.profile.sum(doc.terms()),
            relevant,
        })
        .collect();
    let moves = learn::minimize(terms.len() + 1, |moves| objective(moves, &lessons, *curve));

    let weights =
        terms.iter().zip(&moves).map(|(&term, by)| (term, model.profile.weight(term) + WEIGHT_LEEWAY * by));
    let profile = Profile::new(weights.filter(|(_, weight)| weight.abs() >= LEAST_WEIGHT));
    let curve = Curve { bias: curve.bias + BIAS_LEEWAY * moves[terms.len()], ..*curve };
    (Model { profile, rule: Rule::Calibrated(curve) }, marks.into_iter().map(|(doc, _)| doc).collect())
}

struct Lesson {
    columns: Vec<usize>,
    /// Before any correction.
    sum: f32,
    relevant: bool,
}

/// The negative log-posterior and its gradient. `moves` are in leeways, that of the bias last.
fn objective(moves: &[f32], lessons: &[Lesson], curve: Curve) -> (f64, Vec<f32>) {
    let bias = moves.len() - 1;
    let mut loss: f64 = moves.iter().map(|by| f64::from(by * by / 2.0)).sum();
    let mut gradient = moves.to_vec();
    for lesson in lessons {
        let sum =
            lesson.sum + WEIGHT_LEEWAY * lesson.columns.iter().map(|&column| moves[column]).sum::<f32>();
        // The root is infinitely steep at zero, so below one its tangent stands in.
        let (rooted, slope) = (sum.max(1.0), Curve::slope(sum.max(1.0)));
        let log_odds =
            curve.log_odds(rooted, lesson.columns.len()) + slope * (sum - rooted) + BIAS_LEEWAY * moves[bias];
        loss += f64::from(softplus(if lesson.relevant { -log_odds } else { log_odds }));
        let error = sigmoid(log_odds) - f32::from(lesson.relevant);
        lesson.columns.iter().for_each(|&column| gradient[column] += error * slope * WEIGHT_LEEWAY);
        gradient[bias] += error * BIAS_LEEWAY;
    }
    (loss, gradient)
}
