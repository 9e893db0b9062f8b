//! All that the second stage knows of an article before it has judged a post.

use serde::{Deserialize, Serialize};

use super::bursts::Bursts;
use super::glossary::{Entry, Glossary, Place, rarity, without_dateline};
use super::log_odds;
use super::names::Name;
use super::rivals::{Rival, Summary};
use super::subject::Subject;
use crate::corpus::{Doc, Pool};
use crate::matching::search::search;
use crate::matching::{Evidence, Matcher, Training, distinct, uses};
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
}

/// A post as the second stage reads it.
#[derive(Clone)]
pub struct Post {
    /// Translated.
    pub(super) terms: Vec<Term>,
    /// One for each term, by the built-in frequencies.
    pub(super) rarities: Vec<f32>,
    pub(super) uses_other_name: bool,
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
        let uses = uses::of_article(title, body, language);
        let posts = Pool { slices: [&*evidence.pool.slices, &context.history.slices].concat() };
        let (subject, mut sources) = Subject::of((title, body), language, &uses, &posts);

        let linking = distinct::sample(evidence.linking_for(Training::Both), MOST_LINKING);
        let glossary = Glossary::of((title, body), language, &uses, &linking, &posts);
        let (bursts, bursting) = Bursts::of(&subject, &glossary, evidence, context);
        sources.extend(bursting.into_iter().chain(linking));
        let (published_at, rivals) = (context.published_at, context.rivals.clone());

        let rest = body[summary.lead.len()..].trim_start();
        let after_lead = rest[..rest.floor_char_boundary(AFTER_LEAD_BYTES)].to_owned();
        let overlaps = rivals.iter().map(|rival| rival.summary.overlap(&summary, language)).collect();
        let of_news =
            || glossary.0.iter().filter(|entry| entry.place == Place::Title && !subject.has(entry.term));
        let news = of_news().map(Entry::weight).sum::<f32>() + LEAST_NEWS;
        let news_taken_up =
            of_news().map(|entry| entry.weight() * bursts.get(entry.term).share.sqrt()).sum::<f32>() / news;
        let description = Self {
            language,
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
        };
        (description, sources)
    }

    pub fn post(&self, terms: &[Term], time: Option<Time>) -> Post {
        self.translated_post(terms, self.subject.translate(terms), time)
    }

    /// As if it also had the article's leading names.
    pub(super) fn post_naming_subject(&self, doc: Doc) -> Post {
        let mut translated = self.subject.translate(doc.terms());
        translated.extend(self.subject.leading().flat_map(|(_, name)| &name.terms));
        self.translated_post(doc.terms(), text::distinct(translated), doc.time())
    }

    /// `None` unless the terms make a candidate.
    pub fn candidate(&self, first: &Matcher, terms: &[Term], time: Option<Time>) -> Option<Post> {
        let is_likely = first.model.score(terms) >= least_score(first);
        self.candidate_if(first, is_likely, terms, time)
    }

    /// One that the first stage finds unlikely must name the subject. It must also have something more of the article or
    /// its news or, where there is no date to help it, be likely once it is translated.
    fn candidate_if(
        &self,
        first: &Matcher,
        is_likely: bool,
        terms: &[Term],
        time: Option<Time>,
    ) -> Option<Post> {
        let translated = self.subject.translate(terms);
        let is_telling = |name: &Name| match self.published_at {
            Some(_) => translated.iter().any(|&term| {
                !name.terms.contains(&term)
                    && (self.glossary.get(term).is_some() || self.bursts.get(term).rise > 0.0)
            }),
            None => translated != terms && first.model.score(&translated) >= least_score(first),
        };
        let is_candidate = is_likely || self.subject.first_named_in(&translated).is_some_and(is_telling);
        is_candidate.then(|| self.translated_post(terms, translated, time))
    }

    fn translated_post(&self, written: &[Term], terms: Vec<Term>, time: Option<Time>) -> Post {
        let rarities = terms.iter().map(|&term| rarity(term, self.language)).collect();
        Post { uses_other_name: written != terms, terms, rarities, time, has_rivals: true }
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
    pub fn candidates<'a>(&self, first: &Matcher, pool: &Pool<'a>) -> Vec<(Doc<'a>, Post)> {
        let likely = search(&first.model, pool, least_score(first))
            .into_iter()
            .map(|(doc, _)| (doc.key(), false, doc));
        let mut docs = Vec::from_iter(
            likely.chain(self.subject.naming(pool).into_iter().map(|doc| (doc.key(), true, doc))),
        );
        docs.sort_unstable_by_key(|&(key, is_only_named, _)| (key, is_only_named));
        docs.dedup_by_key(|&mut (key, ..)| key);
        let candidate = |(_, is_only_named, doc): (_, bool, Doc<'a>)| {
            Some((doc, self.candidate_if(first, !is_only_named, doc.terms(), doc.time())?))
        };
        docs.into_iter().filter_map(candidate).collect()
    }
}

fn least_score(first: &Matcher) -> f32 {
    (DOUBTED_SHARE * log_odds(first.count_threshold).exp()).clamp(LEAST_FIRST_SCORE, HIGHEST_BAR)
}
