use std::io::{self, Write};

use super::*;

const FILE: &str = "id,text\n1,Çığ düştü\n2,road closed\n";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn gzip_is_undone_also_in_parts_and_twice() {
    let (first, second) = FILE.as_bytes().split_at(11);
    for file in [gzip(FILE.as_bytes()), [gzip(first), gzip(second)].concat(), gzip(&gzip(FILE.as_bytes()))] {
        assert_eq!(tweets(file), tweets(FILE));
    }
}

#[test]
fn cut_gzip_is_told_from_a_broken_connection() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let file = gzip(FILE.as_bytes());
    assert!(read(&file[..20]).failure().starts_with("bad_gzip"));
    assert!(matches!(Reading::of(file[..20].chain(Broken), "").error, Some(FormatError::Io(_))));
}

#[test]
fn byte_order_mark_or_declared_charset_gives_the_encoding() {
    let utf16: Vec<u8> = format!("\u{feff}{FILE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(tweets(&utf16), tweets(FILE));
    assert_eq!(tweets(format!("\u{feff}{FILE}")), tweets(FILE));
    assert_eq!(tweets_with(encoding_rs::WINDOWS_1254.encode(FILE).0, "charset=windows-1254"), tweets(FILE));
    assert!(read(&utf16[2..]).failure().contains("charset=utf-16le"));
    assert!(Reading::of(FILE.as_bytes(), "charset=klingon").failure().contains("`klingon`"));
}

#[test]
fn bytes_that_do_not_fit_cost_only_their_record() {
    let reading = read(encoding_rs::WINDOWS_1254.encode(FILE).0);
    assert_eq!((reading.ids(), reading.faults()), (vec!["2"], vec![(2, "bad_encoding")]));
    assert!(reading.rejections[0].detail.contains("charset"));
}

#[test]
fn file_of_another_kind_is_named() {
    let files: [(&[u8], &str); 5] = [
        (b"%PDF-1.7", "PDF"),
        (b"\x89PNG\r\n", "PNG"),
        (b"<!doctype html><html></html>", "HTML page"),
        (b"<rss version=\"2.0\"></rss>", "/articles/batch"),
        (b"Dear editor,\nplease find attached", "`Dear editor,`"),
    ];
    for (file, name) in files {
        let failure = read(file).failure();
        assert!(failure.contains(name) && failure.contains("JSON Lines"), "{failure}");
    }
}

#[test]
fn empty_file_has_no_records() {
    for file in ["", " \n", "[]", "id,text\n"] {
        assert_eq!(tweets(file), []);
    }
}

#[test]
fn endless_record_is_refused() {
    for start in ["{\"text\": \"", "id,text\n1,", "[1"] {
        let reading = Reading::of(start.as_bytes().chain(io::repeat(b'a')), "");
        assert!(matches!(reading.error, Some(FormatError::RecordTooLarge { .. })), "{start}");
    }
}

#[test]
fn reading_stops_when_the_sink_breaks() {
    for file in [FILE, r#"{"tweets": [{"text": "a"}, {"text": "b"}]} {"text": "c"}"#] {
        let mut calls = 0;
        let sink = |_| {
            calls += 1;
            ControlFlow::Break(())
        };
        read_tweets(file.as_bytes(), &ReadOptions::default(), sink).unwrap();
        assert_eq!(calls, 1);
    }
}
