//! Addresses that spell out another address inside them.

use percent_encoding::percent_decode_str;
use url::{Position, Url};

use super::is_within;

/// Site, path, and the parameter that holds the destination.
const REDIRECTS: [(&str, &str, &str); 13] = [
    ("facebook.com", "/l.php", "u"),
    ("l.messenger.com", "/l.php", "u"),
    ("l.instagram.com", "/", "u"),
    ("l.threads.net", "/", "u"),
    ("l.threads.com", "/", "u"),
    ("go.bsky.app", "/redirect", "u"),
    ("t.umblr.com", "/redirect", "z"),
    ("youtube.com", "/redirect", "q"),
    ("linkedin.com", "/redir/redirect", "url"),
    ("out.reddit.com", "/", "url"),
    ("vk.com", "/away.php", "to"),
    ("slack-redir.net", "/link", "url"),
    ("safelinks.protection.outlook.com", "/", "url"),
];

pub(super) fn unwrap(url: &Url) -> Option<String> {
    let (host, path) = (url.host_str()?.trim_end_matches('.'), url.path());
    let parameter =
        |name: &str| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned());
    let cached = |page: &str| {
        let page = page.strip_prefix("s/").unwrap_or(page);
        // The page's own query is encoded into the path.
        let (page, own) = page.split_once("%3F").or(page.split_once("%3f")).unwrap_or((page, ""));
        let query = [&percent_decode_str(own).decode_utf8_lossy(), url.query().unwrap_or_default()].join("&");
        format!("https://{page}?{}", query.trim_matches('&'))
    };
    if is_within(host, "cdn.ampproject.org") {
        path.strip_prefix("/c/").or(path.strip_prefix("/v/")).map(cached)
    } else if is_google(host) {
        match path.trim_end_matches('/') {
            "/url" | "/news/url" => parameter("url").or_else(|| parameter("q")),
            _ => path.strip_prefix("/amp/").map(cached),
        }
    } else if host == "web.archive.org" {
        // After the time of the snapshot. Some sites that pass links on drop one of the two slashes, which parsing mends.
        Some(
            url[Position::BeforePath..]
                .strip_prefix("/web/")?
                .split_once('/')
                .filter(|(time, _)| time.starts_with(char::is_numeric))?
                .1
                .to_owned(),
        )
    } else if host == "youtu.be" && path.len() > 1 {
        Some(format!("https://youtube.com/watch?v={}", &path[1..]))
    } else {
        let (.., name) =
            REDIRECTS.iter().find(|(site, at, _)| is_within(host, site) && path.starts_with(at))?;
        parameter(name)
    }
}

fn is_google(host: &str) -> bool {
    host.contains("google.") && psl::domain_str(host).is_some_and(|site| site.starts_with("google."))
}
