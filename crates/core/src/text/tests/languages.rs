use super::kept;
use crate::text::Language::{self, English, Other, Turkish};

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
        ("El ferry encalló cerca de la costa", Other),
        ("Die Fähre ist auf Grund gelaufen", Other),
        ("Паром сел на мель", Other),
    ];
    for (text, language) in texts {
        assert_eq!(Language::detect(text), language, "{text}");
    }
}

#[test]
fn a_code_decides_unless_it_names_no_language() {
    let of = |code| Language::of(code, "bugün hava çok güzel");
    assert_eq!([of(Some("en-GB")), of(Some("TR_tr")), of(Some("de"))], [English, Turkish, Other]);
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
