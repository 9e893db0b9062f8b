use super::*;

const GARDENING: [&str; 4] = [
    "Planting marigold seeds in the garden by the harbour",
    "Harbour garden centre has marigold trays on sale",
    "A kestrel hovering over my marigold garden",
    "Marigold petals from the harbour garden make a fine salad",
];

fn corpus() -> Corpus {
    Corpus::of_tweets(&[all_tweets(), numbered("garden", &GARDENING)].concat())
}

fn labelled<'a>(corpus: &'a Corpus, relevant: &[&str], irrelevant: &[&str]) -> Evidence<'a> {
    let labels = relevant.iter().map(|id| (id, true)).chain(irrelevant.iter().map(|id| (id, false)));
    Evidence {
        labels: labels.map(|(id, relevant)| (doc(corpus, id), relevant)).collect(),
        ..evidence(corpus)
    }
}

#[test]
fn rejecting_some_tweets_rejects_their_like() {
    let corpus = corpus();
    let before = adaptive_matcher(&evidence(&corpus));
    let after = adaptive_matcher(&labelled(&corpus, &[], &["garden0", "garden1", "garden2"]));
    let unlabelled = doc(&corpus, "garden3");
    assert!(before.score(unlabelled) > 0.5 && after.score(unlabelled) < 0.5);
    assert!(after.score(doc(&corpus, "story0")) >= after.count_threshold());
    assert!(after.sources().contains(&TweetKey::of("garden0")));
}

#[test]
fn accepting_a_tweet_teaches_its_words() {
    let corpus = corpus();
    let like_it = "My sister made soup for lunch";
    assert_eq!(score(&adaptive_matcher(&evidence(&corpus)), like_it), 0.0);
    assert!(score(&adaptive_matcher(&labelled(&corpus, &["other0"], &[])), like_it) > 0.1);
}

#[test]
fn evaluation_does_not_let_a_label_or_its_copy_vouch_for_itself() {
    let copy = tweet("link-copy", OTHER_TALK[0]);
    let corpus = Corpus::of_tweets(&[all_tweets(), vec![copy]].concat());
    let evidence = labelled(&corpus, &["story0", "story1", "other0", "link-copy"], &["other1", "other3"]);
    let Evaluation { relevant, irrelevant, metrics, .. } =
        evaluate(&Settings::default(), &evidence, None).unwrap();
    assert_eq!((relevant, irrelevant), (4, 2));
    assert_eq!((metrics.recall, metrics.precision), (0.5, 1.0));
}

#[test]
fn evaluation_needs_labels_of_both_kinds() {
    let corpus = corpus();
    let refused = evaluate(&Settings::default(), &labelled(&corpus, &["story0"], &[]), None);
    assert_eq!(refused, Err(TooFewLabels::OneSided { relevant: 1, irrelevant: 0 }));
}

#[test]
fn the_most_instructive_tweets_are_undecided_distinct_and_nearest_the_threshold() {
    let copies = numbered("copy", &[GARDENING[0], GARDENING[1]]);
    let corpus = Corpus::of_tweets(&[all_tweets(), numbered("garden", &GARDENING), copies].concat());
    let evidence = labelled(&corpus, &[], &["garden0"]);
    let matcher = adaptive_matcher(&evidence);
    let offered = most_instructive(&matcher, &evidence, 100);
    let found = ids(&offered);
    assert!(!found.iter().any(|id| id.starts_with("link") || ["garden0", "copy0"].contains(id)), "{found:?}");
    assert!(found.contains(&"garden1") != found.contains(&"copy1"));
    let doubt =
        |score: f32| (model::logit(score.min(0.999_999)) - model::logit(matcher.count_threshold())).abs();
    assert!(offered.is_sorted_by_key(|&(_, score)| doubt(score)));
    assert_eq!(ids(&most_instructive(&matcher, &evidence, 3)), ids(&offered[..3]));
}

#[test]
fn the_precision_interval_is_wilsons() {
    // As SciPy's binomtest(45, 50).proportion_ci(method="wilson") gives.
    let interval = precision_interval(45, 50).unwrap();
    assert_eq!(interval.estimate, 0.9);
    assert!((interval.low - 0.786_398).abs() < 1e-5 && (interval.high - 0.956_524).abs() < 1e-5);
    assert_eq!(precision_interval(0, 0), None);
}
