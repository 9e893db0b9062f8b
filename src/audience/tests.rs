use super::*;
use crate::corpus::{AuthorKey, Corpus};
use crate::records::{Period, Tweet, TweetId};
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

fn handles<'a>(influence: &Influence<'a>, count: usize) -> Vec<&'a str> {
    influence.leaders(count).iter().filter_map(|member| member.handle).collect()
}

#[test]
fn being_repeated_earns_influence_and_posting_much_only_settles_ties() {
    let scoop = tweet("s", "ada", "Ferry aground");
    let mut tweets =
        vec![retweet("r1", "bo", &scoop), retweet("r2", "cy", &scoop), tweet("m", "di", "@Bo is it?"), scoop];
    tweets.extend((0..20).map(|id| tweet(id, "bot", "@bot ferry")));
    let corpus = Corpus::of_tweets(&tweets);
    assert_eq!(handles(&Influence::of(&all(&corpus), &corpus), 3), ["ada", "bo", "bot"]);
}

#[test]
fn follows_among_the_authors_earn_influence() {
    let corpus = Corpus::of_tweets(&[tweet(1, "ada", "fog"), tweet(2, "ada", "fog"), tweet(3, "bo", "fog")]);
    let mut influence = Influence::of(&all(&corpus), &corpus);
    let follow =
        |follower, followed| Follow { follower: AuthorKey::of(follower), followed: AuthorKey::of(followed) };
    influence.add_follows(&[follow("ada", "bo"), follow("stranger", "ada"), follow("other", "ada")]);
    assert_eq!(handles(&influence, 5), ["bo", "ada"]);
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
    assert_eq!(interactions_among(&all(&corpus), &corpus), 4);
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
    assert_eq!(examples(&all(&corpus), 5).into_iter().map(Doc::id).collect::<Vec<_>>(), ["typical", "other"]);
}

#[test]
fn a_term_is_spelled_as_most_write_it() {
    let mut spellings = Spellings::default();
    spellings.read("ferries, Ferry's crew, Ferry, $AAPL #FerryFog @HarbourFog_1", Language::English);
    let spelled = |word| spellings.of(text::terms(word, Language::English)[0]);
    let expected = ["Ferry", "$AAPL", "#FerryFog", "@HarbourFog_1"];
    assert_eq!(["ferry", "aapl", "fog", "harbour"].map(spelled), expected.map(Some));
}
