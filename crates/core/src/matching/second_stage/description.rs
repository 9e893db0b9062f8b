//! All that the second stage knows of an article before it has judged a post.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::bursts::Bursts;
use super::glossary::{Entry, Glossary, Place, without_dateline};
use super::log_odds;
use super::names::Name;
use super::rivals::{Rival, Summary};
use super::subject::Subject;
use super::translation::worth_translating;
use super::word_facts::WordFacts;
use crate::corpus::{Doc, Pool};
use crate::learn::encoder::{is_multilingual, knows};
use crate::matching::common_words::FEWEST_POSTS;
use crate::matching::search::search;
use crate::matching::{Evidence, Matcher, Training, distinct};
use crate::records::Time;
use crate::text::{self, Language, Term};

/// From this score by the first stage, a post is a candidate even if it names nobody.
const LEAST_FIRST_SCORE: f32 = 0.01;

/// The bar rises with the first stage's doubt of an article, to a 500th of the odds from which that stage would count.
const DOUBTED_SHARE: f32 = 0.002;
const HIGHEST_BAR: f32 = 0.06;

/// What follows in a long article is background.
const MOST_BYTES: usize = 6000;

/// About what the encoder reads at once.
const AFTER_LEAD_BYTES: usize = 450;

/// A title that is all names still has this much news, which no post has.
const LEAST_NEWS: f32 = 0.3;

const MOST_LINKING: usize = 100;

const MOST_PLACES: usize = 3;

/// What the second stage needs besides the first stage's evidence.
#[derive(Clone, Default)]
pub struct Context<'a> {
    pub published_at: Option<Time>,
    /// From `history_of`.
    pub history: Pool<'a>,
    pub rivals: Vec<Rival>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub(super) language: Language,
    /// The other languages of its window, whose posts are translated.
    pub(super) translated: Vec<Language>,
    /// Its own language, or those of its window, need the multilingual encoder.
    pub(super) is_multilingual: bool,
    /// Its language has no word lists, and too few posts to learn them from.
    pub(super) is_unfamiliar: bool,
    pub(super) published_at: Option<Time>,
    pub(super) summary: Summary,
    pub(super) after_lead: String,
    pub(super) subject: Subject,
    pub(super) glossary: Glossary,
    pub(super) bursts: Bursts,
    pub(super) rivals: Vec<Rival>,
    /// For each rival, how much of its summary is in this article's.
    pub(super) overlaps: Vec<f32>,
    /// The weight of the title's terms other than names, and the share of it that the subject's talk has taken up.
    pub(super) news: f32,
    pub(super) news_taken_up: f32,
    /// Its title names a place, so its news is local to it.
    pub(super) has_place: bool,
}

/// A post as it was written.
#[derive(Clone, Copy)]
pub struct RawPost<'a> {
    /// Distinct.
    pub terms: &'a [Term],
    pub language: Language,
    pub time: Option<Time>,
}

/// A post as the second stage reads it.
#[derive(Clone)]
pub struct Post {
    /// In the article's language, and with its names.
    pub(super) terms: Vec<Term>,
    /// One for each term, by the built-in frequencies.
    pub(super) rarities: Vec<f32>,
    pub(super) uses_other_name: bool,
    pub(super) is_translated: bool,
    /// How many places it names that the article has too, and how many others.
    pub(super) shared_places: u8,
    pub(super) other_places: u8,
    pub(super) time: Option<Time>,
    /// False only to find what the rivals add.
    pub(super) has_rivals: bool,
}

