//! An article's own text. A port of Mozilla's Readability finds it; what it keeps or loses wrongly is mended by how the
//! page marks up its paragraphs.

use std::sync::LazyLock;

use dom_query::{Document, Matcher, NodeId, NodeRef};
use dom_smoothie::{Config, Readability, TextMode};
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::marks::Marks;
use super::{cleaned, letters, one_line};

const BLOCKS: &str = "p, li, h2, h3, h4, blockquote, pre, tr";

static BESIDE_THE_TEXT: LazyLock<Matcher> = LazyLock::new(|| {
    Matcher::new("figure, figcaption, picture, video, audio, aside, nav, footer, form, button, dialog, noscript, iframe, h1, .hidden, [hidden]")
        .expect("the selector is valid")
});

/// Words in the names of classes, for captions, plugs, offers and boxes about the author.
static CLUTTER: LazyLock<Regex> = LazyLock::new(|| {
    let words = "caption|credit|copyright|newsletter|related|recommend|promo|teaser|read-?more|read-?also|subscri|paywall|\
                 consent|sign-?up|donat|disclaimer|affiliate|author|byline|gallery|breadcrumb|share|social|follow|dateline|\
                 bio\\b|cta\\b";
    Regex::new(&format!("(?i){words}")).expect("the pattern is valid")
});

/// Less is no article.
const MIN_BYTES: usize = 200;

pub fn find(document: Document, marks: &Marks) -> Option<String> {
    remove_clutter(&document);
    let config = Config { text_mode: TextMode::Formatted, ..Config::default() };
    let found = Readability::with_document(document.clone(), None, Some(config))
        .and_then(|mut reader| reader.parse());
    let found = found.map(|article| article.text_content.to_string()).unwrap_or_default();
    let text = paragraphs(&document, &found).unwrap_or(found);
    // A page that is drawn by a script may still give its text to search engines.
    let marked = marks
        .property("articleBody")
        .pop()
        .filter(|marked| text.len() < MIN_BYTES && marked.len() > text.len());
    cleaned(&marked.unwrap_or(text))
}

fn remove_clutter(document: &Document) {
    let mut prose = FxHashMap::<NodeId, usize>::default();
    for text in document.root().descendants_it().filter(|node| node.is_text()) {
        let length = text.text().trim().len();
        if length > 60 {
            text.ancestors_it(None).for_each(|outer| *prose.entry(outer.id).or_default() += length);
        }
    }
    let whole = prose.get(&document.root().id).copied().unwrap_or_default();
    let (all, mut of_class) = (document.select("body *"), FxHashMap::<String, usize>::default());
    let prose_in = |node: &NodeRef| prose.get(&node.id).copied().unwrap_or_default();
    let clutter_class = |node: &NodeRef| {
        let is_inline = node.parent().is_some_and(|parent| parent.has_name("p"));
        node.class().filter(|class| !is_inline && CLUTTER.is_match(class)).map(String::from)
    };
    let named = Vec::from_iter(all.nodes().iter().filter_map(|node| Some((node, clutter_class(node)?))));
    for (node, class) in &named {
        *of_class.entry(class.clone()).or_default() += prose_in(node);
    }
    let beside =
        all.nodes().iter().filter(|node| node.is_match(&BESIDE_THE_TEXT)).map(|node| (node, prose_in(node)));
    // The text itself can have any tag or name, as `paywall` for what lies behind one.
    for (node, length) in beside.chain(named.iter().map(|(node, class)| (*node, of_class[class]))) {
        if 3 * length <= whole {
            node.remove_from_parent();
        } else {
            // React streams a page's text in a hidden element, which a script then moves.
            node.remove_attr("hidden");
        }
    }
}

struct Block {
    text: String,
    /// The tags and classes of it and of what it stands in.
    style: String,
    is_found: bool,
}

/// From the first to the last block that is styled like most of what was `found`. Nothing if that is not in blocks.
fn paragraphs(document: &Document, found: &str) -> Option<String> {
    let lines = FxHashSet::from_iter(found.lines().map(letters));
    let nodes = document.select(BLOCKS);
    let outer = FxHashSet::from_iter(
        nodes.nodes().iter().flat_map(|node| node.ancestors_it(None)).map(|node| node.id),
    );
    let block = |node: &NodeRef| {
        let text = node.formatted_text();
        let is_found = text.lines().any(|line| line.len() > 1 && lines.contains(&letters(line)));
        let text = Vec::from_iter(text.lines().filter_map(one_line)).join("\n");
        (!text.is_empty()).then(|| Block { text, style: style(node), is_found })
    };
    let (plugs, own): (Vec<_>, Vec<_>) =
        nodes.nodes().iter().filter(|node| !outer.contains(&node.id)).partition(|node| is_plug(node));
    let blocks = Vec::from_iter(own.into_iter().filter_map(block));

    let mut weights = FxHashMap::<&str, usize>::default();
    for block in blocks.iter().filter(|block| block.is_found) {
        *weights.entry(&block.style).or_default() += block.text.len();
    }
    let total = weights.values().sum::<usize>();
    let in_plugs = plugs
        .into_iter()
        .filter_map(block)
        .filter(|plug| plug.is_found)
        .map(|plug| plug.text.len())
        .sum::<usize>();
    if 10 * (total + in_plugs) < 7 * found.len() {
        return None;
    }
    let share =
        |block: &Block| weights.get(&*block.style).map_or(0.0, |&weight| weight as f32 / total as f32);
    let is_lost = |block: &Block| share(block) > 0.5 && block.style.contains('.');
    let is_main = |block: &Block| (block.is_found && share(block) > 0.15) || is_lost(block);
    let last = blocks.iter().rposition(is_main)?;
    let kept = blocks[..=last].iter().filter(|block| block.is_found || is_lost(block));
    Some(Vec::from_iter(kept.map(|block| block.text.as_str())).join("\n\n"))
}

fn style(node: &NodeRef) -> String {
    let step = |node: NodeRef| {
        let class = node.class().map(|class| format!(".{}", &class[..class.floor_char_boundary(200)]));
        format!("{}{} ", node.node_name().unwrap_or_default(), class.unwrap_or_default())
    };
    [*node].into_iter().chain(node.ancestors_it(Some(2))).map(step).collect()
}

/// A link that stands alone, or after a word or two such as "Read more:".
fn is_plug(node: &NodeRef) -> bool {
    let linked: usize = node
        .descendants_it()
        .filter(|inner| inner.has_name("a"))
        .map(|link| letters(&link.text()).len())
        .sum();
    let text = node.text();
    let is_sentence = text.trim_end().ends_with(['.', '。']);
    linked > 0 && 100 * linked >= letters(&text).len() * if is_sentence { 95 } else { 65 }
}
