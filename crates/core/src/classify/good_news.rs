//! The rules of the paper's pipeline: drop duplicates, keep news, tell the good from the bad.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Builtin, Reading};
use crate::text::{self, Language, Origin};

/// The paper keeps a tweet when its news classifier is at least this sure.
pub const NEWS_THRESHOLD: f32 = 0.8;
const OPENING_WORDS: usize = 4;

/// Whether a piece of news is good or bad for those it concerns.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Tone {
    Good,
    Bad,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
pub struct NewsVerdict {
    pub news_probability: f32,
    pub tone: Tone,
    pub tone_probability: f32,
    /// False if the other tone is more than half as likely. Show none then.
    pub sure: bool,
    /// False when the text was judged by its words alone.
    pub used_encoder: bool,
}

impl NewsVerdict {
    pub fn of(reading: &Reading) -> Self {
        let (news, tone) = (Builtin::News.predict(reading), Builtin::GoodBad.predict(reading));
        let good = tone.probability("good");
        Self {
            news_probability: news.probability("news"),
            tone: if good > 0.5 { Tone::Good } else { Tone::Bad },
            tone_probability: good.max(1.0 - good),
            sure: tone.sure,
            used_encoder: news.used_encoder,
        }
    }
}

/// Tweets that open with the same four words are duplicates. A leading `RT @name` is no part of the opening.
pub fn opening_words(text: &str, language: Language) -> Vec<String> {
    let tokens = text::tokens(text, language).into_iter();
    let own = tokens.skip_while(|token| token.origin == Origin::Mention || token.text == "RT");
    own.take(OPENING_WORDS).map(|token| text::fold(&token.text)).collect()
}
