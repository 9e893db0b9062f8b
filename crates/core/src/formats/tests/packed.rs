//! ZIP archives, workbooks, and files that unpack to too much.

use std::io::{Cursor, Write};

use super::*;

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each sheet is the XML of its rows. Style 1 is a date with its time, and A9 and B9 are hyperlinks.
fn workbook(sheets: &[String]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let each = |item: fn(usize) -> String| String::from_iter((0..sheets.len()).map(item));
    let list = each(|at| format!(r#"<sheet name="S{at}" sheetId="{at}" r:id="r{at}"/>"#));
    let targets = each(|at| {
        format!(r#"<Relationship Id="r{at}" Type="{RELATIONS}/worksheet" Target="worksheets/{at}.xml"/>"#)
    });
    let book =
        format!(r#"<Relationship Id="b" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>"#);
    let mut files = vec![
        ("_rels/.rels".to_owned(), format!("<Relationships>{book}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{list}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{targets}</Relationships>")),
        (
            "xl/styles.xml".into(),
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#.into(),
        ),
    ];
    for (at, rows) in sheets.iter().enumerate() {
        files.push((
            format!("xl/worksheets/{at}.xml"),
            format!(r#"<worksheet xmlns:r="{RELATIONS}"><sheetData>{rows}</sheetData><hyperlinks><hyperlink ref="A9" r:id="h"/><hyperlink ref="B9" r:id="h"/></hyperlinks></worksheet>"#),
        ));
        files.push((
            format!("xl/worksheets/_rels/{at}.xml.rels"),
            format!(r#"<Relationships><Relationship Id="h" Type="{RELATIONS}/hyperlink" Target="https://news.example/fog" TargetMode="External"/></Relationships>"#),
        ));
    }
    zip(&Vec::from_iter(files.iter().map(|(name, content)| (name.as_str(), content.as_str()))))
}

fn words(place: &str, text: &str) -> String {
    format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#)
}

#[test]
fn a_workbook_is_read_as_its_tables_and_faults_name_their_row() {
    let header = [words("A2", "id"), words("C2", "text"), words("D2", "date"), words("E2", "mood")].concat();
    let good = format!(
        r#"<c r="A3"><v>7</v></c>{}<c r="D3" s="1"><v>45376.875</v></c>"#,
        words("C3", "Fog, \"thick\"\nfog")
    );
    let rounded = format!(r#"<c r="A4"><v>1.4991147517834977E+18</v></c>{}"#, words("C4", "Rain"));
    let rows = format!(r#"<row r="2">{header}</row><row r="3">{good}</row><row r="4">{rounded}</row>"#);
    let reading = read(workbook(&[format!("<row>{}</row>", words("A1", "Notes on this export")), rows]));
    assert_eq!((reading.ids(), reading.faults()), (vec!["7"], vec![(4, "rounded_id")]), "{reading:?}");
    assert_eq!(
        (&*reading.tweets[0].text, reading.tweets[0].created_at),
        ("Fog, \"thick\"\nfog", at("2024-03-25T21:00:00Z"))
    );
    assert_eq!(
        reading.recognised,
        Recognised {
            formats: vec!["Excel workbook"],
            unused_columns: vec!["mood".into()],
            passed_over: vec!["S0".into()]
        }
    );
}

#[test]
fn a_hyperlink_is_read_in_a_column_of_links_alone() {
    let cells = [words("A1", "text"), words("B1", "link"), words("A9", "Fog"), words("B9", "Read more")];
    let reading = read(workbook(&[format!("<row>{}</row>", cells.concat())]));
    assert_eq!((&*reading.tweets[0].text, &*reading.tweets[0].urls[0]), ("Fog", "https://news.example/fog"));
}

#[test]
fn an_archive_gives_its_tables_and_an_accounts_archive_only_its_tweets() {
    let files = [
        ("a/mon.csv", "id,text\n1,Fog"),
        ("__MACOSX/a/._mon.csv", "\u{5}\u{16}"),
        ("a/tue.jsonl", r#"{"id":2,"text":"Rain"}"#),
        ("totals.csv", "day,sum\n1,2"),
    ];
    let reading = read(zip(&files));
    assert_eq!((reading.ids(), &reading.recognised.formats[..]), (vec!["1", "2"], &["CSV", "JSON"][..]));
    let list = |id| {
        format!(
            r#"window.YTD.tweets.part0 = [{{"tweet": {{"id_str": "{id}", "full_text": "Fog", "entities": {{}}}}}}]"#
        )
    };
    let files = [
        ("data/deleted-tweets.js", &*list(1)),
        ("data/tweets.js", &list(2)),
        ("data/tweets-part1.js", &list(3)),
    ];
    assert_eq!(read(zip(&files)).ids(), ["2", "3"]);
    assert!(read(zip(&[("cat.png", "")])).failure().contains("no table"));
}

#[test]
fn what_an_archive_leaves_unread_is_listed_and_a_fault_names_its_file() {
    let codebook = ("codebook.csv", "column,description\nid,The id of the post");
    let reading = read(zip(&[codebook, ("mon.csv", "id,text\n1,Fog\n2,"), ("tue.xlsx", "")]));
    assert_eq!(reading.ids(), ["1"]);
    assert_eq!(reading.recognised.passed_over, ["codebook.csv", "tue.xlsx"]);
    assert!(format!("{reading:?}").contains("in `mon.csv`: "));
    assert_eq!(read(zip(&[("a.csv", "message\nFog"), ("b.csv", "message\nRain")])).tweets.len(), 2);
    let doubtful = zip(&[codebook, ("mon.csv", "text,date\nFog,04/03/2024")]);
    assert!(read(doubtful).failure().starts_with("ambiguous_date: in `mon.csv`: line 2"));
}

#[test]
fn what_unpacks_to_too_much_is_refused() {
    let spaces = " ".repeat(1 << 20);
    let frames = zstd::encode_all(spaces.as_bytes(), 1).unwrap().repeat(100_000);
    let far = |row| format!(r#"<row><c r="XFD{row}"><v>1</v></c></row>"#);
    for file in [frames, zip(&[("a.json", &spaces.repeat(100))]), workbook(&[(1..9000).map(far).collect()])] {
        assert!(read(file).failure().starts_with("file_too_large: the file unpacks"));
    }
}
