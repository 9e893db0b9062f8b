use reqwest::Method;

use crate::app::story::{URL, article, link, tweet};
use crate::app::{Reply, TestApp};

#[tokio::test]
async fn csv_and_json_lines_hold_the_whole_list() {
    let app = TestApp::new().await;
    app.load(&[article()], &Vec::from_iter((0..2001).map(|id| link(&id.to_string())))).await;
    let csv = Reply::of(app.request(Method::GET, "/articles/tram/tweets").header("accept", "text/csv")).await;
    assert!(csv.text.starts_with("\u{FEFF}id,kind,score,"));
    assert_eq!(csv.text.lines().collect::<std::collections::HashSet<_>>().len(), 2002);
    assert_eq!(app.get("/articles/tram/tweets?format=jsonl").await.text.lines().count(), 2001);
    assert_eq!(app.get("/articles/tram/tweets?format=jsonl&limit=1000").await.text.lines().count(), 1000);
    app.get("/articles/none/tweets?format=csv").await.problem(404, "unknown_article");
}

#[tokio::test]
async fn no_cell_can_run_as_a_formula() {
    let app = TestApp::new().await;
    app.load(&[article()], &[tweet("-1", &format!("=1+1;@SUM(A1)\n+çığ {URL}"))]).await;
    let text = app.get("/articles/tram/tweets?format=csv").await.text;
    let row = csv::Reader::from_reader(text.as_bytes()).records().next().unwrap().unwrap();
    assert_eq!((&row[0], &row[6]), ("'-1", format!("'=1+1;'@SUM(A1)\n'+çığ {URL}").as_str()));
}
