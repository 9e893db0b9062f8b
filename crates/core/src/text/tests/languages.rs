use super::kept;
use crate::text::Language::{self, *};
use crate::text::{Term, frequency, translations};

#[test]
fn short_name_heavy_and_plainly_typed_texts_are_detected() {
    let texts = [
        ("Erdoğan meets Kılıçdaroğlu in İstanbul", English),
        ("$AAPL $MSFT up 3%", English),
        ("ferry aground", English),
        ("", English),
        ("https://t.co/abc 😀", English),
        ("bugun hava cok guzel", Turkish),
        ("Manchester United'dan Wayne Rooney kararı", Turkish),
        ("SON DAKIKA DEPREM", Turkish),
        ("#depremoldu", Turkish),
        ("El ferry encalló cerca de la costa", Spanish),
        ("A balsa encalhou perto da costa e ninguém ficou ferido", Portuguese),
        ("Die Fähre ist auf Grund gelaufen", German),
        ("Rząd podniósł podatki dla małych firm", Polish),
        ("Паром сел на мель возле Мурманска", Russian),
        ("Пором сів на мілину біля Одеси", Ukrainian),
        ("东京发生强烈地震", Chinese),
        ("東京で強い地震が発生した", Japanese),
        ("Valitsus otsustas tõsta käibemaksu ja see teeb kõik kallimaks", Other),
        ("เกิดแผ่นดินไหวรุนแรงในกรุงเทพ", Other),
    ];
    for (text, language) in texts {
        assert_eq!(Language::detect(text), language, "{text}");
    }
}

#[test]
fn a_code_decides_unless_it_names_no_language() {
    let of = |code| Language::of(code, "bugün hava çok güzel");
    assert_eq!([of(Some("en-GB")), of(Some("TR_tr")), of(Some("de"))], [English, Turkish, German]);
    assert_eq!([of(Some("in")), of(Some("pt-BR")), of(Some("sw"))], [Indonesian, Portuguese, Other]);
    assert_eq!([of(None), of(Some("und")), of(Some("qme")), of(Some(" "))], [Turkish; 4]);
    assert_eq!(Language::ALL.map(|language| Language::from_code(language.code())), Language::ALL);
}

#[test]
fn names_and_numbers_have_the_same_terms_in_english_and_turkish() {
    let names = "Erdoğan Istanbul Galatasaray Ukraine Paris Microsoft Nadella Zelensky 7.8 2023";
    assert_eq!(kept(names, English), kept(names, Turkish));
    assert_eq!(kept("Erdogan Istanbul Gulen", English), kept("Erdoğan'ın İstanbul'da Gülen", Turkish));
    assert_eq!(kept("Microsoft Ukraine Erdoğan", Other), kept("Microsoft Ukraine Erdoğan", English));
}

#[test]
fn a_wrong_guess_changes_only_words_that_both_languages_use() {
    for text in ["rescuers are searching the flooded villages", "kurtarma ekipleri için köylerde çalışıyor"]
    {
        assert_eq!(kept(text, English), kept(text, Turkish));
    }
    assert_eq!([kept("can", English), kept("can", Turkish)], ["", "can"]);
}

#[test]
fn every_listed_language_drops_its_commonest_word_and_knows_how_common_the_others_are() {
    for language in Language::ALL.into_iter().filter(|&language| language != Other) {
        let mut words = crate::text::lexicon::words(language).map(|(word, _)| kept(word, language));
        assert_eq!(words.next().unwrap(), "", "{language:?}");
        let first_term = words.find(|term| !term.is_empty() && !term.contains(' ')).unwrap();
        assert!(frequency(Term::of(&first_term), language) > 1e-4, "{first_term} in {language:?}");
    }
}

#[test]
fn the_forms_of_a_word_meet_with_or_without_their_accents() {
    for (forms, language) in [
        (["inundaciones", "inundación"], Spanish),
        (["Regierungen", "Regierung"], German),
        (["землетрясения", "землетрясение"], Russian),
        (["podatków", "podatki"], Polish),
    ] {
        let [first, second] = forms.map(|form| kept(form, language));
        assert!(!first.is_empty() && first == second, "{first} and {second}");
    }
    assert_eq!(kept("inundación", Spanish), kept("INUNDACION", Spanish));
    assert_eq!(kept("Colorado Microsoft Alvia 7,6", Spanish), kept("Colorado Microsoft Alvia 7.6", English));
}

#[test]
fn scripts_without_spaces_are_split_into_words() {
    assert_eq!(kept("东京发生了强烈地震", Chinese), "东京 发生 强烈 地震");
    assert_eq!(kept("เกิดเหตุในกรุงเทพ", Other).split(' ').next_back(), Some("กรุงเทพ"));
}

#[test]
fn a_term_is_translated_between_any_two_listed_languages() {
    let earthquake =
        [("earthquakes", English), ("terremoto", Italian), ("地震", Chinese), ("depremde", Turkish)];
    let terms = earthquake.map(|(word, language)| (Term::of(&kept(word, language)), language));
    for ((term, from), (expected, to)) in terms.into_iter().flat_map(|one| terms.map(|other| (one, other))) {
        assert!(translations(term, from, to).any(|found| found == expected), "{from:?} to {to:?}");
    }
}

#[test]
fn places_are_known_in_any_language_and_everyday_words_are_none() {
    let is_place = |word, language| crate::text::is_place(Term::of(&kept(word, language)), language);
    assert!(is_place("Taiwan", English) && is_place("Alemania", Spanish) && is_place("Италии", Russian));
    assert!(!is_place("nice", English) && !is_place("anger", English) && !is_place("terremoto", Spanish));
}

#[test]
fn a_compound_meets_its_parts_and_a_name_stays_whole() {
    assert_eq!(kept("Bahnstreik Lokführerstreik", German), kept("Bahn Streik Lokführer Streik", German));
    assert_eq!(kept("Zuckerberg", German), kept("Zuckerberg", English));
}
