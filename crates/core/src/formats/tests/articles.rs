use super::*;

fn articles(file: impl AsRef<[u8]>) -> Vec<Result<ArticleRecord, &'static str>> {
    let mut found = Vec::new();
    let sink = |record: Result<(u64, _), Rejection>| {
        found.push(
            record
                .map(|(_, article)| ArticleRecord { is_teaser: false, ..article })
                .map_err(|rejection| rejection.code),
        );
        ControlFlow::Continue(())
    };
    read_articles(file.as_ref(), &ReadOptions::default(), sink).unwrap();
    found
}

const RSS: &str = r#"<?xml version="1.0" encoding="windows-1254"?><rss version="2.0"><channel><link>https://haber.example/</link>
    <item><title>Çığ &amp; kar</title><link>/cig</link><guid>1</guid><pubDate>26 Mart 2024 00:05 +0300</pubDate>
    <description><![CDATA[<p>Yol <b>kapalı</b></p><script>x()</script>]]></description></item></channel></rss>"#;

#[test]
fn every_format_gives_the_same_article() {
    let expected = ArticleRecord {
        url: Some("https://haber.example/cig".into()),
        title: Some("Çığ & kar".into()),
        body: Some("Yol kapalı".into()),
        published_at: at("2024-03-25T21:05:00Z"),
        ..ArticleRecord::default()
    };
    let files = [
        r#"{"url": "https://haber.example/cig", "title": "Çığ & kar", "body": "Yol kapalı", "published_at": "2024-03-25T21:05:00Z", "x": 1}"#,
        r#"{"status": "ok", "articles": [{"url": "https://haber.example/cig", "title": "Çığ & kar", "description": "Yol kapalı", "publishedAt": 1711400700}]}"#,
        "Başlık;Link;İçerik;Tarih;Saat\r\nÇığ & kar;https://haber.example/cig;Yol kapalı;25.03.2024;21:05",
        r#"<feed xmlns="http://www.w3.org/2005/Atom"><entry><title type="html">Çığ &amp;amp; kar</title><link rel="edit" href="https://haber.example/e"/>
           <link href="https://haber.example/cig"/><updated>2024-03-25T21:05:00Z</updated><summary>Yol kapalı</summary></entry></feed>"#,
        r#"{"version": "https://jsonfeed.org/version/1.1", "title": "Haber", "items": [{"id": "1", "url": "https://haber.example/cig",
           "title": "Çığ & kar", "content_html": "<p>Yol kapalı</p>", "date_published": "2024-03-25T21:05:00Z"}]}"#,
    ];
    for file in files {
        assert_eq!(articles(file), [Ok(expected.clone())], "{file}");
    }
    assert_eq!(articles(encoding_rs::WINDOWS_1254.encode(RSS).0), [Ok(expected)]);
}

