//! One article's matchers, ready to score texts.

use newsecho_core::corpus::{Corpus, TweetKey};
use newsecho_core::links::{self, CanonicalUrl};
use newsecho_core::matching::second_stage::{Chances, Explanation, Means, Part, Question, Text};
use newsecho_core::matching::verdict::Kind;
use newsecho_core::matching::{Caveat, WordWeight};
use newsecho_core::records::{ArticleId, ArticleKey, MatcherId, Tweet, TweetId, text_or_digits};
use newsecho_core::text::Language;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::models::Models;
use crate::runtime::{Error, Result, codes};

/// What the texts are scored against.
#[derive(ToSchema)]
#[serde(untagged)]
pub enum ScoredArticle {
    /// A registered article's id, or any spelling of its address.
    Named(String),
    Draft(Draft),
}

/// An article that is not registered, and is not stored. Scoring one needs the scope `read`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Draft {
    pub title: String,
    pub body: Option<String>,
    /// Detected when left out.
    pub language: Option<String>,
}

// An untagged enum would round a long number, and hide which field is wrong.
impl<'de> Deserialize<'de> for ScoredArticle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = Box::<RawValue>::deserialize(deserializer)?;
        let read = if raw.get().starts_with('{') {
            Draft::deserialize(&*raw).map(Self::Draft)
        } else {
            text_or_digits(&*raw).map(Self::Named)
        };
        read.map_err(serde::de::Error::custom)
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ScoreRequest {
    pub article: ScoredArticle,
    #[schema(max_items = 1000, example = json!(["Everyone off the stranded ferry is safe", "Soup for lunch"]))]
    pub texts: Option<Vec<String>>,
    /// In place of `texts`: the ids of stored tweets, whose times and parents then count too. It needs the scope `read`.
    #[schema(max_items = 1000)]
    pub tweets: Option<Vec<TweetId>>,
    /// `post` by default.
    pub context: Option<ScoreContext>,
    /// By default the article's active one.
    pub matcher: Option<MatcherId>,
    /// By default the matcher's own.
    #[schema(minimum = 0, maximum = 1)]
    pub threshold: Option<f32>,
    /// Detected for each text when left out.
    pub language: Option<String>,
    /// Say what made each score.
    #[serde(default)]
    pub explain: bool,
}

impl ScoreRequest {
    pub fn of_texts(article: String, texts: Vec<String>) -> Self {
        Self {
            article: ScoredArticle::Named(article),
            texts: Some(texts),
            tweets: None,
            context: None,
            matcher: None,
            threshold: None,
            language: None,
            explain: false,
        }
    }
}

/// Where the texts were written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ScoreContext {
    /// Anywhere, so a text must show that it is on the story.
    Post,
    /// Under the article, so a text need not name its subject. The built-in matcher judges it.
    Comment,
}

/// Why a comment is refused, whatever its words.
#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    /// It only repeats the headline, around a link to another site.
    HeadlineSpam,
}

#[derive(Serialize, ToSchema)]
pub struct Scores {
    /// `draft` for one that is not registered.
    pub article: ArticleId,
    pub matcher: MatcherId,
    pub threshold: f32,
    /// In the order of the texts or tweets.
    pub scores: Vec<Score>,
}

#[derive(Serialize, ToSchema)]
pub struct Score {
    /// How likely it is on the article's story.
    #[schema(minimum = 0, maximum = 1)]
    pub score: f32,
    pub relevant: bool,
    /// How likely it is on the article's own news. For a trained matcher it equals `score`.
    #[schema(minimum = 0, maximum = 1)]
    pub own: f32,
    /// Only for `tweets`: the kind under which the article lists it, or null.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Kind>)]
    pub kind: Option<Option<Kind>>,
    /// Why a low score here is not a finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caveat: Option<Caveat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flag: Option<Flag>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<Vec<WordWeight>>,
    /// With `explain`, for the built-in matcher.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

impl Score {
    const NOTHING: Self = Self {
        score: 0.0,
        relevant: false,
        own: 0.0,
        kind: None,
        caveat: None,
        flag: None,
        terms: None,
        explanation: None,
    };
}

pub struct Scorer {
    pub article: ArticleId,
    pub key: ArticleKey,
    /// The article's outlet.
    pub domain: String,
    pub models: Models,
}

impl Scorer {
    pub fn score_texts(&self, request: &ScoreRequest, means: Means) -> Result<Scores> {
        let texts = request.texts.iter().flatten().map(|text| Text {
            text,
            language: Language::of(request.language.as_deref(), text),
            time: None,
            question: Question::Score,
        });
        let texts = Vec::from_iter(texts);
        match request.context {
            Some(ScoreContext::Comment) => self.score_comments(request, &texts, means),
            _ => self.score(request, self.matcher_for(request), &texts, None, means),
        }
    }

