use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::records::TweetId;

/// Gives a few bytes at a time, as a network may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

fn any_tweet() -> impl Strategy<Value = Tweet> {
    (
        "[1-9][0-9]{0,12}",
        "[a-zğ\"][a-zİ😀\"\\\\,;|\t\n{}\\[\\] &']{0,30}[a-z\"]",
        "[a-z_]{1,8}",
        0..4_000_000_000i64,
    )
        .prop_map(|(id, text, author, seconds)| Tweet {
            author: Some(author),
            created_at: Time::from_timestamp(seconds, 0),
            ..Tweet::new(TweetId::new(id).unwrap(), text)
        })
}

/// Pieces of every syntax, in any order.
fn jumble() -> impl Strategy<Value = Vec<u8>> {
    const PIECES: &[&str] = &[
        "{",
        "}",
        "[",
        "]",
        "\"",
        "\\",
        ":",
        ",",
        ";",
        "\t",
        "\n",
        "\r",
        "\0",
        " ",
        "ğ",
        "1",
        "03/04/2024",
        "\\u0000",
        "\\ud83d",
        "\"text\":",
        "\"id\":",
        "\"data\":",
        "\"items\":",
        "{\"text\":\"a\"}",
        "id,text,date\n",
        "<rss version=\"2.0\">",
        "<item>",
        "topic,label,tweets,authors,short,long,follower,followed\n",
        "//",
    ];
    let piece = prop_oneof![9 => prop::sample::select(PIECES).prop_map(|piece| piece.as_bytes().to_vec()), 1 => vec(any::<u8>(), 1)];
    vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), cases: 32, max_shrink_iters: 50, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn tweets_survive_every_format(expected in vec(any_tweet(), 1..5), separator in prop::sample::select(&b",;\t|"[..])) {
        let lines: Vec<_> = expected.iter().map(|tweet| serde_json::to_string(tweet).unwrap()).collect();
        let mut table = csv::WriterBuilder::new().delimiter(separator).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        table.write_record(["id", "text", "author", "created_at"]).unwrap();
        for tweet in &expected {
            table.serialize((&tweet.id, &tweet.text, &tweet.author, tweet.created_at)).unwrap();
        }
        for file in [lines.join("\n").into_bytes(), serde_json::to_vec_pretty(&expected).unwrap(), table.into_inner().unwrap()] {
            prop_assert_eq!(&tweets(file), &expected);
        }
    }

    #[test]
    fn any_bytes_read_the_same_in_pieces_and_yield_no_nul(start in prop::sample::select(&["{\"text\":\"a\"}\n", "text,date\n"][..]), rest in jumble(), step in 1..9usize) {
        // Up to the end of what is read at once to find the format and the header.
        let padding = if start.starts_with('{') { 64 << 10 } else { 256 << 10 };
        let filler = format!("{{\"text\":\"{}\"}}\n", "a".repeat(padding - 60));
        let file = [start.as_bytes(), filler.as_bytes(), &rest].concat();
        let (head, tail) = file.split_at(file.len() - rest.len());
        let (whole, pieces) = (read(&file), Reading::of(head.chain(Trickle(tail, step)), ""));
        prop_assert_eq!((&whole.tweets, &whole.rejections), (&pieces.tweets, &pieces.rejections));
        prop_assert!(!serde_json::to_string(&whole.tweets).unwrap().replace("\\\\", "").contains("\\u0000"));
    }

    #[test]
    fn no_bytes_make_a_reader_panic(file in jumble()) {
        read(&file);
        let _ = read_articles(&file[..], &ReadOptions::default(), |_| ControlFlow::Continue(()));
        let _ = read_short_links(&file[..], &ReadOptions::default(), |_| ControlFlow::Continue(()));
        let _ = read_examples(&file[..], &ReadOptions::default(), |_| ControlFlow::Continue(()));
        let _ = read_labelled_trends(&file[..], &ReadOptions::default(), |_| ControlFlow::Continue(()));
        let _ = read_follows(&file[..], &ReadOptions::default(), |_| ControlFlow::Continue(()));
        let _ = read_page(&String::from_utf8_lossy(&file), "https://news.example/a");
    }

    #[test]
    fn time_is_refused_or_within_the_calendar(text in "([0-9]{1,4}|[-/.: +T(]|Mar|pm|İ|UTC| Europe/Rome){0,14}") {
        prop_assert!(parse_time(&text).ok().is_none_or(|time| (1..=9999).contains(&chrono::Datelike::year(&time))));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn defused_cell_is_no_formula_and_can_be_restored(text in "['\"=@+; \na-]{0,10}") {
        let safe = defused(&text);
        prop_assert!(!safe.split([';', '\n']).any(|cell| cell.trim_start().starts_with(['=', '@', '+', '-'])));
        prop_assert_eq!(spreadsheet::restored(safe.into()), text);
    }
}
