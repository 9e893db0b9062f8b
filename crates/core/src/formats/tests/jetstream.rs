use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;

const DID: &str = "did:plc:ferrywatcher";
const URI: &str = "at://did:plc:ferrywatcher/app.bsky.feed.post/3k";

/// The same event in both versions.
fn frames(kind: &str, body: Value) -> [String; 2] {
    let mut payload = if kind == "commit" { body.clone() } else { json!({kind: body}) };
    let outer = json!({"$type": format!("network.bsky.jetstream.subscribeEvents#{kind}"), "seq": 7, "did": DID, "time": "2025-03-04T18:01:07Z"});
    payload.as_object_mut().unwrap().extend(outer.as_object().unwrap().clone());
    [
        json!({"did": DID, "time_us": 1_741_111_267_000_000_i64, "kind": kind, kind: body}),
        json!({"$type": "message", "payload": payload}),
    ]
    .map(|frame| frame.to_string())
}

fn commit(operation: &str, collection: &str, record: Value) -> [String; 2] {
    frames(
        "commit",
        json!({"operation": operation, "collection": collection, "rkey": "3k", "record": record}),
    )
}

fn happening(frames: [String; 2]) -> Happening {
    let [first, second] = frames.map(|frame| JetstreamEvent::read(&frame).unwrap());
    assert_eq!((first.time, &first.happening, second.seq), (second.time, &second.happening, Some(7)));
    first.happening
}

#[test]
fn both_versions_tell_the_same() {
    let id = || crate::records::TweetId::new(URI).unwrap();
    let post = commit("create", "app.bsky.feed.post", json!({"text": "Fog", "createdAt": "yesterday"}));
    assert!(
        matches!(happening(post), Happening::Posted(post) if post.id == id() && post.created_at.is_none())
    );
    assert_eq!(happening(commit("delete", "app.bsky.feed.post", Value::Null)), Happening::Deleted(id()));
    assert_eq!(
        happening(commit("create", "app.bsky.feed.like", json!({"subject": {"uri": URI}}))),
        Happening::Liked(id())
    );
    assert_eq!(happening(commit("create", "app.bsky.feed.post", json!(5))), Happening::Unreadable);
    let hidden = json!({"labels": {"values": [{"val": "!no-unauthenticated"}]}});
    assert_eq!(
        happening(commit("update", "app.bsky.actor.profile", hidden)),
        Happening::OptedOut(DID.into())
    );
    for (status, has_left) in [("takendown", true), ("deactivated", true), ("throttled", false)] {
        let expected = if has_left { Happening::Left(DID.into()) } else { Happening::Other };
        assert_eq!(happening(frames("account", json!({"active": false, "status": status}))), expected);
    }
}

#[test]
fn a_saved_stream_of_either_version_is_read_as_a_file() {
    let (post, deletion) = (
        commit("create", "app.bsky.feed.post", json!({"text": "Fog"})),
        commit("delete", "app.bsky.feed.post", Value::Null),
    );
    for (post, deletion) in post.iter().zip(&deletion) {
        let reading = Reading::of(format!("{post}\n{deletion}").as_bytes(), "");
        assert_eq!((reading.tweets.len(), reading.notices.len(), reading.rejections.len()), (1, 1, 0));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn whatever_a_record_holds_its_event_keeps_its_time(text in any::<String>(), key in "text|subject|facets|embed|reply|langs") {
        for frame in commit("create", "app.bsky.feed.post", json!({"text": text, key: [text, {"uri": text}]})) {
            prop_assert_eq!(JetstreamEvent::read(&frame).unwrap().time.timestamp(), 1_741_111_267);
        }
    }
}
