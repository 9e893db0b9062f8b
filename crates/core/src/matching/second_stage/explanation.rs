//! Judging a text that was sent to be scored, and saying what made a verdict.

use serde::Serialize;
use utoipa::ToSchema;

use super::description::Post;
use super::judge::{Judge, Reading};
use super::{Chances, Question};
use crate::matching::WordWeight;
use crate::matching::judgement::distinct_terms;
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
    /// The post that it quotes or answers.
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
        let is_worthy = |&at: &usize| {
            texts[at].language == Language::English
                && drafts[at].as_ref().is_some_and(|draft| self.is_worth_encoding(draft))
        };
        let (worthy, mut vectors) =
            (Vec::from_iter((0..texts.len()).filter(is_worthy)), vec![None; texts.len()]);
        if let Some(meanings) = self.means.meanings {
            let found = meanings.of_texts(&Vec::from_iter(worthy.iter().map(|&at| texts[at].text)));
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
        let meanings = self
            .means
            .meanings
            .filter(|_| text.language == Language::English && self.is_worth_encoding(&draft));
        let vector = meanings.and_then(|meanings| meanings.of_texts(&[text.text]).pop().flatten());
        let reading = self.finish(self.with_meaning(draft, vector));
        let with_meaning = self.chances(&reading, text.question);

        let contest =
            description.best_rival(&post, |_| true).filter(|contest| contest.better > contest.worse);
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
        // An other name carries the weight of the name that it stands for.
        let stands_for = |term: Term| {
            let names = used.iter().filter(move |(other, _)| other.terms[0] == term);
            names.flat_map(|(_, name)| &name.terms).copied().chain([term]).collect()
        };
        (explanation, self.first.explain(text.text, text.language, &post.terms, stands_for))
    }

    fn candidate(&self, text: &Text) -> Option<Post> {
        let post = self.stage.description.candidate(
            self.first,
            &distinct_terms(text.text, text.language),
            text.time,
        );
        post.filter(|post| text.question == Question::Score || !self.is_hopeless(post))
    }
}
