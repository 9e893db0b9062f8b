use super::{kept, lemmas};
use crate::text::Language::{English, Other, Turkish};

#[test]
fn stretched_words_shrink() {
    assert_eq!(lemmas("cooool Goooal yesss HELPPPP", English), "cool goal yes help");
    assert_eq!(lemmas("çoook depremmm güzeeelll", Turkish), "çok deprem güzel");
}

#[test]
fn slips_of_one_letter_are_mended() {
    for slip in ["earthqauke", "earhquake", "earthquakke", "earthquske"] {
        assert_eq!(kept(slip, English), "earthquak", "{slip}");
    }
    assert_eq!(lemmas("goverment beleive", English), "government believe");
    assert_eq!(lemmas("deprme şampyonluk portesto", Turkish), "deprem şampiyonluk protesto");
}

#[test]
fn names_acronyms_and_rare_words_are_left_alone() {
    let text = "Goverment @goverment nadella pichai IEEE XVIII VIII derails";
    assert_eq!(lemmas(text, English), "goverment goverment nadella pichai ieee xviii viii derail");
    assert_eq!(lemmas("Depram Kestrel", Turkish), "depram kestrel");
    assert_eq!(lemmas("Schifffahrt goverment", Other), "schifffahrt goverment");
}
