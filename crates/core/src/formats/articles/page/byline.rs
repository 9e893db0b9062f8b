//! Who wrote an article, and in which section it stands.

use super::marks::Marks;

pub fn byline(marks: &Marks) -> Option<String> {
    let is_name = |name: &str| !name.contains("://");
    let mut names = marks.property("author");
    names.retain(|name| is_name(name));
    names.dedup();
    let marked =
        || marks.metas("author article:author parsely-author dc.creator byl").find(|name| is_name(name));
    Some(names.join(", ")).filter(|names| !names.is_empty()).or_else(|| marked().map(Into::into))
}

pub fn section(marks: &Marks) -> Option<String> {
    let marked = marks.metas("article:section parsely-section articlesection").next().map(Into::into);
    marked.or_else(|| marks.property("articleSection").into_iter().next())
}
