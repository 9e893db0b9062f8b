use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::IntoEnumIterator;

use super::*;
use crate::corpus::Segment;

/// Texts of words drawn from the story and the other talk.
pub fn texts() -> impl Strategy<Value = Vec<String>> {
    let words =
        [TITLE, BODY].into_iter().chain(ON_THE_STORY).chain(OTHER_TALK).flat_map(str::split_whitespace);
    let text = prop::collection::vec(prop::sample::select(words.collect::<Vec<_>>()), 1..30);
    prop::collection::vec(text.prop_map(|words| words.join(" ")), 0..150)
}

pub fn with_texts(texts: &[String]) -> Vec<Tweet> {
    let random = texts.iter().enumerate().map(|(number, text)| Tweet {
        author: Some(format!("author{}", number % 40)),
        ..tweet(format!("random{number}"), text)
    });
    all_tweets().into_iter().chain(random).collect()
}

pub fn in_segments(tweets: &[Tweet], size: usize) -> Corpus {
    let mut corpus = Corpus::default();
    tweets.chunks(size).for_each(|part| corpus.add(Segment::of_tweets(part.iter().map(|tweet| (tweet, 0)))));
    corpus
}

pub fn labelled_evidence(corpus: &Corpus, labels: bool) -> Evidence<'_> {
    let mut evidence = evidence(corpus);
    let labelled = evidence.pool.docs().filter(|doc| labels && doc.id().ends_with('1'));
    evidence.labels = labelled.map(|doc| (doc, doc.id().starts_with("story"))).collect();
    evidence
}

fn methods() -> impl Strategy<Value = Method> {
    prop_oneof![Just(Method::Adaptive), prop::sample::select(Method::iter().collect::<Vec<_>>())]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

    #[test]
    fn a_search_finds_what_scoring_every_tweet_finds(
        texts in texts(),
        method in methods(),
        threshold in prop::option::of(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0_f32]),
        segment_size in 1..200_usize,
        labels: bool,
    ) {
        let corpus = in_segments(&with_texts(&texts), segment_size);
        let evidence = labelled_evidence(&corpus, labels);
        let matcher = fit(&Settings { threshold, ..by(method) }, &evidence).unwrap();
        let hits = matcher.search(&evidence.pool);
        let scored = evidence.pool.docs().map(|doc| (doc, matcher.score(doc)));
        let counted: Vec<_> = scored.filter(|&(_, score)| score >= matcher.count_threshold()).collect();
        prop_assert_eq!(ids(&hits), ids(&counted));
        prop_assert_eq!(ids(&matcher.search(&evidence.pool)), ids(&counted));
        prop_assert!(matcher.count_threshold() >= matcher.threshold());
    }

    #[test]
    fn a_fit_ignores_how_the_tweets_arrived(texts in texts(), method in methods(), size in 1..40_usize, labels: bool) {
        let mut tweets = with_texts(&texts);
        let at_once = Corpus::of_tweets(&tweets);
        tweets.reverse();
        let in_parts = in_segments(&tweets, size);
        let fitted = |corpus| fit(&by(method), &labelled_evidence(corpus, labels)).unwrap();
        prop_assert_eq!(fitted(&at_once), fitted(&in_parts));
    }

    #[test]
    fn a_stored_matcher_judges_a_text_as_it_scored_its_tweet(texts in texts(), method in methods()) {
        let tweets = with_texts(&texts);
        let corpus = Corpus::of_tweets(&tweets);
        let matcher = fit(&by(method), &evidence(&corpus)).unwrap();
        let restored: Matcher = postcard::from_bytes(&postcard::to_stdvec(&matcher).unwrap()).unwrap();
        for tweet in &tweets {
            let judged = score(&restored, &tweet.text);
            prop_assert_eq!(judged, matcher.score(doc(&corpus, tweet.id.as_str())));
            prop_assert!((0.0..=1.0).contains(&judged));
        }
    }
}

#[test]
fn every_method_accepts_the_story_and_refuses_other_talk() {
    let corpus = Corpus::of_tweets(&all_tweets());
    for method in Method::iter() {
        let matcher = fit(&by(method), &evidence(&corpus)).unwrap();
        assert!(
            score(&matcher, "Ferry Marigold aground, passengers rescued") >= matcher.threshold(),
            "{method}"
        );
        assert!(
            score(&matcher, "At this point my cat ignores dinner, toys and visitors") < matcher.threshold(),
            "{method}"
        );
    }
}

#[test]
fn no_threshold_lets_in_a_text_that_shares_no_term() {
    let corpus = Corpus::of_tweets(&all_tweets());
    for method in Method::iter() {
        let matcher = fit(&Settings { threshold: Some(0.0), ..by(method) }, &evidence(&corpus)).unwrap();
        assert_eq!(score(&matcher, "Lovely soup for lunch"), 0.0, "{method}");
        assert!(matcher.threshold() > 0.0, "{method}");
    }
}
