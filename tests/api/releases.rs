//! What earlier releases stored. `scripts/release_backup.sh` adds a release, whose files then never change.

use std::fs;

use serde_json::Value;

use crate::app::{TestApp, open_folder, printed};

/// Machines differ in the last digits of a score.
const TOLERANCE: f64 = 1e-4;

/// A later release may add fields.
fn still_says(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| still_says(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| still_says(now, then))
        }
        _ => now.as_f64().zip(then.as_f64()).map_or(now == then, |(now, then)| (now - then).abs() < TOLERANCE),
    }
}

#[tokio::test]
async fn the_backup_of_every_release_gives_the_scores_and_counts_that_it_gave_then() {
    let mut app = TestApp::private().await;
    let mut compared = 0;
    for release in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/releases")).unwrap() {
        let release = release.unwrap().path();
        app.process.terminate();
        app.data_dir = open_folder();
        printed(app.command(&["restore"]).arg(release.join("backup.gz")));
        app.restart().await;
        app.settle().await;
        crate::classifiers::trained(&app, "desk").await;
        let answers = fs::read_to_string(release.join("answers.txt")).unwrap();
        for [request, then] in Vec::from_iter(answers.lines()).as_chunks().0 {
            let now = match request.split_once(' ').filter(|(_, body)| !body.is_empty()) {
                Some((path, body)) => app.post_bytes(path, body.to_owned()).await.ok(),
                None => app.get(request.trim()).await.ok(),
            };
            assert!(still_says(&now, &then.parse().unwrap()), "{release:?}: {request} gave\n{then}\nand now\n{now}");
            compared += 1;
        }
    }
    assert!(compared >= 10);
}