#[test]
fn article_with_no_address_is_rejected() {
    assert_eq!(articles(r#"{"title": "Ferry aground"}"#), [Err("missing_url")]);
    assert_eq!(
        articles(r#"<rss version="2.0"><channel><item><title>a</title></item></channel></rss>"#),
        [Err("missing_url")]
    );
}

#[test]
fn web_page_or_bottomless_xml_is_no_feed() {
    let deep = format!("<feed><entry><content type=\"xhtml\">{}", "<div>".repeat(100_000));
    for (file, code) in [("<html><body>Moved</body></html>", "bad_feed"), (&deep, "file_too_large")] {
        assert_eq!(read_feed(file.as_bytes(), None, "https://haber.example/rss").unwrap_err().code(), code);
    }
}

#[test]
fn table_of_short_links_is_read() {
    let mut found = Vec::new();
    let sink = |record: Result<_, Rejection>| {
        found.push(record.map_err(|rejection| rejection.code));
        ControlFlow::Continue(())
    };
    read_short_links(
        "Short URL,Long URL\nbit.ly/a,https://a.example\nbit.ly/b,".as_bytes(),
        &ReadOptions::default(),
        sink,
    )
    .unwrap();
    let link = ShortLinkRecord { short: "bit.ly/a".into(), long: "https://a.example".into() };
    assert_eq!(found, [Ok((2, link)), Err("missing_url")]);
}

#[test]
fn careless_rss_is_read() {
    let feed = r#"<rss xmlns="http://backend.userland.com/rss2" xmlns:feedburner="http://rssnamespace.org/feedburner/ext/1.0"><channel><item>
        <title>Salt&nbsp;&amp; sea</title><link>https://feeds.example/~r/a/1</link>
        <feedburner:origLink>https://news.example/a?x=1&y=2</feedburner:origLink></item></channel></rss>"#;
    let article = articles(feed).remove(0).unwrap();
    assert_eq!(article.url.as_deref(), Some("https://news.example/a?x=1&y=2"));
    assert_eq!(article.title.as_deref(), Some("Salt\u{a0}& sea"));
}

#[test]
fn window_is_an_object_or_two_columns() {
    let window = Some(crate::records::Period { from: at("2024-03-25T00:00:00Z"), to: None });
    for file in [
        r#"{"id": "a", "window": {"from": "2024-03-25", "to": null}}"#,
        "id,window.from,window.to\na,2024-03-25,",
    ] {
        assert_eq!(articles(file).remove(0).unwrap().window, window);
    }
}

#[test]
fn feed_that_would_exhaust_the_stack_or_the_memory_is_refused() {
    let nested = |levels| {
        let (open, close) = ("<m:content>".repeat(levels), "</m:content>".repeat(levels));
        let item = format!("<item><link>https://a.example/1</link>{open}{close}</item>");
        format!(r#"<rss xmlns:m="http://search.yahoo.com/mrss/"><channel>{item}</channel></rss>"#)
    };
    assert!(articles(nested(61))[0].is_ok());
    let empty_items = format!("<rss><channel>{}</channel></rss>", "<item/>".repeat(200_000));
    let json = format!(
        r#"{{"version": "https://jsonfeed.org/version/1", "items": [{}{{}}]}}"#,
        "{},".repeat(100_000)
    );
    for feed in [nested(50_000), empty_items, json] {
        let error = read_feed(feed.as_bytes(), None, "https://a.example").unwrap_err();
        assert!(matches!(error, FormatError::FeedTooComplex), "{error}");
    }
}

#[test]
fn aggregators_and_sitemaps_give_the_articles_own_address() {
    use base64::Engine;

    let own = format!("https://news.example/{}", "ferry-".repeat(30));
    let message = [b"\x08\x13\x22", &[own.len() as u8 | 0x80, 1][..], own.as_bytes(), b"\xd2\x01\0"].concat();
    let id = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(message);
    let rss = |title: &str, link: String| {
        format!("<rss><channel><item><title>{title}</title><link>{link}</link></item></channel></rss>")
    };
    for file in [
        rss("Fog &amp; ferry - The News", format!("https://news.google.com/rss/articles/{id}?oc=5")),
        rss("Fog &amp; ferry", format!("http://www.bing.com/news/apiclick.aspx?ref=FexRss&url={own}&c=1")),
        format!(
            r#"<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Fog &amp; ferry</title><link href="http://feeds.example/~r/a"/>
            <feedburner:origLink>{own}</feedburner:origLink></entry></feed>"#
        ),
        format!(
            r#"<?xml version="1.0"?><urlset xmlns:news="n" xmlns:image="i"><url><loc>https://news.example/about</loc></url><url><loc> {own} </loc>
            <image:image><image:loc>a.png</image:loc></image:image><news:news><news:title><![CDATA[Fog & ferry]]></news:title></news:news></url></urlset>"#
        ),
    ] {
        let expected = ArticleRecord {
            url: Some(own.clone()),
            title: Some("Fog & ferry".into()),
            ..ArticleRecord::default()
        };
        assert_eq!(articles(&file), [Ok(expected)], "{file}");
    }
}
