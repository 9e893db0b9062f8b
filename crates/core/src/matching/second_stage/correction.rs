//! A user's labels correct the chance that a post is on an article's own news: a logistic regression, held near no change.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::description::Post;
use super::neighbours::Judged;
use super::{Chances, log_odds};
use crate::learn;
use crate::matching::model::sigmoid;
use crate::matching::network::softplus;
use crate::matching::profile::Profile;
use crate::text::Term;

/// The standard deviations of the priors. They are narrow, so that one label moves the posts like it and few others.
const WEIGHT_LEEWAY: f32 = 0.5;
const BIAS_LEEWAY: f32 = 0.3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    profile: Profile,
    bias: f32,
}

impl Correction {
    /// From labelled posts with the chances that they had. `None` without any.
    pub fn of(labels: &[(Judged, bool)]) -> Option<Self> {
        labels.first()?;
        let terms = BTreeSet::from_iter(labels.iter().flat_map(|(judged, _)| &judged.post.terms).copied());
        let terms: Vec<Term> = terms.into_iter().collect();
        let columns =
            |post: &Post| Vec::from_iter(post.terms.iter().filter_map(|term| terms.binary_search(term).ok()));
        let examples = labels
            .iter()
            .map(|(judged, is_own)| (columns(judged.post), log_odds(judged.chances.own), *is_own));
        let (examples, bias) = (Vec::from_iter(examples), terms.len());
        let moves = learn::minimize(bias + 1, |moves| {
            let (mut loss, mut gradient) =
                (moves.iter().map(|by| f64::from(by * by / 2.0)).sum(), moves.to_vec());
            for (columns, before, is_own) in &examples {
                let odds = before
                    + WEIGHT_LEEWAY * columns.iter().map(|&at| moves[at]).sum::<f32>()
                    + BIAS_LEEWAY * moves[bias];
                loss += f64::from(softplus(if *is_own { -odds } else { odds }));
                let error = sigmoid(odds) - f32::from(*is_own);
                columns.iter().for_each(|&at| gradient[at] += error * WEIGHT_LEEWAY);
                gradient[bias] += error * BIAS_LEEWAY;
            }
            (loss, gradient)
        });
        let profile = Profile::new(terms.iter().zip(&moves).map(|(&term, by)| (term, WEIGHT_LEEWAY * by)));
        Some(Self { profile, bias: BIAS_LEEWAY * moves[bias] })
    }

    pub fn apply(&self, post: &Post, chances: Chances) -> Chances {
        let own = sigmoid(log_odds(chances.own) + self.profile.sum(&post.terms) + self.bias);
        Chances { story: chances.story.max(own), own }
    }
}
