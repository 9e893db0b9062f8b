use serde_json::json;

use super::*;

/// Each shape with `FLAG` where a platform marks a post, then a value that restricts it and one that does not.
const SHAPES: &[(&str, &str, &str)] = &[
    (r#"{"id_str": "1", "text": "a", "user": {"protected": FLAG}}"#, "true", "null"),
    (r#"{"id_str": "1", "text": "a", "user": {}, "possibly_sensitive": FLAG}"#, "true", "false"),
    (r#"{"id_str": "1", "text": "a", "user": {}, "withheld_in_countries": FLAG}"#, r#"["TR"]"#, "[]"),
    (
        r#"{"data": [{"id": "1", "text": "a", "author_id": "9"}], "includes": {"users": [{"id": "9", "protected": FLAG}]}}"#,
        "true",
        "false",
    ),
    (r#"{"id": "1", "text": "a", "entities": {}, "author": {"protected": FLAG}}"#, "true", "false"),
    (r#"{"id": 1, "rawContent": "a", "user": {"protected": FLAG}}"#, "true", "false"),
    (
        r#"{"rest_id": "1", "legacy": {"id_str": "1", "full_text": "a"}, "core": {"user_results": {"result": {"privacy": {"protected": FLAG}}}}}"#,
        "true",
        "false",
    ),
    (r#"{"uri": "u:1", "content": "a", "account": {}, "visibility": "FLAG"}"#, "private", "public"),
    (r#"{"uri": "u:1", "content": "a", "account": {}, "visibility": "FLAG"}"#, "unlisted", "public"),
    (r#"{"uri": "u:1", "content": "a", "account": {}, "spoiler_text": "FLAG"}"#, "Injuries", ""),
    (
        r#"{"uri": "at://d/app.bsky.feed.post/1", "record": {"text": "a"}, "author": {"labels": [FLAG]}}"#,
        r#"{"val": "!no-unauthenticated"}"#,
        "",
    ),
    (
        r#"{"uri": "at://d/app.bsky.feed.post/1", "value": {"text": "a", "labels": {"values": [FLAG]}}}"#,
        r#"{"val": "graphic-media"}"#,
        "",
    ),
    ("id,text,visibility\n1,a,FLAG\n", "direct", "Public"),
    ("id,text,author.protected,possibly_sensitive\n1,a,FLAG,False\n", "True", "False"),
    ("id,text,author.protected,possibly_sensitive\n1,a,False,FLAG\n", "True", ""),
];

#[test]
fn a_post_that_its_platform_keeps_from_some_readers_is_restricted() {
    for (shape, restricting, open) in SHAPES {
        assert!(!tweet(shape.replace("FLAG", open)).restricted, "{shape}");
        let post = tweet(shape.replace("FLAG", restricting));
        assert!(post.restricted && tweet(json!(post)).restricted, "{shape}");
    }
}
