//! The calibrator's inputs that come from the feedback set. Every feature is scaled to lie near -2..2.

use super::article_features::ArticleTerms;
use super::feedback::FeedbackSet;
use super::prominence::unit;
use super::term_feedback::TermFeedback;
use crate::matching::features::features;

/// The calibrator has seen no feedback set that is a smaller share of its pool, and must not guess beyond it.
const LEAST_SHARE: f32 = 2e-5;

features! {
    pub struct FeedbackFeatures {
        /// Salience after query expansion. It comes first.
        expanded_salience: f32,
        expanded_prominence: f32,
        /// High only for the most prominent term after expansion.
        expanded_lead: f32,
        /// From the first pass.
        first_weight: f32,
        root_of_first_weight: f32,
        relative_first_weight: f32,
        /// Its recall of the top tweets, times its precision.
        finds_top: f32,
        /// These three are high only for the term that is best by that measure, which is often the story's keyword.
        best_f1: f32,
        best_at_finding_top: f32,
        best_precise_prominence: f32,
        /// The share of the feedback set that has it.
        recall: f32,
        top_recall: f32,
        log_relevance: f32,
        saturated_relevance: f32,
        /// How much commoner it is in the feedback set than in the language.
        lift_in_feedback: f32,
        /// The share of the tweets with it that are in the feedback set.
        precision: f32,
        root_of_precision: f32,
        top_precision: f32,
        /// Against the size of the feedback set.
        uses_elsewhere: f32,
        frequency_elsewhere: f32,
        share_of_near_misses: f32,
        lift_in_near_misses: f32,
        is_rival: f32,
        /// These four tell whether its tweets would still match without it.
        support_among_uses: f32,
        far_support_among_uses: f32,
        support: f32,
        far_support: f32,
        /// From here on they describe the whole feedback set, and are the same for each term.
        set_size: f32,
        set_share_of_pool: f32,
        set_coverage: f32,
        set_likeness: f32,
        set_support: f32,
        set_far_support: f32,
        set_typical_sum: f32,
    }
}

/// The terms, each measured against the others.
pub struct FeedbackTerms<'a> {
    feedback: &'a FeedbackSet<'a>,
    article: &'a ArticleTerms<'a>,
    pool_size: f32,
    /// Rocchio's method: the seed as a unit vector, moved towards the surest tweets.
    expanded: Vec<f32>,
    most_expanded: f32,
    /// Three ways in which a term can be the story's keyword, such as the name of a company that is bought.
    leads: [Vec<f32>; 3],
    /// Of the first pass: the weight of its heaviest term, and what a typical tweet of the feedback set collects.
    heaviest: f32,
    typical_sum: f32,
}

impl<'a> FeedbackTerms<'a> {
    /// `article` describes the same terms as `feedback`, in the same order.
    pub fn new(feedback: &'a FeedbackSet<'a>, article: &'a ArticleTerms<'a>, pool_size: f32) -> Self {
        let (terms, relevance) = (&feedback.terms, feedback.total.relevance.total);
        let expanded = expanded(article, feedback);
        let leads = [
            terms.iter().map(|term| 2.0 * term.relevance / (term.uses + relevance)).collect(),
            terms.iter().map(|term| finds_top(term, feedback)).collect(),
            terms.iter().zip(&expanded).map(|(term, expanded)| expanded * term.precision()).collect(),
        ];
        let collected: f32 = terms.iter().map(|term| term.first_weight * term.counts.relevance.total).sum();
        Self {
            feedback,
            article,
            pool_size,
            most_expanded: expanded.iter().copied().fold(f32::EPSILON, f32::max),
            expanded,
            leads: leads.map(against_best),
            heaviest: terms.iter().map(|term| term.first_weight).fold(f32::EPSILON, f32::max),
            typical_sum: collected / (relevance + 0.01) + 0.1,
        }
    }

