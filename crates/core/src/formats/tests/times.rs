use super::*;

#[test]
fn usual_spellings_give_one_moment() {
    let spellings = [
        "2024-03-25T21:05:00Z",
        "2024-03-25 21:05",
        "2024/3/25 21:05:00 UTC",
        "2024-03-26T00:05:00.000+0300",
        "2024-03-26 00:05:00+03",
        "2024-03-26 02:35:00 +05:30",
        "2024-03-25 22:05:00 CET",
        "2024-03-26 00:05 Europe/Istanbul",
        "2024-03-26T00:05:00+03:00[Europe/Istanbul]",
        "Mon Mar 25 21:05:00 +0000 2024",
        "Mon, 25 Mar 2024 17:05:00 EDT",
        "Tue Mar 26 2024 00:05:00 GMT+0300 (Türkiye Standard Time)",
        "March 25th, 2024 at 9:05PM",
        "9:05 PM · Mar 25, 2024",
        "9:05 p.m. - 25 Mar 2024",
        "25-Mar-24 21:05",
        "3/25/24 9:05 pm",
        "25.03.2024 21:05",
        "26 MART 2024 SALI 00:05 TSİ",
        "25 Mart 2024 Pazartesi 21.05",
        "1711400700",
        "1711400700000",
        "1711400700.0",
        "20240325T210500Z",
        "20240325210500",
        "45376.878472222",
    ];
    for spelling in spellings {
        assert_eq!(parse_time(spelling).ok(), at("2024-03-25T21:05:00Z"), "{spelling}");
    }
    assert_eq!(parse_time("2024-03-25").ok(), at("2024-03-25T00:00:00Z"));
    assert_eq!(parse_time("5 Ağustos 2024 12:30 AM").ok(), at("2024-08-05T00:30:00Z"));
}

#[test]
fn nothing_is_guessed() {
    assert_eq!(parse_time("03/04/2024"), Err(TimeError::Ambiguous));
    assert_eq!(parse_time("2024-03-25 21:05 IST"), Err(TimeError::UnknownZone));
    for text in [
        "",
        "yesterday",
        "2024",
        "2024-13-45",
        "24-03-25",
        "2024-03-25 25:00",
        "0000-01-01T00:00:00Z",
        "9999-12-31T23:00:00-05:00",
    ] {
        assert_eq!(parse_time(text), Err(TimeError::Unreadable), "{text}");
    }
}

#[test]
fn zone_follows_daylight_saving() {
    let found = tweets_with(
        "text,date\na,2024-01-10 12:00\nb,2024-07-10 12:00\nc,2024-03-10 02:30",
        "tz=America/New_York",
    );
    let times: Vec<_> = found.iter().map(|tweet| tweet.created_at).collect();
    assert_eq!(times, ["2024-01-10T17:00:00Z", "2024-07-10T16:00:00Z", "2024-03-10T07:30:00Z"].map(at));
}