impl Description {
    /// Also returns the posts whose terms it holds.
    pub fn of<'a>(evidence: &Evidence<'a>, context: &Context<'a>) -> (Self, Vec<Doc<'a>>) {
        let (title, language) = (evidence.title, evidence.language);
        let body = &evidence.body[..evidence.body.floor_char_boundary(MOST_BYTES)];
        let (summary, body) = (Summary::of(title, body, language), without_dateline(body));
        let uses = evidence.uses(title, body);
        let posts = Pool { slices: [&*evidence.pool.slices, &context.history.slices].concat() };
        let (subject, mut sources) = Subject::of((title, body), language, &uses, &posts);

        let linking = evidence.linking_for(Training::Both).into_iter().filter(|&doc| evidence.teaches(doc));
        let linking = distinct::sample(linking.collect(), MOST_LINKING);
        let glossary = Glossary::of((title, body), language, &uses, &linking, &posts);
        let (bursts, bursting) = Bursts::of(&subject, &glossary, evidence, context);
        sources.extend(bursting.into_iter().chain(linking));
        let (published_at, rivals) = (context.published_at, context.rivals.clone());

        let rest = body[summary.lead.len()..].trim_start();
        let after_lead = rest[..rest.floor_char_boundary(AFTER_LEAD_BYTES)].to_owned();
        let overlaps = rivals.iter().map(|rival| rival.summary.overlap(&summary, language)).collect();
        let of_news = || {
            glossary.entries.iter().filter(|entry| entry.place == Place::Title && !subject.has(entry.term))
        };
        let news = of_news().map(Entry::weight).sum::<f32>() + LEAST_NEWS;
        let news_taken_up =
            of_news().map(|entry| entry.weight() * bursts.get(entry.term).share.sqrt()).sum::<f32>() / news;
        let has_place = glossary
            .entries
            .iter()
            .any(|entry| entry.place == Place::Title && text::is_place(entry.term, language));
        let languages = evidence.pool.languages();
        let description = Self {
            language,
            translated: worth_translating(&languages, language),
            is_multilingual: is_multilingual([(language, 1)])
                || knows(language) && is_multilingual(languages),
            is_unfamiliar: language == Language::Other && evidence.pool.usage(language).posts < FEWEST_POSTS,
            published_at,
            summary,
            after_lead,
            subject,
            glossary,
            bursts,
            rivals,
            overlaps,
            news,
            news_taken_up,
            has_place,
        };
        (description, sources)
    }

    pub fn post(&self, first: &Matcher, raw: RawPost) -> Post {
        let in_own_language = self.in_own_language(first, raw);
        self.read(raw, &in_own_language, self.subject.translate(&in_own_language))
    }

    /// A stored post's. A stray in a language that is not translated is read as if it were in the article's.
    pub fn raw<'a>(&self, doc: Doc<'a>) -> RawPost<'a> {
        self.raw_stored(doc.terms(), doc.language(), doc.time())
    }

    pub(super) fn raw_stored<'a>(
        &self,
        terms: &'a [Term],
        language: Language,
        time: Option<Time>,
    ) -> RawPost<'a> {
        RawPost {
            terms,
            language: if self.translated.contains(&language) { language } else { self.language },
            time,
        }
    }

    fn in_own_language<'a>(&self, first: &Matcher, raw: RawPost<'a>) -> Cow<'a, [Term]> {
        if raw.language == self.language {
            raw.terms.into()
        } else {
            self.translate(first, raw.terms, raw.language).into()
        }
    }

    /// As if it also had the article's leading names.
    pub(super) fn post_naming_subject(&self, first: &Matcher, doc: Doc) -> Post {
        let in_own_language = self.in_own_language(first, self.raw(doc));
        let mut terms = self.subject.translate(&in_own_language);
        terms.extend(self.subject.leading().flat_map(|(_, name)| &name.terms));
        self.read(self.raw(doc), &in_own_language, text::distinct(terms))
    }

    /// Where the common words are not known, only a name is evidence.
    pub(super) fn can_judge(&self, terms: &[Term]) -> bool {
        !self.is_unfamiliar
            || terms.iter().any(|&term| self.glossary.get(term).is_some_and(|entry| entry.is_name))
    }

    /// `None` unless the terms make a candidate.
    pub fn candidate(&self, first: &Matcher, raw: RawPost) -> Option<Post> {
        self.candidate_if(first, None, raw)
    }

    /// One that the first stage finds unlikely must name the subject. It must also have something more of the article or
    /// its news or, where there is no date to help it, be likely once its other names are replaced.
    /// `is_likely` is the first stage's word on the terms as they are written, if that is known.
    fn candidate_if(&self, first: &Matcher, is_likely: Option<bool>, raw: RawPost) -> Option<Post> {
        let own = self.in_own_language(first, raw);
        let (terms, is_translated) = (self.subject.translate(&own), raw.language != self.language);
        if !self.can_judge(&terms) {
            return None;
        }
        let is_telling = |name: &Name| match self.published_at {
            Some(_) => terms.iter().any(|&term| {
                !name.terms.contains(&term)
                    && (self.glossary.get(term).is_some() || self.bursts.get(term).rise > 0.0)
            }),
            None => terms != *own && first.model.score(&terms) >= least_score(first),
        };
        // The search for the subject reads terms as they are written.
        let is_named =
            || !is_translated || self.subject.first_named_in(&self.subject.translate(raw.terms)).is_some();
        let is_candidate = is_likely
            .filter(|_| !is_translated)
            .unwrap_or_else(|| first.model.score(&own) >= least_score(first))
            || self.subject.first_named_in(&terms).is_some_and(is_telling) && is_named();
        is_candidate.then(|| self.read(raw, &own, terms))
    }

    fn read(&self, raw: RawPost, in_own_language: &[Term], terms: Vec<Term>) -> Post {
        let is_translated = raw.language != self.language;
        let language_of =
            |term| if is_translated && raw.terms.contains(&term) { raw.language } else { self.language };
        let (mut rarities, mut shared, mut other) = (Vec::with_capacity(terms.len()), 0, 0);
        for &term in &terms {
            let facts = WordFacts::of(term, language_of(term));
            rarities.push(facts.rarity);
            if facts.is_place {
                *(if self.glossary.get(term).is_some() { &mut shared } else { &mut other }) += 1;
            }
        }
        Post {
            shared_places: MOST_PLACES.min(shared) as u8,
            other_places: MOST_PLACES.min(other) as u8,
            rarities,
            uses_other_name: in_own_language != terms,
            is_translated,
            terms,
            time: raw.time,
            has_rivals: true,
        }
    }

    /// The terms that it has from posts, with those of `more` that are not the article's own.
    pub(super) fn learnt_terms(&self, more: impl Iterator<Item = Term>) -> impl Iterator<Item = Term> {
        let names = self.subject.other_names.iter().flat_map(|other| &other.terms).copied();
        let all = self
            .glossary
            .entries
            .iter()
            .map(|entry| entry.term)
            .chain(names)
            .chain(self.bursts.terms())
            .chain(more);
        all.filter(|&term| self.glossary.get(term).is_none_or(|entry| entry.place == Place::Links))
    }

    /// Whether the post repeats the headline of a sibling, and neither it nor that sibling names this article's subject.
    pub(super) fn is_siblings_headline(&self, post: &Post) -> bool {
        let Some(subject) = self.subject.names.first().filter(|_| post.has_rivals) else { return false };
        let names_subject = |rival: &Rival| subject.terms.iter().all(|&term| rival.summary.has(term));
        !subject.terms.iter().all(|term| post.terms.contains(term))
            && self.rivals.iter().any(|rival| {
                rival.is_sibling() && rival.summary.is_title_repeated_in(&post.terms) && !names_subject(rival)
            })
    }

    /// Exactly the candidates of a pool, ascending by key.
    pub fn candidates<'a>(&self, first: &Matcher, pool: &Pool<'a>) -> impl Iterator<Item = (Doc<'a>, Post)> {
        let likely = search(&first.model, pool, least_score(first))
            .into_iter()
            .map(|(doc, _)| (doc.key(), false, doc));
        let others = self.subject.naming(pool).into_iter().chain(self.search_translated(
            first,
            pool,
            least_score(first),
        ));
        let mut docs = Vec::from_iter(likely.chain(others.map(|doc| (doc.key(), true, doc))));
        docs.sort_unstable_by_key(|&(key, is_unlikely, _)| (key, is_unlikely));
        docs.dedup_by_key(|&mut (key, ..)| key);
        let candidate = move |(_, is_unlikely, doc): (_, bool, Doc<'a>)| {
            Some((doc, self.candidate_if(first, Some(!is_unlikely), self.raw(doc))?))
        };
        docs.into_iter().filter_map(candidate)
    }
}

fn least_score(first: &Matcher) -> f32 {
    (DOUBTED_SHARE * log_odds(first.count_threshold).exp()).clamp(LEAST_FIRST_SCORE, HIGHEST_BAR)
}
