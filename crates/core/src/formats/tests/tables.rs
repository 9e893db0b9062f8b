use super::*;

const CLEAN: &str = "id,text,author\n1,\"Köprü açıldı, \"\"nihayet\"\"\nbugün\",ayse\n2,null,mert\n";

#[test]
fn table_reads_the_same_however_it_was_saved() {
    let text = "\"Köprü açıldı, \"\"nihayet\"\"\nbugün\"";
    let files = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('ö', "o\u{308}"),
        format!("```csv\n{CLEAN}```"),
        format!("Bridge, March;;\n;;\nTweet ID; TEXT ;Kullanıcı Adı\n1;{text};@ayse\n;;\n \n2;null;mert;\n"),
        format!("sep=|\nusername|full_text|id_str\nayse|{text}|1.0\nmert|null|=\"2\""),
        format!("id\ttext\tauthor\n1\t{text}\tayse\nid\ttext\tauthor\n2\tnull\tmert"),
        format!("id, text, author\n1, {text}, ayse\n'2, null, mert"),
    ];
    assert_eq!(tweets(CLEAN)[0].text, "Köprü açıldı, \"nihayet\"\nbugün");
    for file in files {
        assert_eq!(tweets(&file), tweets(CLEAN), "{file}");
    }
}

#[test]
fn stray_quote_does_not_swallow_the_next_rows() {
    let texts: Vec<_> = tweets("id\ttext\n1\t\"We will rebuild\n2\t\"Yes\" she said\n3\t\"open")
        .into_iter()
        .map(|t| t.text)
        .collect();
    assert_eq!(texts, ["\"We will rebuild", "\"Yes\" she said", "\"open"]);
    assert_eq!(read("id,text\n1,whole\n2,\"cut sho").faults(), [(3, "unclosed_quote")]);
}

#[test]
fn row_with_an_unquoted_separator_is_rejected_but_one_column_keeps_its_commas() {
    assert_eq!(read("id,text\n1,\"a\nb\"\n2,well, well").faults(), [(4, "too_many_cells")]);
    assert_eq!(tweet("text\nwell, well; well").text, "well, well; well");
}

#[test]
fn rounded_ids_are_rejected_by_name() {
    let reading = read("id;text;retweet_of\n1,4991E+18;a;\n1499114751783497728.0;b;\n5;c;1.5e18\n12e45;d;");
    assert_eq!(
        (reading.ids(), reading.faults()),
        (vec!["5", "12e45"], vec![(2, "rounded_id"), (3, "rounded_id")])
    );
    let zeros = "id,text\n1499114751783490000,a\n1499114751783510000,b\n";
    assert_eq!(read(format!("{zeros}1499114751799990000,c")).rejections.len(), 3);
    assert_eq!(tweets(format!("{zeros}1499114751799990001,c")).len(), 3);
}

#[test]
fn one_date_settles_the_order_for_the_whole_file() {
    let file = "id,text,date\n1,a,03/04/2024\n2,b,2024-01-01\n";
    assert_eq!(tweets(format!("{file}3,c,25/04/2024"))[0].created_at, at("2024-04-03T00:00:00Z"));
    assert_eq!(tweets(format!("{file}3,c,04/25/2024"))[0].created_at, at("2024-03-04T00:00:00Z"));
    assert_eq!(
        tweets_with(file, "date_order=mdy&tz=Europe/Istanbul")[0].created_at,
        at("2024-03-03T21:00:00Z")
    );
    assert_eq!(read(format!("{file}3,c,25/04/2024\n4,d,04/25/2024")).faults(), [(5, "bad_time")]);
    let open = read(file);
    assert!(
        open.tweets.is_empty()
            && open.failure().contains("line 2: `03/04/2024`")
            && open.failure().contains("date_order")
    );
}

