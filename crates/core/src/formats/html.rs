//! HTML from strangers: whole pages, and the pieces in a Mastodon post or a feed's item.

use std::iter::successors;
use std::time::{Duration, Instant};

use dom_query::Document;
use html5ever::tendril::TendrilSink;
use html5ever::tree_builder::TreeBuilderOpts;
use html5ever::{ParseOpts, parse_document};

use super::error::Fault;
use super::limits::{MAX_HTML_NESTING, MAX_HTML_NODES};

const STEP_BYTES: usize = 2048;

/// A news page takes some milliseconds. This stops what the other limits miss, such as a tag with a
/// million attributes.
const TIME_LIMIT: Duration = Duration::from_secs(3);

/// Nothing for HTML past the limits. Parsing can take time and memory in the square of the length,
/// so it goes in steps, and the limits are checked after each.
pub fn parse(mut html: &str) -> Option<Document> {
    let most_attribute_bytes = 4 * html.len() + (1 << 20);
    let tree_builder = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
    let mut parser = parse_document(Document::default(), ParseOpts { tree_builder, ..ParseOpts::default() });
    let started = Instant::now();
    while !html.is_empty() {
        let step;
        (step, html) = html.split_at(html.floor_char_boundary(STEP_BYTES));
        parser.process(step.into());
        let so_far = &parser.tokenizer.sink.sink;
        so_far.errors.borrow_mut().clear();
        let open_elements = successors(Some(so_far.root()), |node| node.last_child()).count();
        if open_elements > MAX_HTML_NESTING
            || so_far.tree.len() > MAX_HTML_NODES
            || started.elapsed() > TIME_LIMIT
        {
            return None;
        }
    }
    let document = parser.finish();
    let levels = successors(Some(vec![document.root()]), |level| {
        Some(level.iter().flat_map(|node| node.children()).collect::<Vec<_>>())
            .filter(|next| !next.is_empty())
    });
    // An unclosed tag is opened again in each later block, with all its attributes.
    let root = document.root();
    let attributes =
        root.descendants_it().flat_map(|node| node.attrs()).map(|attribute| 1 + attribute.value.len());
    let is_swollen = attributes
        .scan(0, |sum, bytes| {
            *sum += bytes;
            Some(*sum)
        })
        .any(|sum| sum > most_attribute_bytes);
    (!is_swollen && levels.count() <= MAX_HTML_NESTING).then_some(document)
}

pub fn fragment(html: &str) -> Result<Document, Fault> {
    let fragment = parse(html).ok_or_else(|| {
        Fault::new(
            "too_deep",
            format!("the HTML has more than {MAX_HTML_NESTING} levels or {MAX_HTML_NODES} nodes"),
        )
    })?;
    fragment.select("script, style").remove();
    Ok(fragment)
}

/// The text with its paragraphs and line breaks, and its entities decoded.
pub fn text(html: &str) -> Result<String, Fault> {
    Ok(fragment(html)?.formatted_text().to_string())
}
