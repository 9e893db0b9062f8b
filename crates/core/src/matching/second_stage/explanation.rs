//! Judging a text that was sent to be scored, and saying what made a verdict.

use serde::Serialize;
use utoipa::ToSchema;

use super::description::{Post, RawPost};
use super::judge::{Judge, Reading};
use super::{Chances, Meanings, Question};
use crate::learn::encoder::is_multilingual;
use crate::matching::judgement::distinct_terms;
use crate::matching::{Caveat, WordWeight};
use crate::records::{ArticleId, Time};
use crate::text::{self, Language, Term};

/// The parts of a text's `score` and `own`, which they add up to. Each is what it adds to those before it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Explanation {
    /// What its words give, with no time, rival or encoder.
    pub words: Part,
    /// When it was posted. Nothing for a bare text.
    pub time: Part,
    pub rivals: Part,
    /// Nothing without the encoder.
    pub meaning: Part,
    pub labels: Part,
    /// What it answers: the post that it quotes or replies to or, for a comment, the article.
    pub parent: Part,
    /// The other names for the article's subject that were found in it.
    pub other_names: Vec<NameUsed>,
    /// The article that explains it better, if `rivals` lowered `own`. Null for a `public` key.
    pub rival: Option<ArticleId>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, ToSchema)]
#[schema(as = ScorePart)]
pub struct Part {
    pub score: f32,
    pub own: f32,
}

impl Part {
    pub fn between(before: Chances, after: Chances) -> Self {
        Self { score: after.story - before.story, own: after.own - before.own }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct NameUsed {
    #[schema(example = "Walmart")]
    pub written: String,
    #[schema(example = "Wal-Mart")]
    pub stands_for: String,
}

/// A text with what is known of it.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub text: &'a str,
    pub language: Language,
    /// Only a stored post has one.
    pub time: Option<Time>,
    /// `Story` for a stored post, and else `Score`.
    pub question: Question,
}

impl Judge<'_> {
    pub fn score(&self, texts: &[Text]) -> Vec<Chances> {
        let drafts = Vec::from_iter(
            texts.iter().map(|text| self.candidate(text).map(|post| self.draft_by_words(post))),
        );
        let is_multilingual = is_multilingual(texts.iter().map(|text| (text.language, 1)));
        let is_worthy = |&at: &usize| {
            drafts[at].as_ref().is_some_and(|draft| {
                self.may_encode(&texts[at], is_multilingual) && self.is_worth_encoding(draft)
            })
        };
        let (worthy, mut vectors) =
            (Vec::from_iter((0..texts.len()).filter(is_worthy)), vec![None; texts.len()]);
        if let Some(meanings) = self.means.meanings {
            let found = meanings
                .of_texts(&Vec::from_iter(worthy.iter().map(|&at| (texts[at].text, texts[at].language))));
            worthy.into_iter().zip(found).for_each(|(at, vector)| vectors[at] = vector);
        }
        let verdict = |((text, draft), vector): ((&Text, Option<Reading>), _)| match draft {
            Some(draft) => self.verdict(&self.finish(self.with_meaning(draft, vector)), text.question),
            None => Chances::default(),
        };
        texts.iter().zip(drafts).zip(vectors).map(verdict).collect()
    }

    /// The parts of what `score` gives, and the words that the first stage weighed.
    pub fn explain(&self, text: Text) -> (Explanation, Vec<WordWeight>) {
        let Some(post) = self.candidate(&text) else { return Default::default() };
        let description = &self.stage.description;
        let by_words = |post: Post| self.chances(&self.finish(self.draft_by_words(post)), text.question);
        let words = by_words(Post { time: None, has_rivals: false, ..post.clone() });
        let (timed, with_rivals) =
            (by_words(Post { has_rivals: false, ..post.clone() }), by_words(post.clone()));
        let draft = self.draft_by_words(post.clone());
        let meanings =
            self.means.meanings.filter(|_| self.may_encode(&text, false) && self.is_worth_encoding(&draft));
        let vector =
            meanings.and_then(|meanings| meanings.of_texts(&[(text.text, text.language)]).pop().flatten());
        let reading = self.finish(self.with_meaning(draft, vector));
        let with_meaning = self.chances(&reading, text.question);

        let contest =
            description.best_rivals(&post, [|_| true])[0].filter(|contest| contest.better > contest.worse);
        let (mut spans, terms) = (Vec::new(), distinct_terms(text.text, text.language));
        text::for_each_term(text.text, text.language, |term, span| spans.push((term, span)));
        let span_of =
            |term: Option<&Term>| spans.iter().find(|(found, _)| Some(found) == term).map(|(_, span)| span);
        let used = Vec::from_iter(description.subject.other_names_in(&terms));
        let other_names = used.iter().filter_map(|(other, name)| {
            let written =
                text.text.get(span_of(other.terms.first())?.start..span_of(other.terms.last())?.end)?;
            Some(NameUsed { written: written.to_owned(), stands_for: name.written.clone() })
        });
        let explanation = Explanation {
            words: Part::between(Chances::default(), words),
            time: Part::between(words, timed),
            rivals: Part::between(timed, with_rivals),
            meaning: Part::between(with_rivals, with_meaning),
            labels: Part::between(with_meaning, self.verdict(&reading, text.question)),
            parent: Part::default(),
            other_names: other_names.collect(),
            rival: contest
                .filter(|_| with_rivals.own < timed.own)
                .map(|contest| description.rivals[contest.rival].article.clone()),
        };
        // An other name, or a word of another language, carries the weight of what it stands for.
        let stands_for = |term: Term| {
            let names = used.iter().filter(move |(other, _)| other.terms[0] == term);
            let translated =
                post.is_translated.then(|| description.translation(self.first, term, text.language));
            names
                .flat_map(|(_, name)| &name.terms)
                .copied()
                .chain([term])
                .chain(translated.flatten())
                .collect()
        };
        (explanation, self.first.explain(text.text, text.language, &post.terms, stands_for))
    }

    /// A text that was sent to be scored takes the multilingual encoder if that is there, or if its request needs it.
    pub(super) fn may_encode(&self, text: &Text, is_multilingual: bool) -> bool {
        let is_offered = |meanings: &Meanings| is_multilingual || meanings.has_multilingual();
        self.stage.encodes(text.language)
            || text.question == Question::Score && self.means.meanings.is_some_and(is_offered)
    }

    pub fn caveat(&self) -> Option<Caveat> {
        self.stage.description.is_unfamiliar.then_some(Caveat::UnknownLanguage)
    }

    fn candidate(&self, text: &Text) -> Option<Post> {
        let (description, terms) = (&self.stage.description, distinct_terms(text.text, text.language));
        let raw = match text.question {
            Question::Score => RawPost { terms: &terms, language: text.language, time: text.time },
            _ => description.raw_stored(&terms, text.language, text.time),
        };
        let post = description.candidate(self.first, raw);
        post.filter(|post| text.question == Question::Score || !self.is_hopeless(post))
    }
}
