//! Watching for trends that no article covers.

use std::sync::Arc;

use chrono::{TimeDelta, Utc};
use newsecho_core::audience;
use newsecho_core::corpus::Corpus;
use newsecho_core::records::Period;
use newsecho_core::text::Term;
use newsecho_core::trends::{self, Trend, Window};

use super::Alerts;
use super::sql::{self, Condition, TrendCrossing};
use crate::runtime::Result;

/// The surest uncovered trends, which bounds the messages of a server that has no history yet.
const TRENDS_WATCHED: usize = 20;

/// A trend is known again by this many of its terms.
const TERMS_KEPT: usize = 10;

/// Enough tweets to spell those terms from.
const TWEETS_KEPT: usize = 20;

impl Alerts {
    pub async fn check_trends(self: Arc<Self>) -> Result<()> {
        let due = sql::alerts_due(&self.db, &[Condition::Trend]).await?;
        if due.is_empty() {
            return Ok(());
        }
        let uncovered = self.uncovered_trends().await?;
        for (key, progress) in due {
            let Some(mut check) = sql::check_alert(&self.db, key).await? else { continue };
            let (known, threshold) = (check.recent_terms().await?, check.alert.threshold);
            for trend in uncovered.iter().filter(|trend| trend.authors >= threshold) {
                check.cross_trend(trend, !is_known(&trend.terms, &known)).await?;
            }
            check.commit(Some(progress)).await?;
            self.changes.announce();
        }
        Ok(())
    }

    async fn uncovered_trends(&self) -> Result<Vec<TrendCrossing>> {
        let (corpus, now) = (self.tweets.corpus().await?, Utc::now());
        let window = Window::new(Period::between(now - TimeDelta::days(1), now), &corpus, now);
        let tweets = corpus.clone();
        let found = self.admission.compute(move || trends::find(&tweets, window)).await?;
        // Until its tweets are matched with the articles so far, every trend looks uncovered.
        self.changes.matched_through(corpus.version).await?;
        let mut uncovered = Vec::new();
        for trend in found {
            if uncovered.len() == TRENDS_WATCHED {
                break;
            }
            if self.trends.coverage(&trend, &corpus).await?.is_empty() {
                uncovered.push(trend);
            }
        }
        self.admission.compute(move || uncovered.iter().map(|trend| crossing(trend, &corpus)).collect()).await
    }
}

/// As a story grows, another of its terms may take the lead.
fn is_known(terms: &[Term], known: &[Term]) -> bool {
    terms.first().is_some_and(|lead| known.contains(lead))
        || 2 * terms.iter().filter(|term| known.contains(term)).count() >= terms.len()
}

fn crossing(trend: &Trend, corpus: &Corpus) -> TrendCrossing {
    let sample = audience::docs(trend.sample(), corpus);
    let mut kept = audience::examples(&sample);
    for doc in sample {
        if kept.len() < TWEETS_KEPT && kept.iter().all(|other| other.key() != doc.key()) {
            kept.push(doc);
        }
    }
    TrendCrossing {
        authors: audience::count_authors(audience::docs(&trend.tweets, corpus)) as i64,
        terms: trend.terms().take(TERMS_KEPT).collect(),
        sample: kept.iter().map(|doc| doc.id().to_owned()).collect(),
    }
}
