use strum::VariantArray;

use super::*;
use crate::learn::encoder::{Embedding, EncoderId};
use crate::records::Example;
use crate::text::Language::{self, English, Turkish};

fn example(text: &str, label: &str) -> Example {
    Example { text: text.into(), label: label.into() }
}

/// Ten examples for each of two labels.
fn examples() -> Vec<Example> {
    let days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];
    let texts = [
        ("heavy rain", "weather"),
        ("rain and wind", "weather"),
        ("late goal", "sport"),
        ("goal and win", "sport"),
    ];
    days.iter()
        .flat_map(|day| texts.map(|(text, label)| example(&format!("{text} on {day}"), label)))
        .collect()
}

fn reading(text: &str, language: Language) -> Reading {
    Reading::new(text, language, None)
}

fn train(recipe: &Recipe, read: impl Fn(&str) -> Reading) -> (CustomClassifier, Report, Option<Report>) {
    let set = TrainingSet::new(&examples(), Some("en")).unwrap();
    let readings: Vec<_> = set.texts().iter().map(|(text, _)| read(text)).collect();
    Trainer { set: &set, readings: &readings, checkpoint: &|| Ok(()) }.custom(recipe).unwrap()
}

#[test]
fn every_algorithm_learns_and_reports() {
    for algorithm in Algorithm::VARIANTS
        .iter()
        .copied()
        .filter(|&algorithm| algorithm != Algorithm::Transformer)
        .map(Some)
        .chain([None])
    {
        let (classifier, report, _) =
            train(&Recipe { algorithm, features: None }, |text| reading(text, English));
        let prediction = classifier.predict(&[("More rain", English)], None, None).unwrap().remove(0);
        assert_eq!(prediction.label, "weather", "{algorithm:?}");
        assert!(prediction.probability("weather") > 0.5 && prediction.probability("weather") < 1.0);
        assert!(
            report.macro_f1 > 0.8 && algorithm.is_none_or(|asked| asked == report.algorithm),
            "{report:?}"
        );
        assert_eq!((&*report.classes[0].label, &*report.classes[0].telling_terms[0]), ("sport", "goal"));
    }
}

#[test]
fn a_model_trained_with_one_encoder_never_runs_with_another() {
    // The embeddings contradict the words of the text below, so the label shows which were used.
    let embedded = |text: &str, encoder, is_rain: bool| {
        let vector = vec![f32::from(is_rain), f32::from(!is_rain)];
        Reading::new(text, English, Some(Embedding { encoder: EncoderId(encoder), vector }))
    };
    let recipe = Recipe { algorithm: None, features: Some(vec![FeatureGroup::Embeddings]) };
    let (classifier, _, on_words) = train(&recipe, |text| embedded(text, 1, text.contains("rain")));
    assert!(on_words.is_some());
    for (reading, expected) in [
        (embedded("goal", 1, true), ("weather", true)),
        (embedded("goal", 2, true), ("sport", false)),
        (reading("goal", English), ("sport", false)),
    ] {
        let prediction = classifier.suited_to(&reading).predict(&reading);
        assert_eq!((&*prediction.label, prediction.used_encoder), expected);
    }
}

#[test]
fn examples_that_cannot_be_learnt_from_are_refused() {
    let refusal = |examples: &[Example]| TrainingSet::new(examples, None).unwrap_err();
    let with = |extra: Vec<Example>| [examples(), extra].concat();
    assert_eq!(refusal(&examples()[..2]), InvalidTraining::TooFewLabels);
    assert_eq!(refusal(&with(vec![example(" ", "sport")])), InvalidTraining::EmptyText(21));
    assert_eq!(refusal(&with(vec![example("fog", "")])), InvalidTraining::BadLabel(21));
    let repeated = with(vec![example("vote", "politics"); 9]);
    assert_eq!(refusal(&repeated), InvalidTraining::TooFewExamples { label: "politics".into(), found: 1 });
}

