//! Who or what an article is about, under all the names that posts have for it.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::names::{self, Name};
use super::other_names::{self, OtherName, scale, thinned_for, with_all};
use crate::corpus::{Doc, Pool};
use crate::matching::uses::Uses;
use crate::text::{Language, Term};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    /// The main one first.
    pub names: Vec<Name>,
    pub other_names: Vec<OtherName>,
}

impl Subject {
    /// Also returns the posts that showed other names.
    pub fn of<'a>(
        (title, body): (&str, &str),
        language: Language,
        uses: &FxHashMap<Term, Uses>,
        posts: &Pool<'a>,
    ) -> (Self, Vec<Doc<'a>>) {
        let names = names::of_article(title, body, language, uses);
        let mut other_names = other_names::by_spelling(&names, language);
        let (learned, sources) = other_names::by_company(&names, &other_names, uses, language, posts);
        other_names.extend(learned);
        (Self { names, other_names }, sources)
    }

    /// The other names that add something to these terms.
    pub fn other_names_in<'a>(
        &'a self,
        terms: &'a [Term],
    ) -> impl Iterator<Item = (&'a OtherName, &'a Name)> {
        let used = self.other_names.iter().filter(|other| other.is_in(terms));
        used.map(|other| (other, &self.names[usize::from(other.name)]))
            .filter(|(_, name)| !name.terms.iter().all(|term| terms.contains(term)))
    }

    /// A post's terms as the article would write them: other names give way to those that they stand for.
    pub fn translate(&self, terms: &[Term]) -> Vec<Term> {
        let mut translated = terms.to_vec();
        for other in self.other_names.iter().filter(|other| other.is_in(terms)) {
            translated.retain(|term| !other.terms.contains(term) || self.has(*term));
            for term in &self.names[usize::from(other.name)].terms {
                if !translated.contains(term) {
                    translated.push(*term);
                }
            }
        }
        translated
    }

    pub fn has(&self, term: Term) -> bool {
        self.names.iter().any(|name| name.terms.contains(&term))
    }

    /// The main name and those of the title.
    pub fn leading(&self) -> impl Iterator<Item = (usize, &Name)> {
        self.names.iter().enumerate().filter(|&(at, name)| at == 0 || name.in_title)
    }

    /// The first leading name that translated terms hold in full.
    pub fn first_named_in(&self, translated: &[Term]) -> Option<&Name> {
        self.leading()
            .map(|(_, name)| name)
            .find(|name| name.terms.iter().all(|term| translated.contains(term)))
    }

    /// The posts that hold a leading name, and some more. A post may come twice.
    pub fn naming<'a>(&self, posts: &Pool<'a>) -> Vec<Doc<'a>> {
        self.leading().flat_map(|(at, _)| self.posts_with(at, posts)).collect()
    }

    /// Enough of what `naming` gives to sample it, each with the number of posts that it stands for.
    pub fn some_naming<'a>(&self, posts: &Pool<'a>) -> Vec<(Doc<'a>, f32)> {
        let of_name = |(at, name): (usize, &Name)| {
            let others = self.other_names.iter().filter(|other| usize::from(other.name) == at);
            let read = thinned_for(others.map(|other| &other.terms).chain([&name.terms]), posts);
            let weight = scale(&read, posts);
            self.posts_with(at, &read).into_iter().map(move |doc| (doc, weight))
        };
        self.leading().flat_map(of_name).collect()
    }

    /// The posts that hold the name at this position, in any form.
    fn posts_with<'a>(&self, at: usize, posts: &Pool<'a>) -> Vec<Doc<'a>> {
        let others = self.other_names.iter().filter(|other| usize::from(other.name) == at);
        let by_other =
            others.flat_map(|other| with_all(&other.terms, posts).filter(|doc| other.is_in(doc.terms())));
        let mut found =
            Vec::from_iter(self.names.get(at).into_iter().flat_map(|name| with_all(&name.terms, posts)));
        let by_name = found.len();
        found.extend(by_other);
        if found.len() > by_name {
            found.sort_by_cached_key(|doc| doc.key());
            found.dedup_by_key(|doc| doc.key());
        }
        found
    }
}
