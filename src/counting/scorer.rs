//! One article's matchers, ready to score texts.

use newsecho_core::corpus::{Corpus, TweetKey};
use newsecho_core::matching::second_stage::{Chances, Explanation, Means, Part, Question, Text};
use newsecho_core::matching::verdict::Kind;
use newsecho_core::matching::{Caveat, WordWeight};
use newsecho_core::records::{ArticleId, ArticleKey, MatcherId, Tweet, TweetId};
use newsecho_core::text::Language;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::models::Models;
use crate::runtime::Result;

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ScoreRequest {
    /// The article's id, or any spelling of its address.
    #[schema(value_type = String, example = "ferry")]
    #[serde(deserialize_with = "newsecho_core::records::text_or_digits")]
    pub article: String,
    #[schema(max_items = 1000, example = json!(["Everyone off the stranded ferry is safe", "Soup for lunch"]))]
    pub texts: Option<Vec<String>>,
    /// In place of `texts`: the ids of stored tweets, whose times and parents then count too. It needs the scope `read`.
    #[schema(max_items = 1000)]
    pub tweets: Option<Vec<TweetId>>,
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

#[derive(Serialize, ToSchema)]
pub struct Scores {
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
    pub terms: Option<Vec<WordWeight>>,
    /// With `explain`, for the built-in matcher.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

pub struct Scorer {
    pub article: ArticleId,
    pub key: ArticleKey,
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
        self.score(request, &Vec::from_iter(texts), None, means)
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
        let chances =
            self.models.chances(request.matcher.unwrap_or(self.models.active), corpus, &docs, means)?;
        self.score(request, &texts, Some(chances), means)
    }

    /// `in_context` are the chances of stored tweets, which know their parents.
    fn score(
        &self,
        request: &ScoreRequest,
        texts: &[Text],
        in_context: Option<Vec<Chances>>,
        means: Means,
    ) -> Result<Scores> {
        let id = request.matcher.unwrap_or(self.models.active);
        let (matcher, judge) = (self.models.matcher(id)?, self.models.judge(id, means));
        let threshold = request.threshold.unwrap_or(matcher.threshold());
        let alone = judge.as_ref().map(|judge| judge.score(texts));
        let score = |(at, text): (usize, &Text)| {
            let first = matcher.judge(text.text, text.language, request.explain && judge.is_none());
            let alone =
                alone.as_ref().map_or(Chances { story: first.score, own: first.score }, |alone| alone[at]);
            let chances = in_context.as_ref().map_or(alone, |chances| chances[at]);
            let (explanation, terms) =
                judge.as_ref().filter(|_| request.explain).map(|judge| judge.explain(*text)).unzip();
            let mut score = Score {
                score: chances.story,
                relevant: chances.story > 0.0 && chances.story >= threshold,
                own: chances.own,
                kind: None,
                caveat: first.caveat,
                terms: terms.or(first.terms),
                explanation: explanation
                    .map(|parts| Explanation { parent: Part::between(alone, chances), ..parts }),
            };
            if !self.models.criteria.words.allow(text.text, text.language) {
                (score.score, score.relevant, score.own, score.caveat) =
                    (0.0, false, 0.0, Some(Caveat::EditorWords));
                score.explanation = None;
            }
            score
        };
        let scores = texts.iter().enumerate().map(score).collect();
        Ok(Scores { article: self.article.clone(), matcher: id, threshold, scores })
    }
}
