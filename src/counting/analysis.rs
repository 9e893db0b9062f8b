//! Showing how texts are read.

use newsecho_core::text::{self, Language};
use serde::Serialize;
use utoipa::ToSchema;

use super::Counting;
use crate::http::texts::MAX_TEXTS;
use crate::runtime::{Error, Result, codes};

/// The reply is some twenty times the size of the texts.
const MAX_ANALYZED_BYTES: usize = 1 << 20;

#[derive(Serialize, ToSchema)]
pub struct Analysis {
    pub language: &'static str,
    pub tokens: Vec<AnalyzedWord>,
}

#[derive(Serialize, ToSchema)]
pub struct AnalyzedWord {
    pub text: String,
    pub lemma: String,
    /// What matchers see. Null for a word that they drop.
    pub term: Option<String>,
}

impl Counting {
    pub async fn analyze(&self, texts: Vec<String>, language: Option<String>) -> Result<Vec<Analysis>> {
        Error::unless_at_most(MAX_TEXTS, texts.len(), "texts")?;
        if texts.iter().map(String::len).sum::<usize>() > MAX_ANALYZED_BYTES {
            return Err(Error::new(
                codes::TOO_LARGE,
                "`texts` may hold 1 MiB in all: send them in several requests",
            ));
        }
        let analyze = move |text: &String| {
            let language = Language::of(language.as_deref(), text);
            let word =
                |token: text::Token| AnalyzedWord { text: token.text, lemma: token.lemma, term: token.term };
            Analysis {
                language: language.code(),
                tokens: text::tokens(text, language).into_iter().map(word).collect(),
            }
        };
        self.admission.compute(move || texts.iter().map(analyze).collect()).await
    }
}
