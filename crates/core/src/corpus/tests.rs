use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::records::{Period, Time, Tweet, TweetId};
use crate::text::{self, Language};

fn tweet(id: impl ToString, text: &str) -> Tweet {
    Tweet { language: Some("en".into()), ..Tweet::new(TweetId::new(id.to_string()).unwrap(), text) }
}

fn retweet(id: &str, original: &str) -> Tweet {
    Tweet { retweet_of: TweetId::new(original).ok(), ..tweet(id, "copy") }
}

fn sorted_ids<'a>(docs: impl Iterator<Item = Doc<'a>>) -> Vec<&'a str> {
    let mut ids: Vec<_> = docs.map(Doc::id).collect();
    ids.sort_unstable();
    ids
}

#[test]
fn changes_hold_new_tweets_with_their_older_retweets_and_originals() {
    let old =
        [tweet("a", "x"), retweet("b", "late"), retweet("c", "b"), retweet("d", "gone"), retweet("e", "a")];
    let mut corpus = Corpus::of_tweets(&old);
    corpus.add(Segment::of_tweets([(&tweet("late", "x"), 1), (&retweet("f", "a"), 1)]));
    let changes = corpus.changes(0, &[TweetKey::of("gone")]);
    assert_eq!(sorted_ids(changes.scope.pool(Period::ALWAYS).docs()), ["a", "b", "c", "d", "f", "late"]);
    assert_eq!(changes.revisited.len(), 3);
    assert_eq!(Vec::from_iter(changes.context), [TweetKey::of("a")]);
}

#[test]
fn a_segment_reads_the_same_from_its_scratch_files() {
    let tweets = [tweet(1, "ferry fog https://a.example/x @crew"), tweet(2, "tram")];
    let mut segment = Segment::of_tweets(tweets.iter().map(|tweet| (tweet, 1)));
    segment.spill(&|values| Ok(bytes::Bytes::copy_from_slice(values))).unwrap();
    let doc = segment.find(TweetKey::of("1")).unwrap();
    assert_eq!(doc.terms(), text::terms(&tweets[0].text, Language::English));
    assert_eq!(doc.addresses().map(|(_, address)| address).collect::<Vec<_>>(), ["https://a.example/x"]);
    assert_eq!(doc.mentions(), [AuthorKey::of("Crew")]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn a_pool_finds_what_a_scan_finds_however_tweets_arrived_and_left(
        written in prop::collection::vec(("(ferry |tram |fog ){0,4}", prop::option::of(0..10_i64), any::<bool>()), 0..80),
        batch in 1..9_usize,
    ) {
        let at = |second| Time::from_timestamp(second, 0).unwrap();
        let (mut corpus, mut tweets, mut removed) = (Corpus::default(), Vec::new(), Vec::new());
        for (id, (text, second, _)) in written.iter().enumerate() {
            tweets.push(Tweet { created_at: second.map(at), ..tweet(id, text) });
        }
        tweets.chunks(batch).for_each(|part| corpus.add(Segment::of_tweets(part.iter().map(|tweet| (tweet, 1)))));
        let mut expected = Vec::new();
        for (tweet, (text, second, leaves)) in tweets.iter().zip(&written) {
            if *leaves {
                removed.push(TweetKey::of(tweet.id.as_str()));
            } else if text.contains("ferry") && second.is_none_or(|second| (3..7).contains(&second)) {
                expected.push(tweet.id.as_str());
            }
        }
        corpus.remove(&removed);
        expected.sort_unstable();
        let ferry = text::terms("ferry", Language::English)[0];
        prop_assert_eq!(sorted_ids(corpus.pool(Period::between(at(3), at(7))).with_term(ferry)), expected);
        prop_assert_eq!(corpus.len(), tweets.len() - removed.len());
    }
}
