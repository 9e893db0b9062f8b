//! Choosing an article's best posts.
//!
//! Ranking reads all that count for the article, so its result is kept, as ids. Texts, deletions and hidden
//! posts are read anew each time.

use std::time::Instant;

use rustc_hash::FxHashSet;

use super::{PublicPost, cached};
use crate::corpus::AuthorKey;
use crate::matching::Wording;
use crate::records::{ArticleKey, Tweet};
use crate::service::{Kind, Result, Service};
use crate::store::Candidate;
use crate::text::{self, Language, Term};

/// Enough to get past a campaign of copies.
const RANKED: usize = 2000;

/// Enough to replace the posts that an editor hides.
const SHORTLISTED: usize = 100;

/// The hidden posts whose copies are looked for.
const COMPARED_HIDDEN: usize = 1000;

/// A ranking is kept at least this many times as long as it took, so a busy article cannot occupy the database.
const REST: u32 = 20;

pub(super) struct Shortlist {
    ids: Vec<String>,
    stamp: i64,
    kept_until: Instant,
}

impl Service {
    /// `stamp` is that of the article's matches.
    pub(in crate::service) async fn public_posts(
        &self,
        article: ArticleKey,
        stamp: i64,
        limit: usize,
    ) -> Result<Vec<PublicPost>> {
        let is_fresh = |list: &Shortlist| list.stamp == stamp || Instant::now() < list.kept_until;
        let list = cached(&self.embeds.shortlists, article, is_fresh, self.shortlist(article, stamp)).await?;
        let featured =
            Vec::from_iter(self.store.featured_posts(article).await?.into_iter().map(|post| post.tweet));
        let others = list.ids.iter().filter(|id| !featured.contains(id));
        let ids = Vec::from_iter(featured.iter().chain(others).cloned());
        let mut candidates = self.store.candidates(article, &ids).await?;
        let hidden = self.store.hidden_terms(article, COMPARED_HIDDEN).await?;
        if !(hidden.is_empty() && featured.is_empty()) {
            candidates = self.compute(move || without_copies(candidates, &featured, hidden)).await?;
        }
        let shown = |Candidate { tweet, linked }| {
            PublicPost::new(tweet, Some(if linked { Kind::Linked } else { Kind::Related }))
        };
        Ok(candidates.into_iter().filter_map(shown).take(limit).collect())
    }

    async fn shortlist(&self, article: ArticleKey, stamp: i64) -> Result<Shortlist> {
        let started = Instant::now();
        let ranked = self.store.best_posts(article, RANKED).await?;
        let ids = self.compute(move || distinct_voices(&ranked)).await?;
        Ok(Shortlist { ids, stamp, kept_until: started + started.elapsed() * REST })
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
fn distinct_voices(ranked: &[Tweet]) -> Vec<String> {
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

pub(super) fn terms(text: &str) -> Vec<Term> {
    let (mut terms, mut seen) = (text::terms(text, Language::detect(text)), FxHashSet::default());
    terms.retain(|&term| seen.insert(term));
    terms
}
