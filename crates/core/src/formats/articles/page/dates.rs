//! When a page's article was published.

use std::sync::LazyLock;

use chrono::{Datelike, TimeDelta};
use dom_query::{Document, Matcher, NodeRef};
use regex::Regex;

use super::marks::Marks;
use crate::formats::options::DateOrder;
use crate::formats::time::{self, Setting};
use crate::links::date_in;
use crate::records::Time;

const PUBLISHED: &str = "article:published_time og:article:published_time og:published_time datepublished \
    parsely-pub-date sailthru.date pubdate publish_date publication_date published_time \
    article.published date.created dcterms.issued dc.date.issued dcterms.created dcterms.date dc.date \
    citation_publication_date prism.publicationdate cxenseparse:recs:publishtime date";

/// The time of the newest comment, or of another article, is not this one's.
static ELSEWHERE: LazyLock<Matcher> = LazyLock::new(|| {
    Matcher::new("aside, nav, footer, a[href], [class*=comment-], [class*=related], [class*=teaser]")
        .expect("the selector is valid")
});

/// The date in a line such as "Published 25.03.2024, 14:07 by".
static IN_A_LINE: LazyLock<Regex> = LazyLock::new(|| {
    let day =
        r"\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[./]\d\d?[./]\d{4}|\d\d? \p{L}{3,9} \d{4}|\p{L}{3,9} \d\d?, \d{4}";
    Regex::new(&format!(r"\b(?:{day})")).expect("the pattern is valid")
});

/// Pieces of text after the headline, among which is the dateline. A longer one is a sentence, and its date an event's.
const LINES_SEARCHED: usize = 30;
const MAX_LINE_BYTES: usize = 70;

/// The time that the page gives to machines.
pub fn stated(marks: &Marks, document: &Document) -> Option<Time> {
    let item = document.select_single("[itemprop~=datePublished]");
    let item = item.attr("datetime").or(item.attr("content")).unwrap_or_else(|| item.text());
    let properties = [marks.property("datePublished"), marks.property("dateCreated")].concat();
    properties.iter().map(String::as_str).chain(marks.metas(PUBLISHED)).chain([&*item]).find_map(read)
}

/// The time that it shows its readers, if that agrees with its address. Else the day in its address.
pub fn shown(document: &Document, url: &str) -> Option<Time> {
    let in_address = date_in(url).and_then(|period| period.from.zip(period.to));
    let agrees = |time: &Time| {
        in_address
            .is_none_or(|(from, to)| (from - TimeDelta::days(1)..to + TimeDelta::days(1)).contains(time))
    };
    // What stands before the headline is the masthead, with today's date.
    let (root, headline) =
        (document.root(), document.select_single("h1").nodes().first().map(|headline| headline.id));
    let is_own = |node: &NodeRef| !node.ancestors_it(Some(6)).any(|outer| outer.is_match(&ELSEWHERE));
    let below = || root.descendants_it().skip_while(move |node| headline.is_some_and(|id| id != node.id));
    let marked = below().filter(|node| node.has_name("time")).take(3).filter(is_own);
    let marked = marked.filter_map(|node| read(&node.attr("datetime")?));
    let lines = below().filter(|node| node.is_text() && !node.text().trim().is_empty()).take(LINES_SEARCHED);
    let written = lines.filter(is_own).filter_map(|node| {
        let line = Some(node.text()).filter(|line| line.trim().len() <= MAX_LINE_BYTES)?;
        let day = IN_A_LINE.find(&line)?;
        read(&line).or_else(|| read(day.as_str()))
    });
    let day = in_address.filter(|(from, to)| *to - *from == TimeDelta::days(1)).map(|(from, _)| from);
    marked.chain(written).find(agrees).or(day)
}

pub fn updated(marks: &Marks) -> Option<Time> {
    let property = marks.property("dateModified");
    property
        .iter()
        .map(String::as_str)
        .chain(marks.metas("article:modified_time og:updated_time datemodified"))
        .find_map(read)
}

fn read(text: &str) -> Option<Time> {
    // Nobody writes the month first with points. A number alone is no date here.
    let order = (!text.contains('/')).then_some(DateOrder::Dmy);
    let time = time::read(text.trim(), Setting { order, ..Setting::default() }).ok();
    time.filter(|time| text.trim().len() >= 8 && is_plausible(time))
}

/// Sites write the first day of 1970 or of the year 1 for a date that they lack.
pub fn is_plausible(time: &Time) -> bool {
    (1800..2200).contains(&time.year()) && time.timestamp().abs() > TimeDelta::days(1).num_seconds()
}
