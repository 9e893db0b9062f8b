use super::*;

const A: &str = r#"{"id": "1", "text": "ferry aground"}"#;
const B: &str = r#"{"id": "2", "text": "all safe"}"#;

#[test]
fn objects_are_read_however_they_are_laid_out() {
    let layouts = [
        format!("[{A},{B}]"),
        format!("[\r\n  {A},\r\n  {B},\r\n]\r\n"),
        format!("{A}{B}"),
        format!("[{A}]\n[{B}]"),
        format!("// saved on Monday\n{A}\r\r{B}"),
        format!("```json\n{A}\n{B}\n```"),
        format!("{{\"count\": 2, \"tweets\": [\n{A},\n{B}\n]}}"),
        format!("window.YTD.tweets.part0 = [{A}, {B}];"),
        format!("[{A},{B}]").replace(',', ",\n").replace('{', "{\n"),
    ];
    for layout in layouts {
        assert_eq!(tweets(&layout), tweets(format!("{A}\n{B}\n")), "{layout}");
    }
}

#[test]
fn record_cut_at_any_byte_costs_only_itself() {
    let whole = r#"{"id": "9", "text": "a \"b\"", "urls": ["https://a.example"], "user": {"x": [{"y": 1}]}}"#;
    for length in 1..whole.len() {
        let reading = read(format!("{A}\n{}\n{B}\n{A}", &whole[..length]));
        assert_eq!(
            (reading.ids(), reading.faults()),
            (vec!["1", "2", "1"], vec![(2, "invalid_json")]),
            "{length}"
        );
    }
}

#[test]
fn notices_are_passed_over_and_other_lines_rejected() {
    let reading = read(format!(
        "Connecting\n{A}\n{{\"limit\": {{\"track\": 3}}}}\n{{\"name\": \"x\"}}\n{B}\n{{\"id\": \"3\", \"te"
    ));
    assert_eq!(reading.ids(), ["1", "2"]);
    assert_eq!(reading.faults(), [(1, "invalid_json"), (4, "missing_text"), (6, "invalid_json")]);
}

#[test]
fn faults_in_lists_name_their_lines() {
    assert_eq!(
        read(format!("[{A},\nnull, \"a, b\",\n{B}")).faults(),
        [(2, "invalid_json"), (2, "invalid_json"), (3, "invalid_json")]
    );
    assert_eq!(read(format!("\n{{\"items\": [\n {A},\n {{\"id\": 5}}]}}")).faults(), [(4, "missing_text")]);
}

#[test]
fn numbers_are_ids_digit_for_digit() {
    let reading = read(r#"{"id": 123456789012345678901234567, "text": "a"} {"id": 1.4991e+18, "text": "b"}"#);
    assert_eq!(
        (reading.ids(), reading.faults()),
        (vec!["123456789012345678901234567"], vec![(1, "rounded_id")])
    );
}

#[test]
fn nul_half_an_emoji_and_a_raw_tab_are_survived() {
    assert_eq!(tweet("{\"text\": \"a\\u0000b\0\tc \\ud83d\\ude00\\ud83d\"}").text, "ab c 😀");
}

#[test]
fn oversized_or_deep_record_costs_only_itself() {
    let large = format!(r#"{{"text": "{}"}}"#, "a".repeat(limits::MAX_RECORD_BYTES));
    let long = format!(r#"{{"text": "{}"}}"#, "a".repeat(limits::MAX_TEXT_BYTES + 1));
    let reading = read(format!("{large}\n{A}\n{{\"text\": {}\n{long}\n{B}", "[".repeat(10_000)));
    assert_eq!(reading.ids(), ["1", "2"]);
    assert_eq!(reading.faults(), [(1, "record_too_large"), (3, "too_deep"), (4, "too_long")]);
}

#[test]
fn list_in_an_envelope_past_the_record_limit_is_streamed() {
    let item = format!(r#"{{"text": "a", "padding": "{}"}}"#, "x".repeat(1 << 20));
    let items = [item.as_str(); 9].join(",");
    assert_eq!(tweets(format!("{{\"count\": 9, \"tweets\": [{items}], \"next\": null}}\n{A}")).len(), 10);
}

#[test]
fn record_with_no_id_gets_the_same_one_in_any_format() {
    let id = tweet(r#"{"text": "ferry aground", "author": "ayse", "created_at": "2024-03-25T21:05:00Z"}"#).id;
    assert_eq!(id, tweet("date;user;tweet\n25.03.2024 21:05;@ayse;ferry aground").id);
    assert_ne!(id, tweet("date;user;tweet\n25.03.2024 21:05;@mert;ferry aground").id);
}

#[test]
fn same_number_on_two_platforms_is_two_posts() {
    let reading = read(
        r#"{"id": 7, "text": "a", "platform": "X"} {"id": 7, "text": "a", "platform": "Mastodon", "reply_to": 6}"#,
    );
    assert_eq!(reading.ids(), ["7", "mastodon:7"]);
    assert_eq!(reading.tweets[1].reply_to.as_ref().unwrap().as_str(), "mastodon:6");
}

#[test]
fn unusual_keys_can_be_mapped() {
    let found = tweets_with(r#"{"no": 4, "id": "row-1", "söz": "merhaba"}"#, "columns=id:no,text:söz");
    assert_eq!(found, tweets(r#"{"id": "4", "text": "merhaba"}"#));
}

#[test]
fn zero_is_an_id_in_a_plain_record_and_none_in_an_export() {
    for plain in [r#"{"id": 1, "text": "a", "retweet_of": 0}"#, "id,text,Retweet of\n1,a,0"] {
        assert_eq!(tweet(plain).retweet_of.unwrap().as_str(), "0");
    }
    let exported = tweet("id,text,retweeted_status_id,in_reply_to_status_id\n1,a,0,0");
    assert_eq!((exported.retweet_of, exported.reply_to), (None, None));
}

#[test]
fn pythons_nan_and_a_trailing_comma_cost_no_record() {
    let written = tweet(
        r#"{"id": 1, "text": "NaN, \"Infinity\",]", "reply_to": NaN, "likes": -Infinity, "urls": [],}"#,
    );
    assert_eq!(written, tweet(r#"{"id": 1, "text": "NaN, \"Infinity\",]"}"#));
}
