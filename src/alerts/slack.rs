//! A message in words, for Slack: <https://docs.slack.dev/messaging/formatting-message-text>.

use super::message::{Crossing, MessageType};

/// Of a title or a post.
const MAX_CHARACTERS: usize = 300;

pub fn text(kind: MessageType, crossing: &Crossing) -> String {
    let value = crossing.value.unwrap_or_default();
    let counted = |noun: &str| format!("{value} {noun}{}", if value == 1 { "" } else { "s" });
    let article = crossing.article.as_ref();
    let title =
        article.map_or("A deleted article".into(), |found| quoted(found.title.as_ref().unwrap_or(&found.id)));
    let trend = crossing.trend.as_ref().map(|trend| trend.label.as_str()).filter(|label| !label.is_empty());
    let news = match kind {
        MessageType::Count => format!("{title} has reached {}.", counted("tweet")),
        MessageType::Speed => format!("{title} had {} in the last hour.", counted("tweet")),
        MessageType::StoryCount => format!("The story of {title} has reached {}.", counted("tweet")),
        MessageType::StorySpeed => format!("The story of {title} had {} in the last hour.", counted("tweet")),
        MessageType::Trend => {
            let subject = trend.map_or("Something".into(), quoted);
            format!("{subject} is trending among {}, and no article covers it.", counted("author"))
        }
        MessageType::Test => "This is a test of a newsecho alert.".into(),
    };
    let mut lines = vec![crossing.name.as_ref().map_or(news.clone(), |name| format!("{name}: {news}"))];
    lines.extend(article.map(|article| article.url.clone()));
    for post in &crossing.posts {
        let author = post.author.as_ref().map(|author| format!("({author})"));
        let parts = [Some(format!("• {}", quoted(&post.text))), author, post.permalink.clone()];
        lines.push(Vec::from_iter(parts.into_iter().flatten()).join(" "));
    }
    Vec::from_iter(lines.iter().map(|line| escaped(line))).join("\n")
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}

/// Slack's mentions and disguised links all begin with `<`. On one line, a post cannot pose as one of ours.
fn escaped(line: &str) -> String {
    html_escape::encode_text(&Vec::from_iter(line.split_whitespace()).join(" ")).into_owned()
}
