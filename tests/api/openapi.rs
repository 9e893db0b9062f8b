use serde_json::Value;

use crate::app::TestApp;

fn references(value: &Value) -> Vec<&str> {
    match value {
        Value::Object(fields) => fields
            .get("$ref")
            .and_then(Value::as_str)
            .into_iter()
            .chain(fields.values().flat_map(references))
            .collect(),
        Value::Array(items) => items.iter().flat_map(references).collect(),
        _ => Vec::new(),
    }
}

#[tokio::test]
async fn the_committed_document_is_current_and_whole() {
    let served = TestApp::new().await.get("/openapi.json").await.ok();
    let committed: Value = serde_json::from_str(include_str!("../../openapi/openapi.json")).unwrap();
    assert!(served == committed, "run `cargo run -- openapi > openapi/openapi.json`");
    for reference in references(&served) {
        assert!(served.pointer(&reference[1..]).is_some(), "{reference} leads nowhere");
    }
}

#[tokio::test]
async fn the_reference_page_needs_no_other_site() {
    let app = TestApp::new().await;
    let page = app.get("/docs").await;
    assert!(page.status == 200 && !page.text.contains("http"), "{}", page.text);
    assert_eq!(app.get("/docs/swagger-ui-bundle.js").await.status, 200);
}
