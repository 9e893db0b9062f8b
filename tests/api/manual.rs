//! What the README and the docs promise.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::app::{TestApp, printed};

#[tokio::test]
async fn the_readmes_curl_lines_show_real_answers_on_the_demo() {
    let app = TestApp::with_options(&["--demo"]).await;
    app.settle().await;
    let run = |line: &str| {
        let line = line.replace("localhost:8080", &app.process.address);
        serde_json::from_str(&printed(Command::new("sh").args(["-c", &line]).env("no_proxy", "*"))).unwrap()
    };
    let lines = include_str!("../../README.md").lines().filter(|line| line.starts_with("curl "));
    let [scores, popularity, topics]: [Value; 3] = Vec::from_iter(lines.map(run)).try_into().unwrap();
    assert_eq!([&scores["scores"][0]["relevant"], &scores["scores"][1]["relevant"]], [true, false]);
    assert!(popularity["linked"].as_u64() > Some(20) && popularity["related"].as_u64() > Some(20));
    assert_eq!(topics["items"].as_array().unwrap().len(), 3);
}

#[test]
fn every_error_code_is_listed_with_its_status() {
    let page = include_str!("../../docs/api.md");
    let codes =
        include_str!("../../src/runtime/codes.rs").lines().filter_map(|line| line.split_once("= code("));
    let codes: Vec<_> = codes.map(|(_, arguments)| arguments.split('"').collect::<Vec<_>>()).collect();
    assert!(codes.len() > 30);
    for code in codes {
        let (row, name) = (format!("| {} |", &code[0][..3]), format!("`{}`", code[1]));
        assert!(page.lines().any(|line| line.starts_with(&row) && line.contains(&name)), "{row} {name}");
    }
}

#[test]
fn links_between_the_pages_lead_to_files() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    for page in pages.chain([root.join("README.md"), root.join("examples/README.md")]) {
        for link in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let target = link.split([')', '#']).next().unwrap();
            let is_there = target.starts_with("https://") || page.parent().unwrap().join(target).exists();
            assert!(is_there, "{} links {target}", page.display());
        }
    }
}
