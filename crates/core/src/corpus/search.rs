//! Finding stored posts by their words, links and author.

use chrono::TimeDelta;

use super::{Corpus, Doc, Pool};
use crate::links::{self, LinkKey};
use crate::records::{Period, Time, local_part};
use crate::text::{self, Language};

/// A post must fit all that is given.
#[derive(Debug, Clone, Default)]
pub struct Search {
    /// Words in any of their forms, and addresses.
    pub text: String,
    pub author: Option<String>,
    /// `unknown` for the posts that name none.
    pub platform: Option<String>,
    pub language: Option<Language>,
    pub period: Period,
}

/// A post's time and id. Undated posts come before all others.
pub type SearchPlace = (Option<Time>, String);

impl Search {
    /// Its text has only words that the index leaves out, such as "the".
    pub fn is_too_common(&self) -> bool {
        let words = self.words();
        !words.is_empty()
            && text::terms(&words, self.language.unwrap_or_else(|| Language::of(None, &words))).is_empty()
    }

    /// As other search boxes have them. Read as words, they would find the opposite of what is meant.
    pub fn has_operators(&self) -> bool {
        let excludes =
            |word: &str| word.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        self.text.split_whitespace().any(|word| matches!(word, "OR" | "NOT") || excludes(word))
    }

    /// In no order.
    pub fn all<'a>(&'a self, corpus: &'a Corpus) -> Vec<Doc<'a>> {
        self.within(corpus, self.period)
    }

    /// The next `limit` by their time.
    pub fn page<'a>(
        &'a self,
        corpus: &'a Corpus,
        is_newest_first: bool,
        after: Option<&SearchPlace>,
        limit: usize,
    ) -> Vec<Doc<'a>> {
        let place = |doc: &Doc<'a>| (doc.time(), doc.id());
        let order = |a: (_, &str), b: (_, &str)| if is_newest_first { b.cmp(&a) } else { a.cmp(&b) };
        let first_of = |mut docs: Vec<Doc<'a>>| {
            docs.retain(|doc| after.is_none_or(|(time, id)| order(place(doc), (*time, id)).is_gt()));
            if docs.len() > limit {
                docs.select_nth_unstable_by(limit, |a, b| order(place(a), place(b)));
                docs.truncate(limit);
            }
            docs.sort_unstable_by(|a, b| order(place(a), place(b)));
            docs
        };
        // Longer and longer stretches from where the page starts, so that a page does not cost all that is stored.
        let start = match after {
            Some((time, _)) => *time,
            None if is_newest_first => corpus.dated(self.period).span().map(|(_, newest)| newest),
            None => None,
        };
        let stretch = |start: Time, hours: i64| {
            let (length, moment) = (TimeDelta::hours(hours), TimeDelta::microseconds(1));
            let (from, to) = if is_newest_first { (-length, moment) } else { (TimeDelta::zero(), length) };
            Some(
                Period::between(start.checked_add_signed(from)?, start.checked_add_signed(to)?)
                    .within(self.period),
            )
        };
        let stretches = [1, 24, 30 * 24].into_iter().filter_map(|hours| stretch(start?, hours));
        let mut pages = stretches.map(|period| first_of(self.within(corpus, period)));
        pages.find(|docs| docs.len() == limit).unwrap_or_else(|| first_of(self.all(corpus)))
    }

    fn words(&self) -> String {
        Vec::from_iter(self.text.split_whitespace().filter(|word| links::in_text(word).next().is_none()))
            .join(" ")
    }

    fn links(&self) -> Vec<LinkKey> {
        links::in_text(&self.text).map(|link| link.key()).collect()
    }

    fn within<'a>(&'a self, corpus: &'a Corpus, period: Period) -> Vec<Doc<'a>> {
        let (pool, links) = (corpus.during(period), self.links());
        let handle = self.author.as_deref().map(|author| author.trim_start_matches('@').to_lowercase());
        let is_by_author = |doc: Doc| {
            let is_it = |own: &str| {
                handle.as_deref().is_some_and(|handle| handle == own || handle == local_part(own))
            };
            handle.is_none() || doc.handle().is_some_and(|own| is_it(&own.to_lowercase()))
        };
        let fits = |doc: &Doc| {
            period.selects(doc.time())
                && self
                    .platform
                    .as_deref()
                    .is_none_or(|platform| platform == doc.platform().unwrap_or("unknown"))
                && links.iter().all(|link| doc.links().contains(link))
                && is_by_author(*doc)
        };
        let mut listed = match (&handle, links.first()) {
            (Some(handle), _) => Some(Vec::from_iter(corpus.naming(handle))),
            (None, Some(&link)) => Some(corpus.linking(link).collect()),
            (None, None) => None,
        };
        // A post is listed for each way in which it has a name.
        listed.iter_mut().for_each(|docs| docs.dedup_by_key(|doc| doc.key()));
        let languages = pool.languages().into_iter().map(|(language, _)| language);
        let languages = languages.filter(|&language| self.language.is_none_or(|wanted| wanted == language));
        let with_words = |language| self.with_words(&pool, language, listed.as_deref());
        languages.flat_map(with_words).filter(fits).collect()
    }

    /// Each language has its own terms for the same words.
    fn with_words<'a>(&self, pool: &Pool<'a>, language: Language, among: Option<&[Doc<'a>]>) -> Vec<Doc<'a>> {
        let words = self.words();
        let terms = text::terms(&words, language);
        let has_all =
            |doc: &Doc| doc.language() == language && terms.iter().all(|term| doc.terms().contains(term));
        match (among, terms.iter().min_by_key(|&&term| pool.frequency(term))) {
            (_, None) if !words.is_empty() => Vec::new(),
            (Some(docs), _) => docs.iter().copied().filter(has_all).collect(),
            (None, Some(&rarest)) => pool.with_term(rarest).filter(has_all).collect(),
            (None, None) => pool.in_language(language).collect(),
        }
    }
}
