use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::audience::tests::{retweet, tweet};
use crate::records::{ArticleId, Headline, Time};

const FERRY: [&str; 3] = [
    "The ferry Marigold ran aground off Kestrel Point in fog. Tugs reached the ferry at dawn.",
    "Divers are inspecting the hull of the ferry Marigold, still aground at Kestrel Point.",
    "The captain of the Marigold blames radar for the ferry running aground near Kestrel Point.",
];
const STRIKE: [&str; 2] = [
    "Tram drivers in Oakhaven began a strike over pensions, and the tram depot stayed shut.",
    "The tram strike in Oakhaven enters a second day as talks on drivers' pensions stall.",
];

fn article(id: usize, lead: &str, day: Option<i64>) -> Article {
    let headline = Headline {
        id: ArticleId::new(id.to_string()).unwrap(),
        title: None,
        url: format!("https://news.example/{id}"),
        domain: "news.example".into(),
        published_at: day.and_then(|day| Time::from_timestamp(day * 86_400, 0)),
    };
    Article { headline, lead: lead.into(), language: None, tweets: Vec::new(), expired: Vec::new() }
}

fn keys(ids: std::ops::Range<usize>) -> Vec<TweetKey> {
    ids.map(|id| TweetKey::of(&id.to_string())).collect()
}

fn articles(leads: &[&str]) -> Vec<Article> {
    leads.iter().enumerate().map(|(id, lead)| article(id, lead, None)).collect()
}

fn groups(method: Method, articles: &[Article], corpus: &Corpus) -> Vec<Vec<usize>> {
    let topics = find(method, articles, corpus, Period::ALWAYS);
    let mut groups: Vec<_> = topics.into_iter().map(|topic| topic.articles).collect();
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups.sort();
    groups
}

fn stories(articles: &[Article]) -> Vec<Vec<usize>> {
    groups(Method::Stories, articles, &Corpus::default())
}

#[test]
fn articles_on_one_story_fall_together() {
    let articles =
        articles(&[FERRY[0], STRIKE[0], FERRY[1], "A bakery wins a prize at dawn.", STRIKE[1], FERRY[2]]);
    assert_eq!(stories(&articles), [vec![0, 2, 5], vec![1, 4], vec![3]]);
}

#[test]
fn sharing_a_town_does_not_make_a_story() {
    let leads =
        ["Tap water in Port Averly is safe to drink.", "Tram fares in Port Averly will rise in July."];
    assert_eq!(stories(&articles(&leads)), [vec![0], vec![1]]);
}

#[test]
fn the_same_words_months_apart_are_another_story() {
    let articles =
        [article(0, FERRY[0], Some(100)), article(1, FERRY[1], Some(0)), article(2, FERRY[2], Some(101))];
    assert_eq!(stories(&articles), [vec![0, 2], vec![1]]);
}

#[test]
fn the_same_tweets_join_articles_with_no_word_in_common_and_some_of_them_do_not() {
    let corpus = Corpus::of_tweets(&(0..20).map(|id| tweet(id, id, "look")).collect::<Vec<_>>());
    let mut articles = articles(&[FERRY[0], "Vapur karaya oturdu.", STRIKE[0]]);
    articles.iter_mut().zip([0..20, 0..20, 0..6]).for_each(|(article, some)| article.tweets = keys(some));
    assert_eq!(groups(Method::Stories, &articles, &corpus), [vec![0, 1], vec![2]]);
}

#[test]
fn hundreds_of_copies_are_one_story() {
    assert_eq!(stories(&articles(&[FERRY[0]; 500])).len(), 1);
}

#[test]
fn factors_agree_with_a_count_by_hand() {
    let scoop = tweet(0, "ada", "ferry");
    let others = [
        retweet("1", "bo", &scoop),
        tweet(2, "bo", "ferry"),
        tweet(3, "cy", "tram @di"),
        tweet(4, "di", "tea"),
    ];
    let corpus = Corpus::of_tweets(&[&[scoop], &others[..]].concat());
    let mut articles = articles(&[FERRY[0], FERRY[1], STRIKE[0]]);
    articles.iter_mut().zip([0..2, 1..3, 3..4]).for_each(|(article, ids)| article.tweets = keys(ids));

    let topics = find(Method::Stories, &articles, &corpus, Period::ALWAYS);
    let topics = ranked(&topics, Factor::Score);
    let score = (3.0 / 4.0 * (3.0 / 5.0) * (2.0 / 3.0_f64)).cbrt();
    assert_eq!(
        topics[0].factors,
        Factors { score, media_focus: 2.0 / 3.0, user_attention: 0.5, user_interaction: 0.5 }
    );
    assert_eq!(topics[0].tweets.len(), 3);
    assert!(topics[0].words(&articles).contains(&"Marigold".to_owned()));
    assert!(topics[1].factors.user_interaction == 0.0 && topics[1].factors.score > 0.0);
}

#[test]
fn the_term_graph_needs_terms_together_in_more_than_three_tweets() {
    let articles = articles(&[FERRY[0], STRIKE[0], FERRY[1], STRIKE[1]]);
    let corpus = |strike_tweets| {
        let texts =
            [vec!["Ferry aground at Kestrel"; 5], vec!["Oakhaven tram strike"; strike_tweets]].concat();
        Corpus::of_tweets(&texts.iter().enumerate().map(|(id, text)| tweet(id, id, text)).collect::<Vec<_>>())
    };
    assert_eq!(groups(Method::TermGraph, &articles, &corpus(3)), [[0, 2]]);
    assert_eq!(groups(Method::TermGraph, &articles, &corpus(4)), [[0, 2], [1, 3]]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..ProptestConfig::default() })]

    #[test]
    fn every_article_is_in_exactly_one_story(
        written in prop::collection::vec(("(ferry |tram |Kestrel |fog |the |strike ){0,9}", prop::option::of(0..30_i64)), 0..30),
    ) {
        let dated = |(id, (lead, day)): (usize, &(String, Option<i64>))| article(id, lead, *day);
        let mut found = stories(&written.iter().enumerate().map(dated).collect::<Vec<_>>()).concat();
        found.sort_unstable();
        prop_assert!(found.into_iter().eq(0..written.len()));
    }
}
