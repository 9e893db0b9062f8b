//! Scores worked out by hand, on four examples in which `ferry` occurs three times and `fog` twice.

use super::*;

const SENTENCES: &str = "Ferry fog. Ferry rocks. Ferry crew. Fog horn. Ferry rocks!";

fn matcher(method: Method) -> Matcher {
    let corpus = Corpus::default();
    fit(&by(method), &Evidence { title: "", body: SENTENCES, ..evidence(&corpus) }).unwrap()
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}

#[test]
fn duplicates_are_dropped_and_a_word_found_once_is_no_feature() {
    let matcher = matcher(Method::Similarity);
    assert_eq!(matcher.training_size(), 4);
    assert_eq!(score(&matcher, "rocks"), 0.0);
}

#[test]
fn similarity_is_the_cosine_with_damped_frequencies() {
    let (ferry, fog) = (1.0 + 3_f32.ln(), 1.0 + 2_f32.ln());
    assert_near(score(&matcher(Method::Similarity), "ferry soup"), ferry / ferry.hypot(fog) / 2_f32.sqrt());
}

#[test]
fn naive_bayes_gives_the_posterior_against_two_empty_negatives() {
    let relevant = 4.0 * (4.0 / 6.0) * (1.0 - 3.0 / 6.0);
    let irrelevant = 2.0 * (1.0 / 4.0) * (1.0 - 1.0 / 4.0);
    assert_near(score(&matcher(Method::NaiveBayes), "ferry soup"), relevant / (relevant + irrelevant));
}

#[test]
fn the_svm_has_the_margins_of_liblinear() {
    // As scikit-learn's LinearSVC(C=1) gives.
    let margin = |text| model::logit(score(&matcher(Method::Svm), text));
    assert!((margin("ferry") - 0.722).abs() < 0.02 && (margin("fog") - 0.536).abs() < 0.02);
}

#[test]
fn the_tree_credits_a_second_word_less_when_the_first_is_there() {
    let matcher = matcher(Method::Adtree);
    let weight_of_fog = |text| {
        let terms = judgement::distinct_terms(text, Language::English);
        matcher.model.contribution(crate::text::Term::of("fog"), &terms)
    };
    assert!(score(&matcher, "ferry") > 0.5 && score(&matcher, "fog") > 0.5);
    assert!(weight_of_fog("fog") > weight_of_fog("ferry fog") + 0.1);
}

#[test]
fn anomaly_finds_unseen_words_unlikely() {
    let matcher = matcher(Method::Anomaly);
    assert_near(score(&matcher, "ferry"), 1.0);
    assert_near(score(&matcher, "ferry soup lunch sister"), 0.25);
}

#[test]
fn a_bare_headline_is_too_little_and_the_error_says_what_to_add() {
    let corpus = Corpus::default();
    let refused = fit(&by(Method::Svm), &Evidence { body: "", ..evidence(&corpus) }).unwrap_err();
    assert_eq!(refused, TooLittle::FewExamples { training: Training::Both, found: 1, needed: 3 });
    assert!(refused.to_string().contains("upload tweets that link it"));
}
