use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::corpus::{AuthorKey, Corpus};
use crate::records::{Period, Time, Tweet, TweetId};
use crate::text::{self, Language};

/// An English tweet, for the tests of this layer.
pub(crate) fn tweet(id: impl ToString, author: impl ToString, text: &str) -> Tweet {
    let plain = Tweet::new(TweetId::new(id.to_string()).unwrap(), text);
    Tweet { author: Some(author.to_string()), language: Some("en".into()), ..plain }
}

pub(crate) fn retweet(id: &str, author: &str, original: &Tweet) -> Tweet {
    Tweet { retweet_of: Some(original.id.clone()), ..tweet(id, author, &original.text) }
}

fn all(corpus: &Corpus) -> Vec<Doc<'_>> {
    corpus.during(Period::ALWAYS).docs().collect()
}

fn leaders<'a>(corpus: &'a Corpus, follows: &Follows) -> Vec<&'a str> {
    Influence::of(&all(corpus), corpus)
        .leaders(follows, 3)
        .iter()
        .filter_map(|member| member.handle)
        .collect()
}

#[test]
fn being_repeated_earns_influence_and_posting_much_only_settles_ties() {
    let scoop = tweet("s", "ada", "Ferry aground");
    let mut tweets =
        vec![retweet("r1", "bo", &scoop), retweet("r2", "cy", &scoop), tweet("m", "di", "@Bo is it?"), scoop];
    tweets.extend((0..20).map(|id| tweet(id, "bot", "@bot ferry")));
    let corpus = Corpus::of_tweets(&tweets);
    assert_eq!(leaders(&corpus, &Follows::default()), ["ada", "bo", "bot"]);
}

#[test]
fn follows_among_the_authors_earn_influence() {
    let corpus = Corpus::of_tweets(&[tweet(1, "ada", "fog"), tweet(2, "ada", "fog"), tweet(3, "bo", "fog")]);
    let follows = [("ada", "bo"), ("stranger", "ada"), ("other", "ada")];
    let follows =
        follows.map(|(follower, followed)| (AuthorKey::of(follower), vec![AuthorKey::of(followed)]));
    assert_eq!(leaders(&corpus, &follows.into_iter().collect()), ["bo", "ada"]);
}

#[test]
fn interactions_with_outsiders_and_with_oneself_are_not_among_the_authors() {
    let scoop = tweet("s", "ada", "Ferry aground");
    let corpus = Corpus::of_tweets(&[
        retweet("counted-1", "bo", &scoop),
        retweet("counted-2", "cy", &tweet("absent", "di", "Ferry freed")),
        Tweet { reply_to: Some(scoop.id.clone()), ..tweet("counted-3", "cy", "Oh no") },
        tweet("counted-4", "ada", "Thanks @bo and @cy"),
        Tweet { reply_to: Some(scoop.id.clone()), ..tweet("thread", "ada", "More soon") },
        tweet("outward", "bo", "Ask @coastguard"),
        scoop,
    ]);
    assert_eq!(interactions_among(&all(&corpus), &corpus).len(), 4);
}

#[test]
fn examples_are_typical_originals_without_near_copies() {
    let scoop = tweet("typical", "ada", "Harbour ferry aground in fog");
    let corpus = Corpus::of_tweets(&[
        retweet("retweet", "bo", &scoop),
        tweet("near-copy", "cy", "Harbour ferry aground in fog, wow"),
        tweet("same-author", "ada", "Tugs called to the ferry"),
        tweet("other", "di", "My commute is ruined by that ferry"),
        scoop,
    ]);
    assert_eq!(examples(&all(&corpus)).into_iter().map(Doc::id).collect::<Vec<_>>(), ["typical", "other"]);
}

#[test]
fn a_term_is_spelled_as_most_write_it() {
    let mut spellings = Spellings::default();
    spellings.read("ferries, Ferry's crew, Ferry, $AAPL #FerryRescue @HarbourNews_1", Language::English);
    let spelled = |word| spellings.of(text::terms(word, Language::English)[0]);
    let expected = ["Ferry", "$AAPL", "#FerryRescue", "@HarbourNews_1"];
    assert_eq!(["ferry", "aapl", "rescue", "harbour"].map(spelled), expected.map(Some));
}

#[test]
fn concentration_runs_from_all_different_to_all_the_same() {
    let of = |authors: &[u64]| concentration(authors.iter().copied().map(AuthorKey));
    assert_eq!([of(&[1]), of(&[1, 2, 3]), of(&[1, 1, 1])], [None, Some(0.0), Some(1.0)]);
    // Four tweets are as concentrated as those of two equally busy authors: (4 - 2) / 3.
    assert_eq!(of(&[1, 1, 2, 2]), Some(2.0 / 3.0));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn the_peak_is_that_of_the_busiest_sixty_minutes(minutes in prop::collection::vec(0..400_i64, 0..40)) {
        let from = |start: i64| minutes.iter().filter(|minute| (start..start + 60).contains(minute)).count();
        let times = minutes.iter().filter_map(|minute| Time::from_timestamp(minute * 60, 0)).collect();
        prop_assert_eq!(Some(peak_per_hour(times)), (0..400).map(from).max());
    }
}
