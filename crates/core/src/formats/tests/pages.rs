use super::*;

const URL: &str = "https://news.example/2024/ferry?utm_source=x";
const PARAGRAPH: &str =
    "The harbour ferry ran aground off Kestrel Point on Monday, and all aboard were brought ashore. ";

fn page(head: &str, body: &str) -> Result<Page, NoArticle> {
    read_page(&format!("<html lang=\"en-GB\"><head>{head}</head><body>{body}</body></html>"), URL)
}

fn story() -> String {
    format!(
        "<nav><a href=\"/jobs\">Find a job</a></nav><article>{}</article>",
        format!("<p>{PARAGRAPH}</p>").repeat(15)
    )
}

#[test]
fn article_is_read_without_what_surrounds_it() {
    let head = r#"<title>Ferry aground | Harbour News</title><meta property="og:title" content="Ferry aground">
        <link rel="canonical" href="/2024/ferry"><meta property="article:published_time" content="2024-03-26T00:05:00+0300">"#;
    let page = page(head, &story()).unwrap();
    assert_eq!((page.title.as_deref(), page.language.as_deref()), (Some("Ferry aground"), Some("en-GB")));
    assert_eq!(
        (page.published_at, page.canonical_url.as_deref()),
        (at("2024-03-25T21:05:00Z"), Some("https://news.example/2024/ferry"))
    );
    assert_eq!(page.body.unwrap(), [PARAGRAPH.trim(); 15].join("\n\n"));
}

#[test]
fn what_stands_in_an_articles_place_is_named() {
    let cases = [
        ("<title>404 - Page Not Found | Harbour News</title>", story(), NoArticle::ErrorPage),
        ("<title>Haber</title>", "<p>ARADIĞINIZ SAYFA taşınmış olabilir.</p>".into(), NoArticle::ErrorPage),
        (
            "<title>Ferry aground</title>",
            format!("<p>{PARAGRAPH}</p><p>Subscribe to continue reading.</p>"),
            NoArticle::Paywall,
        ),
        ("<title>Just a moment...</title>", String::new(), NoArticle::Paywall),
        ("<title>Harbour News</title><link rel=canonical href=\"/\">", story(), NoArticle::HomePage),
        ("", String::new(), NoArticle::NoText),
        ("", "<div/>".repeat(100_000), NoArticle::TooComplex),
        (
            "",
            format!("<div><b class={}></div>{}", "a".repeat(50_000), "<div>x</div>".repeat(500)),
            NoArticle::TooComplex,
        ),
        ("", format!("{}a{}", "<b>".repeat(260), "</b>".repeat(260)), NoArticle::TooComplex),
    ];
    for (head, body, obstacle) in cases {
        assert_eq!(page(head, &body), Err(obstacle), "{head}");
    }
}

#[test]
fn article_that_resembles_an_obstacle_is_read() {
    assert!(page("<title>404 rescued at sea, skipper not found</title>", PARAGRAPH).is_ok());
    assert!(
        page("<title>Ferry aground</title>", &format!("{}<p>Already a subscriber?</p>", story())).is_ok()
    );
    let careless =
        r#"<link rel=canonical href="/"><meta property="article:published_time" content="2024-03-25">"#;
    assert_eq!(page(careless, &story()).unwrap().canonical_url, None);
}

#[test]
fn page_is_decoded_as_it_declares() {
    let html = "<html><meta http-equiv=Content-Type content='text/html; charset=iso-8859-9'>Çığ";
    assert_eq!(decode_document(&encoding_rs::WINDOWS_1254.encode(html).0, None), html);
}

#[test]
fn section_is_not_an_articles_canonical_address() {
    assert_eq!(page("<link rel=canonical href=\"/2024/\">", &story()).unwrap().canonical_url, None);
}

#[test]
fn a_page_that_declares_nothing_is_decoded_as_a_browser_would() {
    let html = "<html><p>Çığ düştüğü için şehirlerarası yol ulaşıma kapandı, öğrenciler dışarı çıkamadı.";
    assert_eq!(decode_document(&encoding_rs::WINDOWS_1254.encode(html).0, None), html);
}

#[test]
fn the_date_is_found_wherever_the_page_has_it() {
    let graph = r#"<script type="application/ld+json">{"@graph": [{"@type": "Person", "@id": "a", "name": "Ada Reed"},
        {"@type": ["NewsArticle"], "datePublished": "2024-03-25", "author": {"@id": "a"}, "articleSection": ["Harbour"]}]}</script>"#;
    let marked = page(graph, &story()).unwrap();
    assert_eq!((marked.byline.as_deref(), marked.section.as_deref()), (Some("Ada Reed"), Some("Harbour")));
    let below = |line: &str| {
        page("", &format!("<time datetime=2025-01-01>Today</time><h1>Ferry</h1>{line}{}", story())).unwrap()
    };
    let addressed = read_page(&story(), "https://news.example/2024/03/25/ferry").unwrap();
    for page in [
        marked,
        addressed,
        below("<time datetime=2024-03-25>Monday</time>"),
        below("<b>By Ada, 25.03.2024</b>"),
    ] {
        assert_eq!(page.published_at, at("2024-03-25T00:00:00Z"));
    }
    assert_eq!(below("<aside><time datetime=2024-03-25>Monday</time></aside>").published_at, None);
}

#[test]
fn the_title_loses_the_sites_name_and_keeps_its_own_dashes() {
    for title in [
        "Ferry aground - all safe - Harbour News",
        "Harbour News | Ferry aground - all safe",
        "Ferry aground - all safe",
    ] {
        let head = format!(r#"<title>{title}</title><meta property="og:site_name" content="Harbour News">"#);
        assert_eq!(page(&head, &story()).unwrap().title.unwrap(), "Ferry aground - all safe");
    }
}

#[test]
fn plugs_and_captions_are_left_out_and_a_text_in_parts_is_whole() {
    let part = format!("<div class=text>{}</div>", format!("<p class=paywall>{PARAGRAPH}</p>").repeat(6));
    let between = "<p>Read more: <a href=/x>Goalkeeper signs for two more seasons</a></p><div class=newsletter-box><p>Our \
        briefing, each morning</p></div><figure><figcaption>The ferry in May</figcaption></figure>";
    let body =
        page("", &format!("<article><div>{part}{between}</div><div>{part}</div></article>")).unwrap().body;
    assert_eq!(body.unwrap(), [PARAGRAPH.trim(); 12].join("\n\n"));
}
