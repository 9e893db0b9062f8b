use super::*;
use crate::text::Term;

fn knows(matcher: &Matcher, term: &str) -> bool {
    matcher.model.profile.weight(Term::of(term)) > 0.0
}

#[test]
fn the_story_is_counted_and_other_talk_is_not() {
    let corpus = Corpus::of_tweets(&all_tweets());
    let found = ids(&fit(&Settings::default(), &evidence(&corpus)).unwrap().search(&evidence(&corpus).pool));
    assert_eq!(found.iter().filter(|id| id.starts_with("story")).count(), ON_THE_STORY.len());
    assert!(!found.iter().any(|id| id.starts_with("other")), "{found:?}");
}

#[test]
fn a_turkish_headline_matches_inflected_words_before_any_tweet() {
    let corpus = Corpus::default();
    let title = "Kadıköy vapuru sis nedeniyle karaya oturdu, yolcular kurtarıldı";
    let matcher =
        adaptive_matcher(&Evidence { title, body: "", language: Language::Turkish, ..evidence(&corpus) });
    let score = |text| matcher.judge(text, Language::Turkish, false).score;
    assert!(score("kadikoy vapurundaki yolculari kurtarmislar") > 0.5);
    assert!(score("Yolcular otobüste çay içiyor, hava çok güzel") < 0.5);
}

#[test]
fn feedback_learns_the_tweets_word_for_the_story_and_names_its_sources() {
    let corpus = Corpus::of_tweets(&all_tweets());
    let matcher = adaptive_matcher(&evidence(&corpus));
    assert!(knows(&matcher, "saltrock"));
    let is_source = |id: String| matcher.sources().contains(&TweetKey::of(&id));
    assert!((0..ON_THE_STORY.len()).any(|number| is_source(format!("story{number}"))));
    assert!(!is_source("other0".into()));
}

#[test]
fn a_thousand_copies_count_as_one() {
    let spam = (0..1000).map(|copy| tweet(copy, &format!("{TITLE} zorbcoin giveaway code{copy}")));
    let corpus = Corpus::of_tweets(&all_tweets().into_iter().chain(spam).collect::<Vec<_>>());
    let flooded = adaptive_matcher(&evidence(&corpus));
    assert!(!knows(&flooded, "zorbcoin"));
    assert!(knows(&flooded, "saltrock"));
    // One of the copies, and the article.
    assert!(flooded.training_size() <= all_tweets().len() + 2);
}

#[test]
fn one_account_counts_as_one() {
    let with_authors = |authors: usize| {
        let spam = (0..30).map(|post| Tweet {
            author: Some(format!("seller{}", post % authors)),
            ..tweet(post, &format!("Marigold ferry aground zorbcoin xa{post} xb{post} xc{post}"))
        });
        let corpus = Corpus::of_tweets(&all_tweets().into_iter().chain(spam).collect::<Vec<_>>());
        adaptive_matcher(&evidence(&corpus))
    };
    assert!(!knows(&with_authors(1), "zorbcoin"));
    assert!(knows(&with_authors(30), "zorbcoin"));
}

#[test]
fn a_bigger_story_that_shares_a_few_words_is_not_counted() {
    let places =
        ["Lisbon", "Oslo", "Dublin", "Madrid", "Vienna", "Prague", "Berlin", "Milan", "Porto", "Riga"];
    let troubles =
        ["queues", "chaos", "anger", "refunds", "hotels", "luggage", "delays", "pilots", "unions", "buses"];
    let strike = (0..300).map(|n| {
        tweet(
            n,
            &format!(
                "Airline strike: passengers on Tuesday, {} {} ya{n} yb{n}",
                places[n % 10],
                troubles[n / 30]
            ),
        )
    });
    let corpus = Corpus::of_tweets(&all_tweets().into_iter().chain(strike).collect::<Vec<_>>());
    let found = ids(&fit(&Settings::default(), &evidence(&corpus)).unwrap().search(&evidence(&corpus).pool));
    assert!(found.contains(&"story0"));
    assert!(found.iter().all(|id| id.starts_with("story") || id.starts_with("link")), "{found:?}");
}

#[test]
fn an_article_that_nobody_talks_about_counts_more_strictly() {
    let (talked_about, silent) =
        (Corpus::of_tweets(&all_tweets()), Corpus::of_tweets(&numbered("other", &OTHER_TALK)));
    let count_threshold = |corpus| adaptive_matcher(&evidence(corpus)).count_threshold();
    assert!(count_threshold(&silent) > count_threshold(&talked_about));
    assert!(score(&adaptive_matcher(&evidence(&silent)), TITLE) >= count_threshold(&silent));
}

#[test]
fn an_explanation_lists_exactly_the_words_that_make_the_score() {
    let corpus = Corpus::of_tweets(&all_tweets());
    let matcher = adaptive_matcher(&evidence(&corpus));
    let words =
        matcher.judge("Soup on the #Marigold, thick soup, marigold", Language::English, true).terms.unwrap();
    assert_eq!(words.iter().map(|word| word.word.as_str()).collect::<Vec<_>>(), ["Marigold", "thick"]);
    assert!((words[0].weight + words[1].weight - 1.0).abs() < 1e-6);
    assert!(score(&matcher, "soup Marigold") > score(&matcher, "soup thick"));
}

#[test]
fn a_short_or_foreign_text_gets_a_caveat() {
    let corpus = Corpus::default();
    let matcher = adaptive_matcher(&evidence(&corpus));
    let caveat = |text, language| matcher.judge(text, language, false).caveat;
    assert_eq!(caveat("So awful!", Language::English), Some(Caveat::TooShort));
    assert_eq!(
        caveat("Vapur karaya oturdu, yolcular kurtarıldı", Language::Turkish),
        Some(Caveat::OtherLanguage)
    );
    assert_eq!(caveat(OTHER_TALK[0], Language::English), None);
}

#[test]
fn training_on_tweets_leaves_the_article_out_and_needs_some() {
    let settings = Settings { training: Training::Tweets, ..Settings::default() };
    let (linked, empty) = (Corpus::of_tweets(&numbered("link", &LINKING)), Corpus::default());
    let matcher = fit(&settings, &evidence(&linked)).unwrap();
    assert!(knows(&matcher, "marigold") && !knows(&matcher, "fog"));
    assert!(fit(&settings, &evidence(&empty)).unwrap_err().to_string().contains("upload more tweets"));
}
