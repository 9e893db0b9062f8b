//! Finding the articles that cover claims.

use std::collections::BTreeSet;
use std::sync::Arc;

use newsecho_core::links;
use newsecho_core::records::{Article, ArticleId, ArticleKey, Time};
use newsecho_core::verify::{Claim, Differences, Hit, Mode, Search, Verdict};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Verifier;
use crate::classifiers;
use crate::encoder::EncoderState;
use crate::http::texts::{MAX_TEXTS, with_languages};
use crate::runtime::{Error, Result, codes};

const DEFAULT_LIMIT: usize = 5;

const MAX_LIMIT: usize = 20;

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct VerifyRequest {
    /// The claims, or addresses of articles. The first 10,000 bytes of each are read.
    #[schema(max_items = 1000, example = json!(["A ferry has run aground off Kestrel Point"]))]
    texts: Vec<String>,
    mode: Option<Mode>,
    /// How many articles for each claim: 5 by default.
    #[schema(minimum = 1, maximum = 20)]
    limit: Option<usize>,
    /// The least score that covers a claim: by default 0.5 for `hybrid`, and 0.25 for the other modes.
    #[schema(minimum = 0, maximum = 1)]
    threshold: Option<f32>,
    /// In the modes other than `hybrid`, the share of a headline that must be matched: 0.11 by default.
    #[schema(minimum = 0, maximum = 1)]
    headline_threshold: Option<f32>,
    /// Detected for each text when left out.
    language: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Verification {
    mode: Mode,
    threshold: f32,
    encoder: EncoderState,
    results: Vec<Coverage>,
}

#[derive(Serialize, ToSchema)]
struct Coverage {
    /// An article reports this event. That does not make the claim true: the article may debunk it.
    covered: bool,
    /// That of the first article.
    verdict: Verdict,
    /// The closest ones, best first, whether or not they cover it.
    articles: Vec<CloseArticle>,
}

#[derive(Serialize, ToSchema)]
pub struct CloseArticle {
    pub id: ArticleId,
    pub title: Option<String>,
    pub url: String,
    /// The outlet.
    pub domain: String,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub published_at: Option<Time>,
    score: f32,
    covers: bool,
    verdict: Verdict,
    /// For a near miss.
    differs: Option<Differences>,
    /// The article's sentence that is closest to the claim.
    sentence: String,
    /// False when the two were compared by their words alone.
    used_encoder: bool,
}

impl VerifyRequest {
    fn search(&self) -> Result<Search> {
        let invalid = |detail: String| Err(Error::new(codes::INVALID_FIELD, detail));
        let search = Search::new(self.mode.unwrap_or_default(), self.limit.unwrap_or(DEFAULT_LIMIT));
        Error::unless_within(codes::INVALID_FIELD, "limit", search.limit, 1..=MAX_LIMIT)?;
        if search.mode == Mode::Hybrid && self.headline_threshold.is_some() {
            return invalid("`headline_threshold` is for the modes `keywords`, `hashtags` and `both`".into());
        }
        let share = |name: &str, given: Option<f32>, default| {
            Error::unless_within(codes::INVALID_FIELD, name, given.unwrap_or(default), 0.0..=1.0)
        };
        Ok(Search {
            threshold: share("threshold", self.threshold, search.threshold)?,
            headline_threshold: share(
                "headline_threshold",
                self.headline_threshold,
                search.headline_threshold,
            )?,
            ..search
        })
    }
}

impl Verifier {
    pub async fn closest_articles(
        self: &Arc<Self>,
        claim: String,
        limit: Option<usize>,
    ) -> Result<Vec<CloseArticle>> {
        let verification =
            self.verify(VerifyRequest { texts: vec![claim], limit, ..Default::default() }).await?;
        Ok(verification.results.into_iter().flat_map(|coverage| coverage.articles).collect())
    }

    pub async fn verify(self: &Arc<Self>, request: VerifyRequest) -> Result<Verification> {
        Error::unless_at_most(MAX_TEXTS, request.texts.len(), "texts")?;
        let (search, state) = (request.search()?, self.encoder.english.state());
        // In a task of its own, so that a client who hangs up does not waste the work.
        let index = tokio::spawn(self.clone().current_index()).await??;
        let encoder = self.encoder.get().filter(|_| search.mode == Mode::Hybrid);
        let directory = self.articles.directory().await?;
        let find = move || {
            let texts = with_languages(&request.texts, request.language.as_deref());
            let claims = Claim::all(&texts, encoder.as_deref()).map_err(Error::internal)?.into_iter();
            let search = |mut claim: Claim| {
                let linked = links::in_text(claim.text())
                    .filter_map(|link| directory.article(directory.resolve(link.key())));
                claim.links = BTreeSet::from_iter(linked.map(|key| key.0)).into_iter().collect();
                (index.read().search(&claim, &search), claim)
            };
            Ok::<Vec<_>, Error>(claims.map(search).collect())
        };
        let found = self.admission.compute(find).await??;
        let keys: Vec<_> = found.iter().flat_map(|(hits, _)| hits).map(|hit| ArticleKey(hit.key)).collect();
        let articles = classifiers::sql::embedded_articles(&self.db, &keys, None).await?;
        let describe = move || {
            let articles = articles.into_iter().map(|(article, _)| (article.key.0, article)).collect();
            found.iter().map(|(hits, claim)| coverage(claim, hits, &articles)).collect()
        };
        let results = self.admission.compute(describe).await?;
        Ok(Verification { mode: search.mode, threshold: search.threshold, encoder: state, results })
    }
}

/// An article that has been deleted since the search is left out.
fn coverage(claim: &Claim, hits: &[Hit], articles: &FxHashMap<i64, Article>) -> Coverage {
    let close = |hit: &Hit| {
        let article = articles.get(&hit.key)?;
        Some(CloseArticle {
            id: article.id.clone(),
            title: article.title.clone(),
            url: article.url.clone(),
            domain: article.domain.clone(),
            published_at: article.published_at,
            score: hit.score,
            covers: hit.covers(),
            verdict: hit.verdict,
            differs: hit.differs.clone(),
            sentence: claim.best_sentence(article.title(), article.body(), article.language()).to_owned(),
            used_encoder: hit.used_encoder,
        })
    };
    let articles: Vec<_> = hits.iter().filter_map(close).collect();
    let verdict = articles.first().map_or(Verdict::NotCovered, |article| article.verdict);
    Coverage { covered: verdict == Verdict::Covered, verdict, articles }
}