#[test]
fn the_built_in_classifiers_read_both_languages_without_an_encoder() {
    for (builtin, text, language, label) in [
        (Builtin::GoodBad, "Factory fire kills three workers", English, "bad"),
        (Builtin::GoodBad, "Scientists celebrate a cure for the rare illness", English, "good"),
        (Builtin::GoodBad, "Fabrika yangınında üç işçi öldü", Turkish, "bad"),
        (Builtin::GoodBad, "Genç sporcu altın madalya kazandı", Turkish, "good"),
        (Builtin::News, "Police arrest suspect after bank robbery, officials say", English, "news"),
        (Builtin::News, "i need a nap and my coffee lol", English, "other"),
        (Builtin::News, "Valilik: Patlamada iki kişi yaralandı", Turkish, "news"),
        (Builtin::News, "kanka ben çok yoruldum ya", Turkish, "other"),
        (Builtin::Sentiment, "I love this, what wonderful people!", English, "positive"),
        (Builtin::Sentiment, "This is a disgrace and I hate it", English, "negative"),
        (Builtin::Sentiment, "The council meets on Thursday", English, "neutral"),
        (Builtin::Sentiment, "Harika olmuş, çok teşekkürler!", Turkish, "positive"),
        (Builtin::Sentiment, "Tam bir rezalet, yazıklar olsun", Turkish, "negative"),
        (Builtin::Category, "The striker scored twice in the league", English, "sports"),
        (Builtin::Category, "Faiz kararı sonrası borsada dolar etkisi", Turkish, "business"),
    ] {
        assert_eq!(builtin.predict(&reading(text, language)).label, label, "{text}");
    }
}

#[test]
fn a_label_is_sure_only_with_a_clear_lead_in_a_language_that_can_be_read() {
    let is_sure = |text, language| Builtin::GoodBad.predict(&reading(text, language)).sure;
    assert!(is_sure("Factory fire kills three workers", English));
    assert!(!is_sure("Mayor wins the vote but loses his deputy", English));
    assert!(!is_sure("Factory fire kills three workers", Language::Other));
    let classes = |title| ArticleClasses::of(title, "", English, None).tone;
    assert_eq!(
        [classes("Factory fire kills three workers"), classes("Mayor wins the vote but loses his deputy")],
        [Some(Tone::Bad), None]
    );
}

#[test]
fn the_committed_models_fit_the_committed_examples() {
    for builtin in Builtin::VARIANTS {
        let models = builtin.models();
        assert_eq!(models.with_encoder.report.examples, models.english.report.examples);
        for (language, trained) in [(English, &models.english), (Turkish, &models.turkish)] {
            let set = WrittenExamples::set(&[&written_examples(language)], builtin.name()).unwrap();
            let stale = "run `newsecho models builtins`";
            assert_eq!(trained.report.examples, set.classes.len(), "{stale}");
            let examples = set.texts().into_iter().zip(&set.classes).step_by(5);
            let right = examples.filter(|((text, _), class)| {
                builtin.predict(&reading(text, language)).label == set.labels[**class]
            });
            assert!(right.count() * 5 * 10 >= set.classes.len() * 8, "{builtin:?} in {language:?}: {stale}");
        }
    }
    let mut categories: Vec<&str> = Category::VARIANTS.iter().map(Into::into).collect();
    categories.sort_unstable();
    assert_eq!(Builtin::Category.models().turkish.classifier.labels, categories);
    assert_eq!(Builtin::Category.models().english.classifier.labels, categories);
}

fn written_examples(language: Language) -> WrittenExamples {
    let paths = std::fs::read_dir(format!("assets/classify/{}", language.code()))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let texts = paths.filter(|path| path.extension().is_some_and(|ending| ending == "txt"));
    WrittenExamples { language, files: texts.map(|path| std::fs::read_to_string(path).unwrap()).collect() }
}
