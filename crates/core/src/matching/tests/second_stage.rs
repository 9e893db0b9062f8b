use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::invariants::{in_segments, labelled_evidence, texts, with_texts};
use super::*;
use crate::matching::second_stage::{Chances, Context, Judge, Means, Question, SecondStage, Text, Weights};
use crate::matching::verdict::Criteria;

fn on_words() -> Means<'static> {
    Means { weights: Weights::built_in(), meanings: None, texts: &|docs| vec![None; docs.len()] }
}

fn both_stages(evidence: &Evidence) -> (Matcher, SecondStage) {
    let first = adaptive_matcher(evidence);
    let (stage, _) = SecondStage::fit(&first, evidence, &Context::default(), on_words());
    (first, stage)
}

fn bare(text: &str) -> Text<'_> {
    Text { text, language: Language::English, time: None, question: Question::Score }
}

#[test]
fn weights_are_read_back_by_name_and_refused_under_other_names() {
    let json = Weights::built_in().to_json().unwrap();
    assert_eq!(&Weights::from_json(&json).unwrap(), Weights::built_in());
    assert!(
        Weights::from_json(&json.replace("hours_after", "hours_later"))
            .unwrap_err()
            .to_string()
            .contains("hours_after")
    );
}

#[test]
fn a_name_is_known_joined_split_and_by_its_initials() {
    let corpus = Corpus::default();
    for (title, text, written) in [
        ("Shoppers sue Wal-Mart over spinach", "Walmart sued over spinach", "Walmart"),
        ("Banks adopt ApplePay in Norway", "Norway gets Apple Pay", "Apple Pay"),
        ("Fires spread in New South Wales as winds turn", "NSW fires spread", "NSW"),
    ] {
        let (first, stage) = both_stages(&Evidence { title, body: "", ..evidence(&corpus) });
        let (explanation, _) = Judge::new(&first, &stage, on_words()).explain(bare(text));
        assert_eq!(Vec::from_iter(explanation.other_names.iter().map(|name| &*name.written)), [written]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 32, ..Default::default() })]

    #[test]
    fn the_stage_is_the_same_however_the_posts_arrived(texts in texts(), segment_size in 1..200_usize, labels: bool) {
        let mut tweets = with_texts(&texts);
        let whole = Corpus::of_tweets(&tweets);
        tweets.reverse();
        let parts = in_segments(&tweets, segment_size);
        prop_assert_eq!(both_stages(&labelled_evidence(&whole, labels)), both_stages(&labelled_evidence(&parts, labels)));
    }

    #[test]
    fn a_search_finds_what_judging_every_post_finds(texts in texts()) {
        let corpus = Corpus::of_tweets(&with_texts(&texts));
        let (first, stage) = both_stages(&evidence(&corpus));
        let judge = Judge::new(&first, &stage, on_words());
        let criteria = Criteria { window: Period::ALWAYS, links: Vec::new(), labels: Default::default(), words: Default::default() };
        let counted = |found: Vec<(Doc, Chances)>| {
            let mut counted = Vec::from_iter(found.into_iter().filter_map(|(doc, chances)| Some((doc.key(), chances.kind()?))));
            counted.sort_by_key(|&(key, _)| key);
            counted
        };
        let docs = Vec::from_iter(corpus.pool(Period::ALWAYS).docs());
        let expected = counted(docs.iter().copied().zip(judge.alone(&docs)).collect());
        prop_assert!(!expected.is_empty());
        prop_assert_eq!(counted(judge.search(&corpus, &criteria, &judge.candidates(&corpus.pool(criteria.window)))), expected);
    }

    #[test]
    fn any_text_gets_chances_in_order(title in "(\\PC{0,6}|Ferry|ÇAĞ| - |—|\\. | )*ferry", body in "(\\PC{0,9}|OSLO - |Ağ-Öz|\\.\n| ){0,90}") {
        let corpus = Corpus::of_tweets(&all_tweets());
        let (first, stage) = both_stages(&Evidence { title: &title, body: &body, ..evidence(&corpus) });
        let judge = Judge::new(&first, &stage, on_words());
        for (text, Chances { story, own }) in [&title, &body].into_iter().zip(judge.score(&[bare(&title), bare(&body)])) {
            prop_assert!(0.0 <= own && own <= story && story <= 1.0);
            prop_assert!(judge.explain(bare(text)).0.words.score.is_finite());
        }
    }
}

#[test]
fn deleting_every_post_with_a_word_that_the_stage_learnt_deletes_one_of_its_sources() {
    let corpus = Corpus::of_tweets(&all_tweets());
    let (_, stage) = both_stages(&Evidence { linking: Vec::new(), ..evidence(&corpus) });
    let saltrock = crate::text::terms("saltrock", Language::English)[0];
    let holds = |stage: &SecondStage| {
        let (stored, word) = (postcard::to_stdvec(stage).unwrap(), postcard::to_stdvec(&saltrock).unwrap());
        stored.windows(word.len()).any(|part| part == word)
    };
    assert!(holds(&stage));
    assert!(stage.sources().iter().any(|&key| corpus.find(key).unwrap().terms().contains(&saltrock)));
    assert!(stage.sources().len() < ON_THE_STORY.len());
}
