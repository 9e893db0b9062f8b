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
fn a_segment_reads_the_same_from_its_file_and_not_at_all_from_a_part_of_it() {
    let tweets = [tweet(1, "ferry fog https://a.example/x @crew"), tweet(2, "tram")];
    let mut written = Vec::new();
    Segment::of_tweets(tweets.iter().map(|tweet| (tweet, 1))).write(&mut written).unwrap();
    let content = column::Column::from(Vec::from_iter(
        written.as_chunks().0.iter().map(|word| u64::from_ne_bytes(*word)),
    ))
    .bytes;
    assert!((0..content.len()).all(|cut| Segment::read(1, content.slice(..cut)).is_none()));
    let segment = Segment::read(1, content).unwrap();
    let doc = segment.find(TweetKey::of("1")).unwrap();
    assert!(segment.by_parent.docs(doc.key().0).is_empty());
    assert_eq!(doc.terms(), text::terms(&tweets[0].text, Language::English));
    assert_eq!(doc.addresses().map(|(_, address)| address).collect::<Vec<_>>(), ["https://a.example/x"]);
    assert_eq!(doc.mentions(), [AuthorKey::of("Crew")]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn a_pool_finds_what_a_scan_finds_however_tweets_arrived_and_left(
        written in prop::collection::vec(("(ferry |tram |fog ){0,4}", prop::option::of(0..10_i64), prop::bool::weighted(0.2)), 0..80),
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
        let (window, pool) = (Period::between(at(3), at(7)), corpus.pool(Period::between(at(3), at(7))));
        let size = pool.docs().count();
        prop_assert_eq!(pool.frequency(ferry), expected.len());
        prop_assert_eq!(sorted_ids(pool.with_term(ferry)), expected);
        prop_assert_eq!([pool.len(), corpus.pool_size(window), pool.usage(Language::English).posts], [size; 3]);
        prop_assert_eq!(pool.languages().iter().map(|(_, posts)| posts).sum::<usize>(), size);
        prop_assert!(removed.iter().all(|&key| corpus.find(key).is_none()));
        prop_assert_eq!(corpus.len(), tweets.len() - removed.len());
    }
}

#[test]
fn a_thinned_pool_has_its_share_from_all_its_time_however_the_tweets_arrived() {
    let dated =
        |id: i64| Tweet { created_at: Time::from_timestamp(id, 0).filter(|_| id > 0), ..tweet(id, "x") };
    let tweets = Vec::from_iter((0..1601).map(dated));
    let (whole, mut parts) = (Corpus::of_tweets(&tweets), Corpus::default());
    (0..3).for_each(|part| {
        parts.add(Segment::of_tweets(tweets.iter().skip(part).step_by(3).map(|tweet| (tweet, 1))))
    });
    let [ids, again] =
        [&whole, &parts].map(|corpus| sorted_ids(corpus.pool(Period::ALWAYS).thinned(0.1).docs()));
    assert_eq!(ids, again);
    assert!(
        (150..180).contains(&ids.len()) && ["0", "1", "1501"].iter().all(|id| ids.contains(id)),
        "{ids:?}"
    );
}