    fn score_comments(&self, request: &ScoreRequest, texts: &[Text], means: Means) -> Result<Scores> {
        let id = request.matcher.unwrap_or(MatcherId::BuiltIn);
        self.models.matcher(id)?;
        let judge = self.models.judge(id, means).ok_or_else(|| {
            Error::new(codes::INVALID_FIELD, "only the built-in matcher judges comments: leave out `matcher`")
        })?;
        let mut scores = self.score(request, id, texts, Some(judge.score_comments(texts)), means)?;
        let is_foreign = |link: &CanonicalUrl| {
            !links::is_within(link.domain(), &self.domain)
                && !self.models.criteria.links.contains(&link.key())
        };
        for (score, text) in scores.scores.iter_mut().zip(texts) {
            if links::in_text(text.text).any(|link| is_foreign(&link)) && judge.only_repeats_headline(text) {
                *score = Score { flag: Some(Flag::HeadlineSpam), ..Score::NOTHING };
            }
        }
        Ok(scores)
    }

    fn matcher_for(&self, request: &ScoreRequest) -> MatcherId {
        request.matcher.unwrap_or(self.models.active)
    }

    /// `tweets` are in `corpus`.
    pub fn score_tweets(
        &self,
        request: &ScoreRequest,
        tweets: &[Tweet],
        corpus: &Corpus,
        means: Means,
    ) -> Result<Scores> {
        let found =
            tweets.iter().filter_map(|tweet| Some((tweet, corpus.find(TweetKey::of(tweet.id.as_str()))?)));
        let (texts, docs): (Vec<_>, Vec<_>) = found
            .map(|(tweet, doc)| {
                (
                    Text {
                        text: &tweet.text,
                        language: doc.language(),
                        time: doc.time(),
                        question: Question::Story,
                    },
                    doc,
                )
            })
            .unzip();
        let chances = self.models.chances(self.matcher_for(request), corpus, &docs, means)?;
        self.score(request, self.matcher_for(request), &texts, Some(chances), means)
    }

    /// `in_context` are the chances of texts with what they answer: a stored tweet's parent, or a comment's article.
    fn score(
        &self,
        request: &ScoreRequest,
        id: MatcherId,
        texts: &[Text],
        in_context: Option<Vec<Chances>>,
        means: Means,
    ) -> Result<Scores> {
        let (matcher, judge) = (self.models.matcher(id)?, self.models.judge(id, means));
        let threshold = request.threshold.unwrap_or(matcher.threshold());
        let alone = judge.as_ref().map(|judge| judge.score(texts));
        let score = |(at, text): (usize, &Text)| {
            let first = matcher.judge(text.text, text.language, request.explain && judge.is_none());
            let alone = alone.as_ref().map_or(Chances::both(first.score), |alone| alone[at]);
            let chances = in_context.as_ref().map_or(alone, |chances| chances[at].join(alone, f32::max));
            let (explanation, terms) =
                judge.as_ref().filter(|_| request.explain).map(|judge| judge.explain(*text)).unzip();
            let mut score = Score {
                flag: None,
                score: chances.story,
                relevant: chances.story > 0.0 && chances.story >= threshold,
                own: chances.own,
                kind: None,
                caveat: judge.as_ref().and_then(|judge| judge.caveat()).or(first.caveat),
                terms: terms.or(first.terms),
                explanation: explanation
                    .map(|parts| Explanation { parent: Part::between(alone, chances), ..parts }),
            };
            if !self.models.criteria.words.allow(text.text, text.language) {
                score = Score { caveat: Some(Caveat::EditorWords), terms: score.terms, ..Score::NOTHING };
            }
            score
        };
        let scores = texts.iter().enumerate().map(score).collect();
        Ok(Scores { article: self.article.clone(), matcher: id, threshold, scores })
    }
}
