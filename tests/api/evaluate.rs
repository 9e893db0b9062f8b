//! `newsecho evaluate` on sets of claims and of classes.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::app::story::{TITLE, article};
use crate::app::{newsecho, printed, refusal};
use crate::classifiers::examples;

fn write(root: &Path, file: &str, lines: &[impl ToString]) {
    let path = root.join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, Vec::from_iter(lines.iter().map(ToString::to_string)).join("\n")).unwrap();
}

/// The table's rows, without their padding.
fn evaluated(root: &Path) -> Vec<String> {
    let table = printed(newsecho().arg("evaluate").arg(root));
    table.lines().map(|row| Vec::from_iter(row.split_whitespace()).join(" ")).collect()
}

#[test]
fn verification_is_measured_by_map_and_ndcg() {
    let folder = tempfile::tempdir().unwrap();
    let (root, text) = (folder.path(), |id: &str, text: &str| json!({"id": id, "text": text}));
    assert!(refusal(newsecho().arg("evaluate").arg(root)).contains("`verification`"));
    let second = json!({"id": "second", "title": "A new tram"});
    write(root, "verification/trams-en/articles.jsonl", &[article(), second]);
    write(root, "verification/trams-en/tweets.jsonl", &[text("1", TITLE), text("2", TITLE)]);
    write(
        root,
        "verification/trams-en/judgments.tsv",
        &["article\ttweet\trelevant", "tram\t1\t1", "second\t2\t1"],
    );
    write(root, "noise/en.jsonl", &[text("1", "Lentil soup")]);
    // One answer is first and the other second: (1 + 1/2) / 2, and (1 + 1/log2(3)) / 2.
    let rows = evaluated(root);
    assert!(rows.contains(&"| trams-en | hybrid | 0.750 | 0.815 | 1.000 | 0.000 |".into()), "{rows:#?}");
}

#[test]
fn classifiers_are_measured_on_the_test_file() {
    let folder = tempfile::tempdir().unwrap();
    let labelled = |examples: &[(&str, &str)]| -> Vec<Value> {
        examples.iter().map(|(text, label)| json!({"text": text, "label": label})).collect()
    };
    let desk = labelled(&[("rain", "weather"), ("goal", "sport"), ("goal", "sport"), ("goal", "weather")]);
    write(folder.path(), "classes/desk/train.jsonl", &examples());
    write(folder.path(), "classes/desk/test.jsonl", &desk);
    write(
        folder.path(),
        "classes/tone/test.jsonl",
        &labelled(&[("Fire kills three", "bad"), ("Hero wins prize", "good")]),
    );
    let rows = evaluated(folder.path());
    assert!(
        rows.iter()
            .any(|row| row.starts_with("| desk |") && row.ends_with("| 0.750 | 0.733 | 1.000 | 0.750 |")),
        "{rows:#?}"
    );
    assert!(
        rows.contains(&"| tone | built-in good-bad | 1.000 | 1.000 | 1.000 | 1.000 |".into()),
        "{rows:#?}"
    );
}
