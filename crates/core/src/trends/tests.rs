use super::*;
use crate::audience::tests::tweet;
use crate::formats::LabelledTrendRecord;
use crate::records::{Period, Time, Tweet};

const TODAY: i64 = 20;

fn day(day: i64) -> Time {
    Time::from_timestamp(day * 86_400, 0).unwrap()
}

/// Twenty regulars talk of coffee or tea every day. Today, each text is also tweeted by the authors in its range.
fn trends_today(today: &[(&str, std::ops::Range<usize>)]) -> Vec<(Vec<String>, usize)> {
    let usual =
        (0..=TODAY).flat_map(|on| (0..20).map(move |author| (on, author, ["coffee", "tea"][author % 2])));
    let new = today.iter().flat_map(|(text, authors)| authors.clone().map(|author| (TODAY, author, *text)));
    let dated = |(id, (on, author, text))| Tweet { created_at: Some(day(on)), ..tweet(id, author, text) };
    let tweets: Vec<Tweet> = usual.chain(new).enumerate().map(dated).collect();

    let corpus = Corpus::of_tweets(&tweets);
    let window = Window::new(Period::between(day(TODAY), day(TODAY + 1)), &corpus, day(99));
    let shown = |trend: &Trend| {
        let own = tweets.iter().filter(|tweet| trend.tweets.contains(&TweetKey::of(tweet.id.as_str())));
        (Wording::of(trend.terms(), &own.cloned().collect::<Vec<_>>()).terms, trend.tweets.len())
    };
    find(&corpus, window).iter().map(shown).collect()
}

#[test]
fn an_ordinary_day_has_no_trend_even_with_ten_times_the_authors() {
    assert_eq!(trends_today(&[]), []);
    assert_eq!(trends_today(&[("coffee", 100..200), ("tea", 200..300)]), []);
}

#[test]
fn one_busy_account_makes_no_trend() {
    assert_eq!(trends_today(&vec![("#Zorblax zorblax", 0..1); 200]), []);
}

#[test]
fn variants_of_one_event_are_merged_and_two_events_are_not() {
    let trends = trends_today(&[
        ("volcano", 100..104),
        ("#volcano eruption", 104..116),
        ("Volcano ashfall", 116..122),
        ("eruption ashfall", 122..124),
        ("penalty", 200..208),
    ]);
    let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>();
    assert_eq!(trends, [(words(&["Volcano", "eruption", "ashfall"]), 24), (words(&["penalty"]), 8)]);
}

#[test]
fn a_hashtag_of_common_words_trends_in_any_case() {
    assert_eq!(trends_today(&[("#MeToo", 100..106), ("#metoo", 106..109)]), [(vec!["#MeToo".to_owned()], 9)]);
}

#[test]
fn a_fragment_an_entity_and_a_number_are_not_hashtags() {
    let found = crate::text::tags("#Şike_2, a.example/#top b.example/c#d &#x27; #1 #").map(|(_, tag)| tag);
    assert_eq!(found.collect::<Vec<_>>(), ["#Şike_2"]);
}

#[test]
fn an_open_window_ends_with_the_newest_tweet_that_is_not_in_the_future() {
    let tweets = [3, 5, 9000].map(|on| Tweet { created_at: Some(day(on)), ..tweet(on, "ada", "fog") });
    let period = Window::new(Period::ALWAYS, &Corpus::of_tweets(&tweets), day(99)).period();
    assert!(period.contains(day(5)) && !period.contains(day(4)));
}

/// Its words and its authors are those of `group`, whatever its label.
fn example(number: usize, group: &str, label: &str) -> Example {
    let record = LabelledTrendRecord {
        topic: number.to_string(),
        label: label.into(),
        tweets: vec![tweet(1, format!("{group}{}", number % 2), group)],
        authors: [(format!("{group}-fan"), 1), (format!("passer-by{number}"), 1)].into(),
        ..Default::default()
    };
    LabelledTrend::from(record).example(&Default::default())
}

fn labelled() -> Vec<Example> {
    (0..20)
        .map(|number| {
            if number < 12 { example(number, "goal", "sports") } else { example(number, "vote", "politics") }
        })
        .collect()
}

#[test]
fn both_ways_name_the_class_of_a_like_trend_and_none_for_a_strange_one() {
    let categories = Categories::fit(&labelled().iter().collect::<Vec<_>>());
    let (like, strange) = (example(99, "vote", "").evidence, example(99, "quilt", "").evidence);
    assert_eq!(categories.by_text(&like).unwrap().label, "politics");
    let by_network = categories.by_network(&like).unwrap();
    assert_eq!(by_network.label, "politics");
    assert_eq!(
        by_network.similar.iter().map(|similar| similar.shared_authors).collect::<Vec<_>>(),
        [2, 2, 2, 2, 1]
    );
    assert_eq!((categories.by_text(&strange), categories.by_network(&strange)), (None, None));
}

#[test]
fn cross_validation_gives_no_credit_for_a_trend_that_only_itself_resembles() {
    let mut examples = labelled();
    examples.extend(
        ["quilt", "oboe", "kelp", "yurt", "zinc"]
            .iter()
            .zip(20..)
            .map(|(group, at)| example(at, group, "politics")),
    );
    let expected =
        Accuracy { trends: 25, classes: 2, folds: 10, accuracy: 0.8, answered: 0.8, majority_baseline: 0.52 };
    assert_eq!(Evaluation::of(&examples), Evaluation { text: Some(expected), network: Some(expected) });
    assert_eq!(Evaluation::of(&examples[..12]), Evaluation { text: None, network: None });
}
