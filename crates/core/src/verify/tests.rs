use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::learn::encoder::{Embedding, EncoderId};
use crate::text::Language::{English, Turkish};

const ARTICLES: [(&str, &str); 4] = [
    (
        "Night tram derails on Larkspur Viaduct",
        "A tram derailed on Larkspur Viaduct. Engineers blamed a cracked rail.",
    ),
    ("Bakers protest flour tariff", "Bakers marched against the tariff on imported flour."),
    ("A long evening for commuters", "Commuters walked home after a tram derailed on Larkspur Viaduct."),
    ("", ""),
];

fn document(key: i64, article: usize, embedding: Option<Embedding>) -> Document {
    Document::new(key, ARTICLES[article].0, ARTICLES[article].1, English, embedding)
}

fn index() -> Index {
    let mut index = Index::default();
    (0..ARTICLES.len()).for_each(|article| index.insert(document(article as i64, article, None)));
    index
}

fn found(index: &Index, text: &str, mode: Mode) -> Vec<(i64, bool)> {
    let hits = index.search(&Claim::new(text, English, None), &Search::new(mode, 5));
    hits.iter().map(|hit| (hit.key, hit.covers())).collect()
}

fn embedding(encoder: i64, vector: [f32; 2]) -> Option<Embedding> {
    Some(Embedding { encoder: EncoderId(encoder), vector: vector.into() })
}

#[test]
fn a_shared_word_makes_an_article_close_but_not_covering() {
    let claim = "Engineers say a cracked rail derailed the night tram on Larkspur Viaduct";
    assert_eq!(found(&index(), claim, Mode::Hybrid)[0], (0, true));
    assert_eq!(found(&index(), "We are out of flour again", Mode::Hybrid), [(1, false)]);
    assert_eq!(found(&index(), "", Mode::Hybrid), []);
}

#[test]
fn the_papers_modes_need_the_headline_to_match_their_own_keywords() {
    let (plain, tagged) = ("Tram derailed on Larkspur Viaduct", "#TramDerailed #LarkspurViaduct");
    for (text, mode, covered) in [
        (plain, Mode::Keywords, true),
        (plain, Mode::Hashtags, false),
        (plain, Mode::Both, true),
        (tagged, Mode::Keywords, false),
        (tagged, Mode::Hashtags, true),
        (tagged, Mode::Both, true),
    ] {
        let mut hits = found(&index(), text, mode);
        hits.sort_unstable();
        assert_eq!(hits, [(0, covered), (2, false)], "{text} by {mode}");
    }
}

#[test]
fn embeddings_rank_articles_without_shared_words_but_only_within_one_encoder() {
    let mut index = Index::default();
    index.insert(document(0, 0, None));
    index.insert(document(0, 0, embedding(1, [0.8, 0.6])));
    index.insert(document(1, 1, embedding(1, [0.0, 1.0])));
    index.insert(document(2, 2, embedding(2, [1.0, 0.0])));
    let claim = Claim::new("Streetcar jumps its tracks", English, embedding(1, [1.0, 0.0]));
    let hits = index.search(&claim, &Search::new(Mode::Hybrid, 5));
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| (hit.key, hit.used_encoder))), [(0, true), (1, true)]);
}

#[test]
fn turkish_claims_match_other_forms_of_their_words() {
    let mut index = index();
    index.insert(Document::new(
        9,
        "Zeytinburnu'nda tramvay raydan çıktı, vatman yaralandı",
        "",
        Turkish,
        None,
    ));
    let claim =
        Claim::new("ZEYTİNBURNU tramvayı raydan çıkmış, vatmanın yaralandığı söyleniyor", Turkish, None);
    let hits = index.search(&claim, &Search::new(Mode::Hybrid, 1));
    assert_eq!((hits[0].key, hits[0].covers()), (9, true));
}

#[test]
fn the_best_sentence_is_the_bodys_closest_or_else_the_title() {
    let (title, body) = ARTICLES[0];
    let best = |text| Claim::new(text, English, None).best_sentence(title, body, English);
    assert_eq!(best("The tram hit a cracked rail"), "Engineers blamed a cracked rail.");
    assert_eq!(best("What a night"), title);
}

#[test]
fn evaluation_counts_claims_and_noise_apart() {
    let text = |text, answers: &[i64]| (Claim::new(text, English, None), answers.to_vec());
    let texts = [text(ARTICLES[0].1, &[0]), text("flour", &[2]), text("Lentil soup", &[])];
    let expected =
        Evaluation { map_at_5: 0.5, ndcg_at_5: 0.5, claims_covered: 0.5, noise_covered: Some(0.0) };
    assert_eq!(Evaluation::of(&index(), Mode::Hybrid, &texts), expected);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn an_index_that_was_edited_answers_as_one_built_afresh(
        edits in prop::collection::vec((0..5_i64, prop::option::of(0..ARTICLES.len())), 0..20),
    ) {
        let (mut edited, mut fresh) = (Index::default(), Index::default());
        let mut last = std::collections::BTreeMap::new();
        for (key, article) in edits {
            match article {
                Some(article) => edited.insert(document(key, article, None)),
                None => edited.remove(key),
            }
            last.insert(key, article);
        }
        last.iter().filter_map(|(&key, &article)| Some(document(key, article?, None))).for_each(|kept| fresh.insert(kept));
        let (claim, search) = (Claim::new("Bakers on a derailed tram", English, None), Search::new(Mode::Hybrid, 3));
        prop_assert_eq!(edited.search(&claim, &search), fresh.search(&claim, &search));
    }
}

fn verdict(index: &Index, text: &str) -> (Verdict, Option<Differences>) {
    let hit = index.search(&Claim::new(text, English, None), &Search::new(Mode::Hybrid, 1)).remove(0);
    assert_eq!(hit.covers(), hit.score >= 0.5);
    (hit.verdict, hit.differs)
}

#[test]
fn a_like_event_elsewhere_is_a_near_miss_that_says_what_differs() {
    let mut index = index();
    let body = "A night tram derailed on a cracked rail in Oakhaven, and engineers closed the viaduct.";
    index.insert(Document::new(0, "Night tram derails on viaduct in Oakhaven", body, English, None));
    let claim = "Engineers closed the viaduct after a night tram derailed on a cracked rail in";
    assert_eq!(verdict(&index, &format!("{claim} Oakhaven")), (Verdict::Covered, None));
    let differs = Differences {
        names: vec!["Port Selwyn".into()],
        words: Vec::new(),
        instead: vec!["Oakhaven".into()],
    };
    assert_eq!(verdict(&index, &format!("{claim} Port Selwyn")), (Verdict::NearMiss, Some(differs)));
}

#[test]
fn an_article_covers_its_own_headline_however_plain() {
    let mut index = index();
    index.insert(Document::new(9, "It is over", "", English, None));
    assert_eq!(verdict(&index, "IT IS OVER!").0, Verdict::Covered);
}

#[test]
fn a_turkish_claim_about_another_town_is_a_near_miss() {
    let (mut index, rest) = (index(), "6,6 büyüklüğünde deprem: 20 bina yıkıldı, enkazda arama sürüyor");
    index.insert(Document::new(9, &format!("İzmir'de {rest}"), "", Turkish, None));
    let claim = Claim::new(&format!("Malatya'da {rest}"), Turkish, None);
    let differs = index.search(&claim, &Search::new(Mode::Hybrid, 1)).remove(0).differs.unwrap();
    assert_eq!([differs.names, differs.instead], [["Malatya"], ["İzmir"]]);
}
