//! Labelling tweets as relevant or not, and offering tweets to label.

use std::sync::Arc;

use newsecho_core::corpus::{Corpus, TweetKey};
use newsecho_core::matching;
use newsecho_core::matching::second_stage::{Means, THRESHOLDS};
use newsecho_core::records::{ArticleId, Tweet, TweetId};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Counting;
use super::fitting::Grounds;
use super::models::Models;
use super::sql::{self, Label, Spec};
use crate::articles::sql::Catalog;
use crate::http::Page;
use crate::runtime::{Error, Result, codes};
use crate::tweets;

const MAX_LABELS: usize = 10_000;

const MAX_REVIEW: usize = 1000;

#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    /// The tweets whose labels would teach the matcher most.
    #[default]
    Instructive,
    /// A random sample of the related tweets. Its labels estimate the count's precision.
    Random,
}

#[derive(Serialize, ToSchema)]
pub struct Review {
    pub items: Vec<ScoredTweet>,
}

#[derive(Serialize, ToSchema)]
pub struct ScoredTweet {
    #[serde(flatten)]
    pub tweet: Tweet,
    pub score: f32,
}

/// What a change of labels does to the article's `total`. Expired tweets are left out.
#[derive(Serialize, ToSchema)]
pub struct LabelEffect {
    pub total_before: usize,
    pub total: usize,
    /// How many tweets now count and did not, and the reverse. The labelled ones and their retweets are among them.
    pub added: usize,
    pub removed: usize,
}

impl Counting {
    /// All of them or, if one names no stored tweet, none.
    pub async fn label(&self, article: &ArticleId, labels: &[Label]) -> Result<LabelEffect> {
        Error::unless_at_most(MAX_LABELS, labels.len(), "labels")?;
        let before = self.spec(article).await?;
        let key = before.article.key;
        let mut catalog = Catalog::open(&self.db).await?;
        if let unknown @ [first, ..] = sql::label(&mut catalog, key, labels).await?.as_slice() {
            let detail = format!(
                "{} of the tweets are not stored, `{first}` for one, so nothing was labelled: upload them first",
                unknown.len()
            );
            return Err(Error::new(codes::UNKNOWN_TWEET, detail));
        }
        catalog.publish(&self.changes).await?;
        self.effect(before).await
    }

    pub async fn unlabel(&self, article: &ArticleId, tweet: &TweetId) -> Result<LabelEffect> {
        let before = self.spec(article).await?;
        let key = before.article.key;
        let mut catalog = Catalog::open(&self.db).await?;
        if !sql::unlabel(&mut catalog, key, tweet).await? {
            return Err(Error::new(
                codes::UNKNOWN_LABEL,
                format!("the tweet `{tweet}` has no label for this article"),
            ));
        }
        catalog.publish(&self.changes).await?;
        self.effect(before).await
    }

    /// Counts the article on the spot, as it was and as it is, so that nothing else that is pending shows in the difference.
    async fn effect(&self, before: Spec) -> Result<LabelEffect> {
        let (after, corpus) = (self.spec(&before.article.id).await?, self.tweets.corpus().await?);
        self.compute(move |means| {
            let [before, after] = [before, after].map(|spec| {
                let found = Models::fit_and_search(&spec, &corpus, means).1.into_iter();
                FxHashSet::from_iter(found.filter(|found| found.own).map(|found| found.tally.key))
            });
            let (added, removed) = (after.difference(&before).count(), before.difference(&after).count());
            LabelEffect { total_before: before.len(), total: after.len(), added, removed }
        })
        .await
    }

    pub async fn labels(
        self: Arc<Self>,
        article: ArticleId,
        after: Option<TweetId>,
        limit: usize,
    ) -> Result<Page<Label, TweetId>> {
        let labels =
            sql::labels(&self.db, self.articles.article(&article).await?.key, after.as_ref(), limit).await?;
        Ok(labels.into_iter().map(|label| (label.clone(), label.tweet)).collect())
    }

    pub async fn review(&self, article: &ArticleId, strategy: Strategy, size: usize) -> Result<Review> {
        Error::unless_within(codes::INVALID_FIELD, "size", size, 1..=MAX_REVIEW)?;
        let (spec, corpus) = (self.spec(article).await?, self.tweets.corpus().await?);
        let scorer = self.scorer(article.as_str()).await?;
        scorer.models.matcher(scorer.models.active)?;
        let ids = match strategy {
            Strategy::Instructive => {
                let (scorer, corpus) = (scorer.clone(), corpus.clone());
                self.compute(move |means| most_instructive(&scorer.models, &spec, &corpus, means, size))
                    .await??
            }
            Strategy::Random => {
                let (counts, _) = sql::stamped_counts(&self.db, spec.article.key).await?;
                let mut catalog = Catalog::open(&self.db).await?;
                let drawn = sql::draw_sample(&mut catalog, spec.article.key, counts.related, size).await?;
                catalog.commit_unchanged().await?;
                drawn
            }
        };
        let tweets =
            tweets::sql::tweets(&self.db, &ids.iter().map(String::as_str).collect::<Vec<_>>()).await?;
        self.compute(move |means| {
            let found = tweets
                .into_iter()
                .filter_map(|tweet| Some((corpus.find(TweetKey::of(tweet.id.as_str()))?, tweet)));
            let ((docs, tweets), models): ((Vec<_>, Vec<_>), _) = (found.unzip(), &scorer.models);
            let chances = models.chances(models.active, &corpus, &docs, means)?;
            let items = tweets
                .into_iter()
                .zip(chances)
                .map(|(tweet, chances)| ScoredTweet { tweet, score: chances.own });
            Ok(Review { items: items.collect() })
        })
        .await?
    }
}

fn most_instructive(
    models: &Models,
    spec: &Spec,
    corpus: &Corpus,
    means: Means,
    size: usize,
) -> Result<Vec<String>> {
    let evidence = Grounds::of(spec, corpus).evidence;
    let chosen = match models.judge(models.active, means) {
        Some(judge) => {
            let found = judge.search(corpus, &models.criteria, &models.candidates(corpus, means));
            let reaching = |bar| {
                found.iter().map(|(doc, chances)| (*doc, chances.own)).filter(|hit| hit.1 >= bar).collect()
            };
            matching::nearest_threshold(THRESHOLDS.own, reaching, &evidence, size)
        }
        None => matching::most_instructive(models.matcher(models.active)?, &evidence, size),
    };
    Ok(chosen.into_iter().map(|(doc, _)| doc.id().to_owned()).collect())
}
