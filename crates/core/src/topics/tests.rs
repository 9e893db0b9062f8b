use super::*;
use crate::audience::tests::{retweet, tweet};
use crate::records::{ArticleId, Headline};
use crate::stories::Vocabulary;
use crate::stories::tests::{FERRY, STRIKE};
use crate::text::Language;

fn article(id: usize, lead: &str) -> Article {
    let headline = Headline {
        id: ArticleId::new(id.to_string()).unwrap(),
        title: None,
        url: format!("https://news.example/{id}"),
        domain: "news.example".into(),
        published_at: None,
    };
    Article {
        headline,
        lead: lead.into(),
        language: None,
        story: Some(StoryId(FERRY.contains(&lead).into())),
        vocabulary: Vocabulary::of("", lead, Language::English),
        tweets: Vec::new(),
        expired: Vec::new(),
    }
}

fn keys(ids: std::ops::Range<usize>) -> Vec<TweetKey> {
    ids.map(|id| TweetKey::of(&id.to_string())).collect()
}

fn articles(leads: &[&str]) -> Vec<Article> {
    leads.iter().enumerate().map(|(id, lead)| article(id, lead)).collect()
}

fn groups(method: Method, articles: &[Article], corpus: &Corpus) -> Vec<Vec<usize>> {
    let topics = find(method, articles, corpus, Period::ALWAYS);
    let mut groups: Vec<_> = topics.into_iter().map(|topic| topic.articles).collect();
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups.sort();
    groups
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
        Factors {
            gap: 0.5 - 0.75 * (2.0 / 3.0),
            score,
            media_focus: 2.0 / 3.0,
            user_attention: 0.5,
            user_interaction: 0.5
        }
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
