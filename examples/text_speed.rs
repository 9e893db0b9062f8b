//! Times language detection and terms on one thread: `cargo run --release --example text_speed < tweets.jsonl`.

use std::hint::black_box;
use std::time::Instant;

use newsecho::text::{Language, terms};

#[derive(serde::Deserialize)]
struct Record {
    text: String,
}

fn main() -> anyhow::Result<()> {
    let input = std::io::read_to_string(std::io::stdin())?;
    let records: Vec<Record> = input.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;

    let start = Instant::now();
    black_box(terms("kitaplardan", Language::Turkish));
    println!("loading the tables: {:.0?}", start.elapsed());

    for pass in ["cold", "warm", "warm", "warm"] {
        let start = Instant::now();
        for Record { text } in &records {
            black_box(terms(text, Language::detect(text)));
        }
        println!("{pass}: {:.2} µs a text", start.elapsed().as_secs_f64() * 1e6 / records.len() as f64);
    }
    Ok(())
}
