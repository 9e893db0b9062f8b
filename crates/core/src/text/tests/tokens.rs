use super::{kept, lemmas};
use crate::text::Language::{English, Other, Turkish};
use crate::text::{Origin, Term, fold, frequency, hashtag_words, lowercase, sentences, tokens};

#[test]
fn links_stopwords_and_the_marks_of_reposting_leave_no_terms() {
    let text =
        "RT: The ferries are sinking https://t.co/Ab1 (www.news.example/a) via bit.ly/x1 pic.twitter.com/z";
    assert_eq!(kept(text, English), "ferri sink");
    assert_eq!(kept("stormhttp://t.co/a “https://t.co/b”flood http…", English), "storm flood");
    assert_eq!(kept("storm.Flood U.S./China 3.5/5", English), "storm flood usa china 3.5 5");
}

#[test]
fn an_entity_is_the_character_that_it_stands_for() {
    assert_eq!(kept("fish &amp; chips &lt;3 &amp;quot;cod&amp;quot; don&#39;t", English), "fish chip 3 cod");
    assert_eq!(kept("T&uuml;rkiye caf&eacute;", Turkish), kept("Türkiye café", Turkish));
}

#[test]
fn spellings_of_one_thing_share_its_terms() {
    let spellings: [&[&str]; 10] = [
        &["AT&T", "AT&amp;T", "at&t", "#ATT", "AT&T's"],
        &["U.S.", "US", "USA", "U.S.A.", "u.s."],
        &["WhatsApp", "#WhatsApp", "whatsapp", "#whatsapp", "@WhatsApp", "WHATSAPP", "𝐖𝐡𝐚𝐭𝐬𝐀𝐩𝐩"],
        &["$19 billion", "19 billion", "$19bn", "19.0 billions"],
        &["3.2", "3,2", "$3.20"],
        &["1000", "1,000", "1.000", "1,000.00"],
        &["F-16", "F16", "#f16"],
        &["COVID-19", "covid19", "#Covid_19"],
        &["Ankara", "Ankara'da", "ANKARA’NIN", "#ankara"],
        &["$AAPL", "AAPL", "$aapl"],
    ];
    for group in spellings {
        let first = kept(group[0], English);
        assert_ne!(first, "");
        for spelling in group {
            assert_eq!([kept(spelling, English), kept(spelling, Turkish)], [&*first; 2], "{spelling}");
        }
    }
}

#[test]
fn different_things_keep_different_terms() {
    assert_eq!(kept("3.2 32 0.320 10 100 5G 5 31.12.2020 us", English), "3.2 32 0.32 10 100 5g 5 31.12.2020");
}

#[test]
fn a_token_knows_where_and_how_it_was_written() {
    let found = tokens("é #BigStorm @bbc_news $T a@b", English);
    let found: Vec<_> = found.iter().map(|token| (&*token.text, token.span.start, token.origin)).collect();
    let expected = [
        ("é", 0, Origin::Word),
        ("Big", 4, Origin::Hashtag),
        ("Storm", 7, Origin::Hashtag),
        ("bbc", 14, Origin::Mention),
        ("news", 18, Origin::Mention),
        ("T", 24, Origin::Cashtag),
        ("a", 26, Origin::Word),
        ("b", 28, Origin::Word),
    ];
    assert_eq!(found, expected);
}

#[test]
fn hashtags_split_by_case_and_by_word_frequencies() {
    let words = |tag, language| hashtag_words(tag, language).join(" ");
    assert_eq!(words("#BBCNews2014", English), "bbc news 2014");
    assert_eq!(words("prayforboston", English), "pray for boston");
    assert_eq!(words("#BREAKINGNEWS", English), "breaking news");
    assert_eq!(words("#İstanbulIşıkları", Turkish), "istanbul ışıkları");
    assert_eq!(words("#HeavyFog", English), "heavy fog");
    assert_eq!(words("#yanginamudahale", Turkish), "yangina mudahale");
}

#[test]
fn a_hashtag_that_is_one_word_or_name_stays_whole() {
    for tag in ["therapist", "carpet", "nadella", "YouTube", "iPhone", "BioNTech", "ChatGPT", "UFOs"] {
        assert_eq!(hashtag_words(tag, English), [tag.to_lowercase()]);
    }
}

#[test]
fn english_lemmas_undo_regular_inflection_but_not_names() {
    assert_eq!(lemmas("studies hoped running boxes news Gates", English), "study hope run box news gates");
}

#[test]
fn casing_knows_both_turkish_i_and_folding_joins_them() {
    assert_eq!(lowercase("IŞIK İZMİR", Turkish), "ışık izmir");
    assert_eq!(lowercase("IRIS İzmir i\u{307}zmir", English), "iris izmir izmir");
    assert_eq!(fold("IŞIK İzmir ığdır Straße cafe\u{301}"), "isik izmir igdir strasse cafe");
    assert_eq!(fold("भूकंप 지진 ガス"), "भूकंप 지진 ガス");
}

#[test]
fn a_language_without_lists_loses_its_shortest_words() {
    assert_eq!(kept("Qeveria do të rrisë TVSH në Shkodër", Other), "qeveria rrise tvsh shkoder");
    assert_eq!(kept("Взрыв, भूकंप 東京", Other), "взрыв भूकंप 東京");
}

#[test]
fn frequencies_rank_terms_and_have_a_floor() {
    let of = |word, language| frequency(Term::of(&kept(word, language)), language);
    assert!(of("people", English) > 20.0 * of("earthquakes", English));
    assert!(of("earthquakes", English) > 20.0 * of("Xqzvk", English));
    assert!(of("depremde", Turkish) > 20.0 * of("depremde", English));
    assert!(of("Xqzvk", Other) > 0.0);
}

#[test]
fn a_term_hashes_alike_in_every_release() {
    // The XXH3 reference's value for no bytes.
    assert_eq!(Term::of(""), Term(0x2d06_8005_38d3_94c2));
}

#[test]
fn sentences_end_at_stops_but_not_at_titles_initials_or_ordinals() {
    let text = "Ferry aground\nDr. J. Reed paid $3.2 million in the U.S. Senate. \"Why?\" he asked,\nand left. \
                2. Dünya Savaşı bitti! 地震。津波。 ***";
    let expected = [
        "Ferry aground",
        "Dr. J. Reed paid $3.2 million in the U.S. Senate.",
        "\"Why?\" he asked,\nand left.",
        "2. Dünya Savaşı bitti!",
        "地震。",
        "津波。",
    ];
    assert_eq!(sentences(text), expected);
}
