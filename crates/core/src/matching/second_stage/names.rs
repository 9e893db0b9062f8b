//! The names in an article, which say who or what it is about.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::matching::uses::Uses;
use crate::text::{self, Language, Term};

const MOST_NAMES: usize = 7;
const LONGEST_NAME: usize = 4;

/// A word that is only seen at the start of a sentence is taken for a name if it is rarer than this.
const RARE: f32 = 1e-5;

/// A title mostly starts with its subject.
const RARE_IN_TITLE: f32 = 1.2e-4;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Name {
    /// As the article first writes it.
    pub written: String,
    pub terms: Vec<Term>,
    pub in_title: bool,
}

pub fn is_name(term: Term, uses: Uses, language: Language) -> bool {
    match uses {
        _ if text::is_calendar_word(term, language) => false,
        Uses { as_name: 0, as_word: 0, .. } => {
            u32::from(uses.in_title) + uses.in_body > 1
                || text::frequency(term, language) < if uses.in_title { RARE_IN_TITLE } else { RARE }
        }
        Uses { as_name, as_word, .. } => 3 * as_name >= as_word,
    }
}

/// The article's subject, which is the name that it uses most, and then the other names of its title and its body.
pub fn of_article(title: &str, body: &str, language: Language, uses: &FxHashMap<Term, Uses>) -> Vec<Name> {
    let all = [phrases(title, true, language, uses), phrases(body, false, language, uses)].concat();
    let mut groups: Vec<Vec<&Name>> = Vec::new();
    for name in &all {
        // "Facebook Inc" and "Zuckerberg" are uses of "Facebook" and "Mark Zuckerberg".
        let holds = |a: &Name, b: &Name| b.terms.iter().all(|term| a.terms.contains(term));
        match groups.iter_mut().find(|group| holds(group[0], name) || holds(name, group[0])) {
            Some(group) => group.push(name),
            None => groups.push(vec![name]),
        }
    }
    let commonest = |group: &Vec<&Name>| {
        let uses = |name: &Name| group.iter().filter(|other| other.terms == name.terms).count();
        let name = group.iter().min_by_key(|name| (Reverse(uses(name)), name.terms.len()))?;
        Some((Name { in_title: group[0].in_title, ..(*name).clone() }, group.len()))
    };
    let mut found = Vec::from_iter(groups.iter().filter_map(commonest));
    let insistence = |(name, count): &(Name, usize)| 2 * count + if name.in_title { 3 } else { 0 };
    found.sort_by_key(|found| Reverse(insistence(found)));
    if let Some(others) = found.get_mut(1..) {
        others.sort_by_key(|(name, _)| !name.in_title);
    }
    let is_kept = |(at, (name, count)): &(usize, (Name, usize))| *at == 0 || name.in_title || *count > 1;
    found.into_iter().enumerate().filter(is_kept).map(|(_, (name, _))| name).take(MOST_NAMES).collect()
}

/// Runs of names with nothing between them but a space, a hyphen or a short word such as "of".
fn phrases(text: &str, in_title: bool, language: Language, uses: &FxHashMap<Term, Uses>) -> Vec<Name> {
    let (mut found, mut last) = (Vec::<Name>::new(), None);
    text::for_each_term(text, language, |term, span| {
        let word = &text[span.clone()];
        let is_named = uses.get(&term).is_some_and(|&uses| is_name(term, uses, language));
        if !(is_named && word.contains(char::is_uppercase)) {
            last = None;
            return;
        }
        let base = word.split(['\'', '’']).next().unwrap_or(word);
        let gap =
            last.map(|end| &text[end..span.start]).filter(|gap| matches!(*gap, " " | "-" | " of " | " de "));
        match gap.zip(found.last_mut().filter(|name| name.terms.len() < LONGEST_NAME)) {
            Some((gap, name)) => {
                name.written.extend([gap, base]);
                name.terms.push(term);
            }
            None => found.push(Name { written: base.to_owned(), terms: vec![term], in_title }),
        }
        // A possessive ends a name.
        last = (base.len() == word.len()).then_some(span.end);
    });
    found
}
