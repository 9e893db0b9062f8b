//! Pages that stand where an article used to be, and answer 200 all the same.

use crate::records::Time;
use url::Url;

use crate::formats::cell::is_digits;
use crate::links::CanonicalUrl;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Page {
    pub title: Option<String>,
    pub body: Option<String>,
    pub published_at: Option<Time>,
    /// The time is not only one that it shows, as a list of articles does too.
    pub states_its_date: bool,
    pub updated_at: Option<Time>,
    pub section: Option<String>,
    pub byline: Option<String>,
    pub language: Option<String>,
    /// Never a home page or a section, which careless sites name as the canonical address of every article.
    pub canonical_url: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum NoArticle {
    #[error("the page is an error page")]
    ErrorPage,
    #[error("the page asks for a subscription, a login, consent or a browser check")]
    Paywall,
    #[error("the address leads to the front page of the site or of a section")]
    HomePage,
    #[error("the page only forwards to another")]
    Forwarding,
    #[error("the page has no readable text")]
    NoText,
    #[error("the page has too many elements, or nests them too deeply")]
    TooComplex,
}

/// A text longer than this is an article, even if it ends by asking for a subscription.
const NOTICE_CHARS: usize = 1000;

/// A part of a title that is made of these alone names an error. "404 rescued at sea" does not.
const ERROR_WORDS: &str = "400 403 404 410 500 502 503 error page file article story content not found cannot can t \
    be the this was is oops sorry forbidden access denied gone unavailable available no longer service internal \
    server bad gateway does doesn exist hata sayfa sayfası haber içerik aradığınız bulunamadı bulunamıyor";
const ERROR_MARKS: &str = "403 404 410 502 503 error found forbidden denied unavailable longer gateway exist hata \
    bulunamadı bulunamıyor";

const ERROR_PHRASES: &[&str] = &[
    "page you requested",
    "page you are looking for",
    "page you're looking for",
    "page you were looking for",
    "page not found",
    "page could not be found",
    "page cannot be found",
    "page does not exist",
    "page is no longer available",
    "article is no longer available",
    "domain is for sale",
    "domain may be for sale",
    "aradığınız sayfa",
    "sayfa bulunamadı",
    "haber bulunamadı",
    "yayından kaldırılmış",
];

const WALL_TITLES: &[&str] = &[
    "just a moment",
    "attention required",
    "are you a robot",
    "before you continue",
    "subscribe to read",
    "subscribe",
    "log in",
    "login",
    "sign in",
    "giriş yap",
    "üye girişi",
    "abone ol",
];

const WALL_PHRASES: &[&str] = &[
    "subscribe to continue",
    "subscribe to read",
    "subscribe now to",
    "subscribe to unlock",
    "to continue reading",
    "to keep reading",
    "subscribers only",
    "only available to subscribers",
    "already a subscriber",
    "sign in to read",
    "log in to continue",
    "sign in to continue",
    "free articles",
    "enable javascript",
    "enable js",
    "verify you are human",
    "checking your browser",
    "accept cookies to",
    "abonelere özel",
    "okumak için abone",
    "okumaya devam etmek için",
    "okumak için giriş",
    "okumak için üye",
];

/// `headings` are the page's `<title>` and `<h1>`. `claims_home` says that it names the home page as its address.
pub fn find(page: &Page, headings: &[String], claims_home: bool) -> Option<NoArticle> {
    let body = page.body.as_deref().unwrap_or_default();
    let notice = if body.chars().nth(NOTICE_CHARS).is_none() { lowered(body) } else { String::new() };
    let headings = lowered(&headings.join("|"));
    let parts = || headings.split(['|', '–', '—', '·', ':']).flat_map(|part| part.split(" - "));
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| notice.contains(&lowered(phrase)));
    // A dated page of some length is an article, even one titled "Access denied".
    let doubtful = !page.states_its_date || body.chars().nth(NOTICE_CHARS).is_none();
    let names_wall = |part: &str| {
        WALL_TITLES.iter().any(|title| lowered(title) == part.trim_matches(|c: char| !c.is_alphabetic()))
    };

    if (doubtful && parts().any(names_error)) || says(ERROR_PHRASES) {
        Some(NoArticle::ErrorPage)
    } else if (doubtful && parts().any(names_wall)) || says(WALL_PHRASES) {
        Some(NoArticle::Paywall)
    } else if claims_home && !page.states_its_date {
        Some(NoArticle::HomePage)
    } else {
        (page.title.is_none() && page.body.is_none()).then_some(NoArticle::NoText)
    }
}

fn names_error(part: &str) -> bool {
    let words = || part.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let among = |list: &str, word: &str| list.split_whitespace().any(|other| lowered(other) == word);
    words().all(|word| among(ERROR_WORDS, word)) && words().any(|word| among(ERROR_MARKS, word))
}

/// In lower case, with all four of Turkish's i as one.
fn lowered(text: &str) -> String {
    text.replace(['İ', 'ı'], "i").replace('’', "'").to_lowercase()
}

/// The root of a site, or of one of its languages.
pub fn is_home(url: &Url) -> bool {
    let path = url.path().trim_matches('/').to_ascii_lowercase();
    let stem = path.split('.').next().unwrap_or_default();
    let is_root = matches!(
        stem,
        "" | "index" | "default" | "home" | "anasayfa" | "en" | "tr" | "uk" | "us" | "international"
    );
    // WordPress addresses an article as `/?p=123`.
    is_root && !url.query_pairs().any(|(_, value)| is_digits(&value))
}

/// As `/sport` lies above `/sport/final`, and `/story.php` above `/story.php?id=5`.
pub fn lies_above(upper: &Url, lower: &str) -> bool {
    let (Ok(upper), Ok(lower)) = (CanonicalUrl::parse(upper.as_str()), CanonicalUrl::parse(lower)) else {
        return false;
    };
    lower.as_str().strip_prefix(upper.as_str()).is_some_and(|rest| rest.starts_with(['/', '?']))
}