#[test]
fn twint_has_python_lists_and_local_times_that_the_id_corrects() {
    let tweet = tweet(
        "id,conversation_id,date,time,username,tweet,mentions,urls,hashtags,link,reply_to,likes_count\n\
         1772369112069046349,1,2024-03-26,00:05:00,ayse,salt &amp; sea,\"[{'screen_name': 'mert', 'name': 'M'}]\",\
         \"['https://a.example/1,2', 'https://b.example']\",['ferry'],https://twitter.com/ayse/status/1772369112069046349,\
         \"[{'screen_name': 'mert', 'id': '8'}]\",\"1,200\"",
    );
    assert_eq!((tweet.text.as_str(), tweet.created_at), ("salt & sea", at("2024-03-25T21:05:00Z")));
    assert_eq!(tweet.urls, ["https://a.example/1,2", "https://b.example"]);
    assert_eq!((tweet.mentions, tweet.hashtags), (vec!["mert".to_owned()], vec!["ferry".to_owned()]));
    assert_eq!(
        (tweet.platform.as_deref(), tweet.reply_to, tweet.engagement.likes),
        (Some("twitter"), None, Some(1200))
    );
}

#[test]
fn twarc_csv_has_escaped_line_breaks() {
    let tweet = tweet(
        "id,referenced_tweets.retweeted.id,text,author.username,entities.urls,__twarc.version\n2,1,a\\nb,ayse,\"[\"\"https://a.example\"\"]\",2.5",
    );
    assert_eq!((tweet.text.as_str(), tweet.retweet_of.unwrap().as_str()), ("a\nb", "1"));
    assert_eq!(tweet.urls, ["https://a.example"]);
}

#[test]
fn url_column_is_the_posts_page_or_its_link() {
    let [own, shared] =
        tweets("text,url\na,https://x.com/ayse/status/55\nb,https://a.example/x").try_into().unwrap();
    assert_eq!((own.id.as_str(), own.urls.len()), ("55", 0));
    assert_eq!((shared.permalink, shared.urls), (None, vec!["https://a.example/x".to_owned()]));
}

#[test]
fn biography_does_not_stand_in_for_an_empty_text() {
    assert_eq!(read("id,description,text\n1,I like boats,").faults(), [(2, "missing_text")]);
    assert_eq!(tweet("id,description\n1,ferry aground").text, "ferry aground");
}

#[test]
fn counts_are_read_as_people_write_them() {
    for (cell, count) in [
        ("1.200", Some(1200)),
        ("1 200", Some(1200)),
        ("1200.0", Some(1200)),
        ("1.2e3", Some(1200)),
        ("1,2K", Some(1200)),
        ("inf", None),
        ("#REF!", None),
    ] {
        assert_eq!(tweet(format!("text;likes\na;{cell}")).engagement.likes, count, "{cell}");
    }
}

#[test]
fn missing_or_misnamed_column_is_explained() {
    assert!(read("no,type,söz\n1,tweet,merhaba").failure().contains("?columns=text:NAME"));
    assert_eq!(tweets_with("no,type,söz\n1,tweet,merhaba", "columns=text:Söz")[0].text, "merhaba");
    assert!(
        Reading::of(CLEAN.as_bytes(), "columns=author:kim").failure().contains("no column is called `kim`")
    );
    assert!(
        Reading::of(CLEAN.as_bytes(), "columns=txet:a").failure().contains("`txet` is none of the fields")
    );
}

#[test]
fn group_names_or_a_text_full_of_field_names_are_not_the_header() {
    assert_eq!(tweet("Tweet,,User\nid,text,author\n1,a,ayse").author.as_deref(), Some("ayse"));
    assert_eq!(read("id\ttext\n1\ta\n2\tsend time, date, text, link").ids(), ["1", "2"]);
}

#[test]
fn id_with_thousands_separators_is_rejected_by_name() {
    let reading = read("id;text\n1,499,114;a\n1\u{a0}499;b\n1.499.114.751.783;c\n1.200;d\n12,34;e");
    assert_eq!(reading.ids(), ["1.200", "12,34"]);
    assert_eq!(reading.faults(), [(2, "rounded_id"), (3, "rounded_id"), (4, "rounded_id")]);
}

#[test]
fn names_and_languages_read_the_same_however_they_are_typed() {
    let expected = tweet("id,text,author,mentions,dil\n1,a,şule,can ece,tr");
    for language in ["Türkçe", "tr.", "ｔｒ"] {
        assert_eq!(
            tweet(format!("id,text,author,mentions,dil\n1,a,s\u{327}ule,can\u{a0}ece,{language}")),
            expected
        );
    }
}
