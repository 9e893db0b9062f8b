//! Choosing an article's best posts.
//!
//! Ranking reads all that count for the article, so its result is kept, as ids. Texts, deletions and hidden
//! posts are read anew each time.

use std::sync::Arc;

use newsecho_core::corpus::AuthorKey;
use newsecho_core::matching::Wording;
use newsecho_core::records::{ArticleKey, Tweet};
use newsecho_core::text::{self, Language, Term};
use rustc_hash::FxHashSet;

use super::Embeds;
use super::post::PublicPost;
use super::sql::{self, Candidate};
use crate::runtime::{Entry, Result};
use newsecho_core::matching::verdict::Kind;

/// Enough to get past a campaign of copies.
const RANKED: usize = 2000;

/// Enough to replace the posts that an editor hides.
const SHORTLISTED: usize = 100;

/// The hidden posts whose copies are looked for.
const COMPARED_HIDDEN: usize = 1000;

impl Embeds {
    /// `stamp` is that of the article's matches.
    pub async fn public_posts(
        &self,
        article: ArticleKey,
        stamp: i64,
        limit: usize,
    ) -> Result<Vec<PublicPost>> {
        let serves =
            |last: &Entry<i64, _>, &stamp: &i64| last.basis == stamp || last.is_too_costly_to_remake();
        let best = self.shortlists.get_if(&article, stamp, serves, |_| self.shortlist(article)).await?;
        let featured =
            Vec::from_iter(sql::featured_posts(&self.db, article).await?.into_iter().map(|post| post.tweet));
        let others = best.iter().filter(|id| !featured.contains(id));
        let ids = Vec::from_iter(featured.iter().chain(others).cloned());
        let mut candidates = sql::candidates(&self.db, article, &ids).await?;
        let hidden = sql::hidden_terms(&self.db, article, COMPARED_HIDDEN).await?;
        if !(hidden.is_empty() && featured.is_empty()) {
            candidates =
                self.admission.compute(move || without_copies(candidates, &featured, hidden)).await?;
        }
        let shown = |Candidate { tweet, linked }| {
            PublicPost::new(tweet, Some(if linked { Kind::Linked } else { Kind::Related }))
        };
        Ok(candidates.into_iter().filter_map(shown).take(limit).collect())
    }

    async fn shortlist(&self, article: ArticleKey) -> Result<Arc<Vec<String>>> {
        let ranked = sql::best_posts(&self.db, article, RANKED).await?;
        self.admission.compute(move || Arc::new(distinct_posts(&ranked))).await
    }
}

/// Leaves out the near-copies of hidden and of featured posts.
fn without_copies(
    mut candidates: Vec<Candidate>,
    featured: &[String],
    mut taken: Vec<Vec<Term>>,
) -> Vec<Candidate> {
    let is_featured = |candidate: &Candidate| featured.iter().any(|id| id == candidate.tweet.id.as_str());
    taken.extend(
        candidates.iter().filter(|candidate| is_featured(candidate)).map(|one| terms(&one.tweet.text)),
    );
    let taken = Vec::from_iter(taken.iter().map(|terms| Wording::of(terms)));
    candidates.retain(|candidate| is_featured(candidate) || !is_copy(&terms(&candidate.tweet.text), &taken));
    candidates
}

/// The first posts that say something, of which no two are near-copies or have one author.
fn distinct_posts(ranked: &[Tweet]) -> Vec<String> {
    let analysed: Vec<_> = ranked.iter().map(|tweet| (tweet, terms(&tweet.text))).collect();
    let (mut said, mut authors) = (Vec::new(), FxHashSet::default());
    let distinct = analysed.iter().filter_map(|(tweet, terms)| {
        let is_new = !terms.is_empty()
            && !is_copy(terms, &said)
            && AuthorKey::of_byline(tweet.byline()).is_none_or(|author| authors.insert(author));
        is_new.then(|| {
            said.push(Wording::of(terms));
            tweet.id.to_string()
        })
    });
    distinct.take(SHORTLISTED).collect()
}

fn is_copy(terms: &[Term], others: &[Wording]) -> bool {
    let wording = Wording::of(terms);
    others.iter().any(|other| other.is_copy_of(&wording))
}

pub fn terms(text: &str) -> Vec<Term> {
    let (mut terms, mut seen) = (text::terms(text, Language::detect(text)), FxHashSet::default());
    terms.retain(|&term| seen.insert(term));
    terms
}