    pub fn features(&self, at: usize) -> FeedbackFeatures {
        let (feedback, total, term) = (self.feedback, &self.feedback.total, &self.feedback.terms[at]);
        let (relevance, counts, expected) = (total.relevance.total, &term.counts, term.candidate.expected);
        let elsewhere = term.elsewhere / feedback.sampled_share / (self.pool_size + 300.0) + expected / 4.0;
        FeedbackFeatures {
            expanded_salience: self.expanded[at] * self.article.local_rarity[at] / 2.0,
            expanded_prominence: 2.0 * self.expanded[at].sqrt(),
            expanded_lead: 2.0 * (self.expanded[at] / self.most_expanded).powi(4),
            first_weight: term.first_weight / 3.0,
            root_of_first_weight: term.first_weight.sqrt(),
            relative_first_weight: 2.0 * term.first_weight / self.heaviest,
            finds_top: 4.0 * finds_top(term, feedback),
            best_f1: self.leads[0][at],
            best_at_finding_top: self.leads[1][at],
            best_precise_prominence: self.leads[2][at],
            recall: 2.0 * (term.relevance / (relevance + 3.0)).sqrt(),
            top_recall: 2.0 * (term.top_relevance / (total.top_relevance.total + 3.0)).sqrt(),
            log_relevance: term.relevance.ln_1p() / 2.0,
            saturated_relevance: 2.0 * term.relevance / (term.relevance + 3.0),
            lift_in_feedback: (term.relevance / (relevance + 3.0) / expected).ln_1p() / 3.0,
            precision: 3.0 * term.precision(),
            root_of_precision: 2.0 * term.precision().sqrt(),
            top_precision: 2.0 * (term.top_relevance / term.uses).sqrt(),
            uses_elsewhere: (1.0 + term.elsewhere / (relevance + 3.0)).ln() / 2.0,
            frequency_elsewhere: (1e4 * elsewhere).ln_1p() / 2.0 - 1.0,
            share_of_near_misses: 3.0 * term.in_near_misses.sqrt(),
            lift_in_near_misses: term.near_miss_lift / 2.0,
            is_rival: f32::from(term.is_rival),
            support_among_uses: 2.0 * (counts.support / term.uses).sqrt(),
            far_support_among_uses: 2.0 * (counts.far_support / term.uses).sqrt(),
            support: 2.0 * counts.support / (counts.tweets as f32 + 1.0),
            far_support: 2.0 * counts.far_support / (counts.tweets as f32 + 1.0),
            set_size: relevance / (relevance + 5.0),
            set_share_of_pool: (feedback.size() / (self.pool_size + 1000.0)).max(LEAST_SHARE).ln() / 2.0
                + 3.0,
            set_coverage: 4.0 * feedback.coverage - 2.0,
            set_likeness: 4.0 * feedback.likeness - 2.0,
            set_support: 3.0 * total.support / (total.tweets as f32 + 2.0) - 1.0,
            set_far_support: 3.0 * total.far_support / (total.tweets as f32 + 2.0) - 0.5,
            set_typical_sum: (self.typical_sum / 6.0).ln(),
        }
    }
}

fn finds_top(term: &TermFeedback, feedback: &FeedbackSet) -> f32 {
    term.top_relevance / (feedback.total.top_relevance.total + 2.0) * term.precision()
}

fn expanded(article: &ArticleTerms, feedback: &FeedbackSet) -> Vec<f32> {
    let top =
        feedback.terms.iter().zip(&article.local_rarity).map(|(term, rarity)| term.top_relevance * rarity);
    let trust = feedback.total.top_relevance.total / (feedback.total.top_relevance.total + 4.0);
    let parts = article.local_prominence.iter().zip(unit(top.collect()));
    unit(parts.map(|(seed, top)| seed + trust * top).collect())
}

/// Near 2 for the best of these shares unless it is tiny, and falling quickly for the others.
fn against_best(shares: Vec<f32>) -> Vec<f32> {
    let best = shares.iter().copied().fold(0.0, f32::max) + 0.03;
    shares.into_iter().map(|share| 2.0 * (share / best).powi(2)).collect()
}
