use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::records::{Tweet, TweetId};

fn canonical(address: &str) -> String {
    CanonicalUrl::parse(address).unwrap().to_string()
}

fn in_text(text: &str) -> Vec<CanonicalUrl> {
    of_tweet(&Tweet::new(TweetId::new("1").unwrap(), text))
}

#[test]
fn spellings_of_one_address_are_equal() {
    for spelling in [
        "http://daily.example/city/tram-line/",
        "daily.example/city/tram-line",
        "http://daily.example:443/city/tram-line?amp;utm_id=3",
        "https://www.google.com./url/?q=https://daily.example/city/tram-line",
        "HTTPS://WWW.Daily.Example.:443/city/tram-line#top",
        "https://mobile.daily.example/city/tram%2Dline/index.html",
        "https://amp.daily.example/amp/city/tram-line.amp",
        "https://daily.example/city/tram-line/amp/?outputType=amp&CMP=share&amp;utm_id=3&ref=home",
        "https://www.google.com.tr/amp/s/daily.example/city/tram-line",
        "https://www.google.com/amp/s/daily.example/city/tram-line%3famp%26utm_id%3d3",
        "https://web.archive.org/web/2024id_/http://daily.example/city/tram-line?feature=shared",
        "https://l.threads.com/?u=https%3A%2F%2Fdaily.example%2Fcity%2Ftram-line%3Funlocked_article_code%3D1.x",
        "https://daily-example.cdn.ampproject.org/v/s/daily.example/city/tram-line?amp_js_v=0.1",
        "https://l.facebook.com/l.php?u=https%3A%2F%2Fgoogle.com%2Furl%3Fq%3Dhttp%3A%2F%2Fdaily.example%2Fcity%2Ftram-line",
    ] {
        assert_eq!(canonical(spelling), "https://daily.example/city/tram-line", "{spelling}");
    }
    assert_eq!(
        canonical("http://a.example/%c3%a7ay?b=2&a=x+y"),
        canonical("http://a.example/çay?a=x%20y&b=2")
    );
    assert_eq!(canonical("http://a.example/?a=1&amp;amp;b=2"), canonical("http://a.example/?a=1&b=2"));
    assert_eq!(
        canonical("https://x.com/a/status/1?s=20"),
        canonical("https://mobile.twitter.com/a/status/1")
    );
}

#[test]
fn different_addresses_stay_apart() {
    for (one, other) in [
        ("https://bit.ly/aBc", "https://bit.ly/abc"),
        ("https://a.example/?st=1", "https://a.example/?st=2"),
        ("https://a.example/?feature=tram", "https://a.example/?feature=ferry"),
        ("https://google.com/amp/s/a.example/read%3Fid%3D1", "https://a.example/read?id=2"),
        ("https://a.example/a%2Fb", "https://a.example/a/b"),
        ("https://a.example/%E7ay", "https://a.example/%F0ay"),
        ("https://a.example/read?ref=1", "https://a.example/read?ref=2"),
        ("https://a.example/?s=tram", "https://a.example/?s=ferry"),
        ("https://a.example/?q=a%26b", "https://a.example/?q=a&b"),
        ("https://a.example/#!/one", "https://a.example/#!/two"),
        ("https://a.example:8443/x", "https://a.example/x"),
        ("https://a.example/tag/amp", "https://a.example/tag"),
        ("https://a.example/amp", "https://a.example"),
        ("https://amp.com.au/x", "https://m.com.au/x"),
        ("https://sport.a.example/x", "https://a.example/x"),
        ("https://a.example/login?url=https://b.example/x", "https://b.example/x"),
        ("https://google.a.example/url?q=https://b.example/x", "https://b.example/x"),
    ] {
        assert_ne!(canonical(one), canonical(other));
    }
}

#[test]
fn only_web_addresses_parse() {
    for address in [
        "javascript:alert(1)",
        "ftp://a.example/x",
        "",
        "story",
        "./a.example/x",
        "https://%2e/x",
        "https://a&b.example",
        "me@a.example",
        "http://a.example/\0",
    ] {
        assert_eq!(CanonicalUrl::parse(address), Err(InvalidUrl), "{address}");
    }
}

#[test]
fn punctuation_around_a_link_is_not_part_of_it() {
    for text in
        ["(http://a.example/x).", "“https://a.example/x”", "see:https://a.example/x, ok", "a.example/x❤️"]
    {
        assert_eq!(in_text(text), [CanonicalUrl::parse("a.example/x").unwrap()], "{text}");
    }
    assert_eq!(in_text("https://a.example/Ferry_(ship)!")[0].as_str(), "https://a.example/Ferry_(ship)");
    assert_eq!(in_text("either/or, 3.5/5, U.S/E.U"), []);
}

#[test]
fn a_cut_link_and_an_expanded_wrapper_are_left_out() {
    let mut tweet =
        Tweet::new(TweetId::new("1").unwrap(), "RT @a: https://t.co/abc and https://a.example/wor…");
    tweet.urls = vec!["https://a.example/x".into()];
    assert_eq!(of_tweet(&tweet), [CanonicalUrl::parse("a.example/x").unwrap()]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 4000, ..ProptestConfig::default() })]

    #[test]
    fn a_canonical_address_is_its_own_canonical_form(
        address in "https?://(www\\.|m\\.|amp\\.){0,2}[a-cx]\\.(com|co\\.uk)(/([a-cç.]|amp|\\.amp|index\\.html|%2[0F5]|%C3|%a7){0,3}){0,4}(\\?([ab=&+]|ref|utm_|%26){0,8})?(#[!/a]{0,3})?"
    ) {
        let once = canonical(&address);
        prop_assert_eq!(canonical(&once), once);
    }

    #[test]
    fn links_found_in_any_text_hold_no_space_or_control(text in "(\\PC|http://|www\\.|\\.com/|%00|%0a| ){0,30}") {
        for link in in_text(&text) {
            prop_assert!(!link.as_str().contains(|c: char| c.is_control() || c.is_whitespace()));
        }
    }
}
