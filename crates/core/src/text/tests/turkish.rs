use super::{kept, lemmas};
use crate::text::Language::Turkish;

#[test]
fn suffixes_come_off_in_order() {
    assert_eq!(lemmas("anayasamızın evlerimizdekilerden öğrencisiydi", Turkish), "anayasa ev öğrenci");
    assert_eq!(lemmas("gelemeyeceklerini yapılmıştı okuyabilirsiniz", Turkish), "gel yap oku");
    assert_eq!(kept("anayasamızın", Turkish), "anaya");
}

#[test]
fn changed_stems_are_restored() {
    assert_eq!(lemmas("kitabı rengi çocuğa gidiyor", Turkish), "kitap renk çocuk git");
    assert_eq!(lemmas("ağzı şehrin kaybı hakkını", Turkish), "ağız şehir kayıp hak");
    assert_eq!(lemmas("başlıyor söylüyor diyecek bana", Turkish), "başla söyle de ben");
}

#[test]
fn a_suffix_must_be_in_harmony_and_in_its_place() {
    use crate::text::turkish::root;
    assert_eq!([root("kitaplar", false), root("saatler", false)], [Some("kitap"), Some("saat")]);
    for wrong in ["kitapler", "saatlar", "kitapda", "kitablar", "kitaptanımız"] {
        assert_eq!(root(wrong, false), None, "{wrong}");
    }
}

#[test]
fn turkish_typed_without_its_letters_gets_them_back() {
    assert_eq!(lemmas("ogrencilerin secimlerde kitabi ISIK", Turkish), "öğrenci seçim kitap ışık");
    assert_eq!(kept("cocuklar icin buyuk yangin", Turkish), kept("ÇOCUKLAR İÇİN BÜYÜK YANGIN", Turkish));
}

#[test]
fn names_lose_their_endings_and_nothing_else() {
    assert_eq!(lemmas("Ankara'da Putin Biden Gülen'in Adana", Turkish), "ankara putin biden gülen adana");
    assert_eq!(kept("putinin twitterda Trumpın", Turkish), "putin twitter trump");
}

#[test]
fn words_that_fold_onto_stopwords_are_kept() {
    assert_eq!(kept("şu su oldu öldü", Turkish), "su olum");
}
