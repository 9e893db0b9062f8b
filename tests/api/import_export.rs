use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::app::story::{TITLE, article, chat, link, talk};
use crate::app::{TestApp, newsecho};

/// Whether it succeeded, and all that it printed.
fn run(app: &TestApp, folder: &Path, arguments: &str) -> (bool, String) {
    let mut command = newsecho();
    let output = command
        .args(arguments.split(' '))
        .args(["--server", &app.process.address])
        .current_dir(folder)
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[tokio::test]
async fn import_goes_on_after_a_bad_file_and_is_safe_to_repeat() {
    let (app, folder) = (TestApp::new().await, tempfile::tempdir().unwrap());
    fs::write(folder.path().join("dates.csv"), "id,text,date\n1,a,03/04/2024").unwrap();
    fs::write(folder.path().join("good.jsonl"), format!("{}\n{{}}", link("2"))).unwrap();
    fs::write(folder.path().join("news.json"), article().to_string()).unwrap();

    let (succeeded, printed) = run(&app, folder.path(), "import dates.csv absent.csv good.jsonl");
    for line in [
        "`--date-order dmy`",
        "absent.csv: cannot open",
        "good.jsonl: 1 inserted",
        "good.jsonl:2: ",
        "2 of 3 files failed",
    ] {
        assert!(!succeeded && printed.contains(line), "{printed}");
    }
    let (succeeded, printed) = run(&app, folder.path(), "import dates.csv good.jsonl --date-order dmy");
    assert!(succeeded && printed.contains("good.jsonl: 0 inserted, 0 updated, 1 duplicates"), "{printed}");
    assert!(run(&app, folder.path(), "import --as articles news.json").0);
    assert_eq!(app.counted("tram").await, "2 |");
}

#[tokio::test]
async fn export_has_ids_scores_and_settings_but_no_text() {
    let (app, folder) = (TestApp::new().await, tempfile::tempdir().unwrap());
    let textless = json!({"id": "a/b", "url": "https://daily.example/b"});
    app.post("/articles?fetch=false", textless).await.expect(201);
    app.load(&[article()], &[link("=1"), talk("2"), chat("3")]).await;
    assert_eq!(run(&app, folder.path(), "export study"), (true, "study: 2 matches of 2 articles\n".into()));

    let [matches, study] = ["matches.csv", "study.json"]
        .map(|name| fs::read_to_string(folder.path().join("study").join(name)).unwrap());
    assert!(matches.starts_with("article,tweet_id,kind,score,marked\n"));
    assert!(matches.contains("\ntram,'=1,linked,0.") && matches.contains("\ntram,2,related,"), "{matches}");
    assert!(!matches.contains("Goodness") && !study.contains(TITLE));
    let study: Value = serde_json::from_str(&study).unwrap();
    let threshold = app.get("/articles/tram/popularity").await.ok()["count_threshold"].clone();
    assert_eq!(
        (&study["release"], &study["articles"][1]["matcher"]["count_threshold"]),
        (&json!(env!("CARGO_PKG_VERSION")), &threshold)
    );
    assert!(!run(&app, folder.path(), "export study").0);
}
