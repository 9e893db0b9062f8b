//! A small story to count by hand.

use serde_json::{Value, json};

pub const URL: &str = "https://daily.example/city/tram-derails";
pub const TITLE: &str = "Night tram derails on Larkspur Viaduct, blocking the Oakhaven line";
pub const BODY: &str = "A night tram derailed on Larkspur Viaduct on Tuesday. Engineers blamed a cracked rail on the \
    viaduct. The Oakhaven line stays closed while a crane lifts the tram. Nobody on the tram was hurt. \
    Buses replace the Oakhaven line until engineers have checked every rail.";

/// Noon on a day of March 2025.
pub fn day(number: u32) -> String {
    format!("2025-03-{number:02}T12:00:00Z")
}

/// Published on the 10th, with the id `tram`.
pub fn article() -> Value {
    json!({"id": "tram", "url": URL, "title": TITLE, "body": BODY, "published_at": day(10)})
}

/// On the 11th, by an author named as the tweet is.
pub fn tweet(id: &str, text: &str) -> Value {
    json!({"id": id, "text": text, "author": id, "created_at": day(11)})
}

pub fn link(id: &str) -> Value {
    tweet(id, &format!("Goodness {URL}"))
}

pub fn talk(id: &str) -> Value {
    tweet(id, &format!("{TITLE}, they say"))
}

pub fn chat(id: &str) -> Value {
    tweet(id, "Lentil soup again for supper")
}

pub fn retweet(id: &str, original: &str) -> Value {
    with(tweet(id, "RT @someone: Well…"), json!({"retweet_of": original}))
}

/// On another day of that month.
pub fn on(number: u32, tweet: Value) -> Value {
    with(tweet, json!({"created_at": day(number)}))
}

/// `record` with `fields` added or replaced.
pub fn with(mut record: Value, fields: Value) -> Value {
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    record
}

/// Another outlet's report of the same news, with the id `twin`.
pub fn twin() -> Value {
    let title = "Oakhaven line blocked after night tram derails on Larkspur Viaduct";
    with(article(), json!({"id": "twin", "url": "https://wire.example/tram", "title": title}))
}

/// A side angle of the same story, with the id `crane`.
pub fn angle() -> Value {
    json!({"id": "crane", "url": "https://daily.example/city/crane", "published_at": day(11),
        "title": "Haldane Cranes waives its fee for lifting the Larkspur Viaduct tram",
        "body": "Haldane Cranes will waive its fee for lifting the derailed tram off Larkspur Viaduct. \
            The owner of Haldane said that the invoice was torn up, since her staff ride the Oakhaven line."})
}

/// On the angle's own news.
pub fn fee(id: &str) -> Value {
    tweet(id, "Haldane Cranes waives its fee, invoice torn up")
}
