use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::text::{Language, Term, fold, language_and_terms, sentences, terms, tokens};

/// What the scanner has rules for, to be thrown together in any order.
#[rustfmt::skip]
const PIECES: [&str; 44] = [
    " ", "\n", "#", "@", "$", "&", ";", "_", "-", ".", ",", "'", "’", "/", "://", "http", "www", "&amp;", "&#39;",
    "&uuml;", "a", "T", "İ", "ı", "ß", "ǅ", "ﬁ", "\u{301}", "\u{200d}", "\u{fe0f}", "東", "😀", "½", "٣", "0", "19",
    "th", "the", "Storm", "news", "kitab", "lar", "ooo", "n't",
];

fn texts() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        9 => prop::sample::select(&PIECES[..]).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

fn languages() -> impl Strategy<Value = Language> {
    prop::sample::select(&Language::ALL[..])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn spans_are_ordered_apart_and_hold_their_text(text in texts(), language in languages()) {
        let mut end = 0;
        for token in tokens(&text, language) {
            prop_assert!(end <= token.span.start && token.span.start < token.span.end);
            prop_assert_eq!(text.get(token.span.clone()), Some(&*token.text));
            prop_assert!(token.term.is_none_or(|term| !term.is_empty()));
            end = token.span.end;
        }
    }

    #[test]
    fn cached_terms_are_those_of_the_tokens(text in texts(), language in languages()) {
        let slow: Vec<Term> = tokens(&text, language).iter().filter_map(|t| t.term.as_deref().map(Term::of)).collect();
        prop_assert_eq!(&terms(&text, language), &slow);
        prop_assert_eq!(&terms(&text, language), &slow);
    }

    #[test]
    fn one_scan_gives_the_language_and_terms_of_two(text in texts()) {
        let language = Language::detect(&text);
        prop_assert_eq!(language_and_terms(None, &text), (language, terms(&text, language)));
    }

    #[test]
    fn a_space_parts_texts_without_changing_their_terms(one in texts(), two in texts(), language in languages()) {
        let apart = [terms(&one, language), terms(&two, language)].concat();
        prop_assert_eq!(terms(&format!("{one} {two}"), language), apart);
    }

    #[test]
    fn a_link_changes_neither_terms_nor_language(text in texts(), path in "[!-~]{0,20}") {
        let linked = format!("{text} https://news.example/{path}");
        let language = Language::detect(&text);
        prop_assert_eq!(Language::detect(&linked), language);
        prop_assert_eq!(terms(&linked, language), terms(&text, language));
    }

    #[test]
    fn folding_twice_is_folding_once(text in texts()) {
        prop_assert_eq!(fold(&fold(&text)), fold(&text));
    }

    #[test]
    fn sentences_lose_no_letter(text in texts()) {
        let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
        prop_assert_eq!(letters(&sentences(&text).concat()), letters(&text));
    }
}

#[test]
fn an_endless_word_is_one_token_without_a_term() {
    for word in ["a".repeat(100_000), format!("e{}", "\u{301}\u{316}".repeat(25_000)), "1,".repeat(50_000)] {
        let found = tokens(&word, Language::Turkish);
        assert_eq!((found.len(), &found[0].term), (1, &None));
    }
}

#[test]
fn threads_that_share_the_cache_get_their_own_answers() {
    std::thread::scope(|scope| {
        for thread in 0..4 {
            scope.spawn(move || {
                for number in (0..5000).map(|n| (n * (thread + 1)).to_string()) {
                    assert_eq!(terms(&number, Language::English), [Term::of(&number)]);
                }
            });
        }
    });
}

#[test]
fn a_link_that_starts_in_another_script_is_passed_like_any_other() {
    for text in ["뉴스.com/a storm", "ﬁ://a storm"] {
        assert_eq!(terms(text, Language::English), terms("storm", Language::English));
    }
}
