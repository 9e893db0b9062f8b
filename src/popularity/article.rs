//! One article's counts.

use std::collections::BTreeMap;

use chrono::Utc;
use newsecho_core::audience::{accounts, end_of};
use newsecho_core::matching::{self, PrecisionInterval};
use newsecho_core::records::{ArticleId, Interval, MatcherId, Period, PostType};
use newsecho_core::text::Language;
use rustc_hash::FxHashSet;
use serde::Serialize;
use utoipa::ToSchema;

use super::digests::Sentiment;
use super::momentum::Momentum;
use super::sql::EngagementTotals;
use super::steps::TimelineRequest;
use super::timeline::TimelineStep;
use super::{Popularity, sql};
use crate::counting;
use crate::counting::models::count_threshold;
use crate::counting::sql::{StoryPosts, Tally};
use crate::runtime::Result;
use crate::sources;
use crate::sources::sql::Gap;

#[derive(Serialize, ToSchema)]
#[schema(as = Popularity)]
pub struct ArticlePopularity {
    pub article: ArticleId,
    /// Tweets that link the article, at any time.
    pub linked: usize,
    /// Tweets that tell or discuss its own news without linking it. Null while it has no text to compare them with.
    pub related: Option<usize>,
    /// How many of the related tweets link another registered article.
    pub related_linking_others: usize,
    /// Linked and related.
    pub total: usize,
    /// Tweets on the same event, but not on this article's own news. They are not in `total`.
    pub story: usize,
    /// How many of the total have no time. They count whatever the window, and may be from another year.
    pub undated: usize,
    /// How many of the total have lost their text and author to `--expire-after`.
    pub expired: usize,
    /// Distinct accounts, among the tweets that name theirs.
    pub authors: usize,
    pub matcher: MatcherId,
    /// From this score a tweet counts as related. For the built-in matcher the score is `own`.
    pub count_threshold: Option<f32>,
    /// When a tweet's text can count. Undated tweets always can.
    pub window: Period,
    /// Every stored or expired tweet in the window, on any subject, and the undated ones.
    pub tweets_in_window: usize,
    /// How many of those link only through short links whose long address is not known. Any of them
    /// may be missing from `linked`.
    pub unresolved_links: usize,
    /// The share of `related` that is right, once some of a random sample are labelled. Null again when the article, its matcher
    /// or another label changes, or `related` has doubled.
    pub precision: Option<PrecisionInterval>,
    /// `unknown` holds the records that name no platform.
    pub by_platform: BTreeMap<String, usize>,
    /// By the record's `language`, or else the detected one. `other` holds those that have no word lists.
    pub by_language: BTreeMap<String, usize>,
    pub by_type: ByType,
    pub engagement: EngagementTotals,
    #[serde(flatten)]
    pub momentum: Momentum,
    pub sentiment: Sentiment,
    /// The length of the timeline's steps.
    pub interval: Option<Interval>,
    /// Tweets with no time are in the counts, but not here.
    pub timeline: Vec<TimelineStep>,
    /// The times in its window for which a source has no posts. The latest first.
    pub gaps: Vec<Gap>,
}

#[derive(Serialize, ToSchema)]
pub struct ByType {
    pub original: usize,
    pub repost: usize,
    pub quote: usize,
    pub reply: usize,
}

impl Popularity {
    pub async fn popularity(&self, id: &ArticleId, request: TimelineRequest) -> Result<ArticlePopularity> {
        let article = self.articles.article(id).await?;
        let tallies = self.tallies(article.key).await?;
        let (sharers, sentiment) = tokio::try_join!(
            self.top_sharers(&tallies, request.period),
            self.sentiment(&tallies, request.period)
        )?;
        let scorer = self.counting.scorer(id.as_str()).await?;
        let (corpus, directory) = (self.tweets.corpus().await?, self.articles.directory().await?);
        let (counts, stamp) = counting::sql::stamped_counts(&self.db, article.key).await?;
        let (relevant, labelled) =
            counting::sql::sample_labels(&self.db, article.key, counts.related).await?;
        let sum = |_| async { Ok(sql::engagement(&self.db, article.key, request.period).await?) };
        let engagement = self.engagements.get(&(article.key, request.period), stamp, sum).await?;
        let window = scorer.models.criteria.window;
        let story = self.story_count(StoryPosts { article: article.key, window }, request.period).await?;
        let expired = sql::expired_volume(&self.db, window).await?;
        let gaps = sources::sql::gaps_during(&self.db, window.within(request.period)).await?;
        let (interval, timeline) =
            self.timeline(request, tallies.clone(), (window, expired), corpus.clone()).await?;

        self.admission
            .compute(move || {
                let tallies: Vec<_> =
                    tallies.tweets.iter().filter(|tally| request.period.selects(tally.time)).collect();
                let count = |is_counted: &dyn Fn(&Tally) -> bool| {
                    tallies.iter().filter(|tally| is_counted(tally)).count()
                };
                let of_type = |post_type| count(&|tally| tally.post_type == post_type);
                let is_another =
                    |&link: &_| directory.article(link).is_some_and(|other| other != article.key);
                let (matcher, related) = (scorer.models.active_matcher(), count(&|tally| !tally.linked));
                let authors = Vec::from_iter(
                    tallies.iter().filter_map(|tally| Some((tally.author?, tally.account_id))),
                );
                let accounts = Vec::from_iter(accounts(&authors));
                Ok(ArticlePopularity {
                    linked: count(&|tally| tally.linked),
                    related: (matcher.is_some() || related > 0).then_some(related),
                    related_linking_others: count(&|tally| tally.links.iter().any(is_another)),
                    total: tallies.len(),
                    story,
                    undated: count(&|tally| tally.time.is_none()),
                    expired: count(&|tally| tally.expired),
                    authors: FxHashSet::from_iter(&accounts).len(),
                    matcher: scorer.models.active,
                    count_threshold: matcher.map(|matcher| count_threshold(scorer.models.active, matcher)),
                    window,
                    tweets_in_window: corpus.pool_size(window) + expired.tweets as usize,
                    unresolved_links: directory.unresolved_in(&corpus, window, request.period),
                    precision: matching::precision_interval(relevant, labelled),
                    by_platform: split(&tallies, |tally| tally.platform.as_deref()),
                    by_language: split(&tallies, |tally| tally.language.map(Language::code)),
                    by_type: ByType {
                        original: of_type(PostType::Original),
                        repost: of_type(PostType::Repost),
                        quote: of_type(PostType::Quote),
                        reply: of_type(PostType::Reply),
                    },
                    momentum: Momentum::new(
                        &tallies,
                        accounts,
                        sharers,
                        end_of(request.period, &corpus, Utc::now()),
                    ),
                    engagement,
                    sentiment,
                    interval,
                    timeline,
                    gaps,
                    article: article.id,
                })
            })
            .await?
    }
}

fn split(tallies: &[&Tally], name: fn(&Tally) -> Option<&str>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    tallies.iter().for_each(|tally| *counts.entry(name(tally).unwrap_or("unknown")).or_default() += 1);
    counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect()
}
