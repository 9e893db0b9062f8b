//! Mends what publishers' feeds commonly get wrong, and a strict XML parser would refuse or misread.

pub fn standardised(feed: &str) -> String {
    let feed = feed.trim_start();
    if !feed.starts_with('<') {
        return feed.to_owned();
    }
    // The text is UTF-8 by now, whatever its declaration says.
    let xml =
        feed.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>")).map_or(feed, |(_, rest)| rest);
    let root = xml.split_once("<rss").and_then(|(_, rest)| rest.split_once('>'));
    let Some((attributes, content)) = root else { return with_escaped_ampersands(xml) };
    // Every version of RSS reads as 2.0, but a default namespace would hide all the items.
    let prefixes: Vec<_> =
        attributes.split_whitespace().filter(|attribute| attribute.starts_with("xmlns:")).collect();
    let content = with_escaped_ampersands(content).replace("feedburner:origLink>", "link>");
    format!("<rss version=\"2.0\" {}>{content}", prefixes.join(" "))
}

/// Escapes each `&` that starts no entity of XML's, as in a link's query or in HTML's `&nbsp;`.
fn with_escaped_ampersands(mut xml: &str) -> String {
    let mut escaped = String::with_capacity(xml.len());
    while !xml.is_empty() {
        let (markup, rest) = xml.split_at(xml.find("<![CDATA[").unwrap_or(xml.len()));
        let mut pieces = markup.split('&');
        escaped.extend(pieces.next());
        for piece in pieces {
            let name = piece.split_once(';').map(|(name, _)| name);
            let known = name.is_some_and(|name| {
                name.starts_with('#') || ["amp", "lt", "gt", "quot", "apos"].contains(&name)
            });
            escaped.extend([if known { "&" } else { "&amp;" }, piece]);
        }
        let verbatim;
        (verbatim, xml) = rest.split_at(rest.find("]]>").unwrap_or(rest.len()));
        escaped.push_str(verbatim);
    }
    escaped
}
