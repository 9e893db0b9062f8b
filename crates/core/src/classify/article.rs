//! An article's category and tone.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Builtin, Reading, Tone};
use crate::learn::encoder::Embedding;
use crate::text::{self, Language};

/// The 18 classes of Lee et al., "Twitter Trending Topic Classification" (2011).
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
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Category {
    ArtAndDesign,
    Books,
    Business,
    CharityAndDeals,
    Fashion,
    FoodAndDrink,
    Health,
    HolidaysAndDates,
    Humor,
    Music,
    Politics,
    Religion,
    Science,
    Sports,
    Technology,
    TvAndMovies,
    OtherNews,
    Other,
}

/// Both are null for a moment after an article is registered, and for one with no text that a classifier can read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, ToSchema)]
pub struct ArticleClasses {
    pub category: Option<Category>,
    /// Good news or bad. Null also where that is not sure.
    pub tone: Option<Tone>,
}

impl ArticleClasses {
    pub fn of(title: &str, body: &str, language: Language, embedding: Option<&Embedding>) -> Self {
        if !language.has_own_rules() && embedding.is_none() || title.is_empty() && body.is_empty() {
            return Self::default();
        }
        let predict = |builtin: Builtin, rest: &str| {
            builtin.predict(&Reading::new(&format!("{title}\n{rest}"), language, embedding.cloned()))
        };
        // The subject shows all through an article, but the event is in its opening: further down a rescue
        // story tells of the disaster.
        let lead = text::sentences(body).first().copied().unwrap_or_default();
        let mut categories = predict(Builtin::Category, body).probabilities;
        // `other` is personal chat, which no article is.
        categories.remove(<&str>::from(Category::Other));
        let likeliest = categories.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        Self {
            category: likeliest.and_then(|(label, _)| label.parse().ok()),
            tone: Some(predict(Builtin::GoodBad, lead))
                .filter(|tone| tone.sure)
                .and_then(|tone| tone.label.parse().ok()),
        }
    }
}
