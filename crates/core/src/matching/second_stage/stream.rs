//! Judging stored posts, whose times and parents are known.

use rustc_hash::FxHashSet;

use super::description::Post;
use super::judge::{HOPELESS, Judge};
use super::{Candidates, Chances, Question};
use crate::corpus::{Corpus, Doc};
use crate::matching::verdict::Criteria;

/// A quote is nearly always about what it quotes.
const QUOTE_SHARE: f32 = 0.8;

/// Bounds the inputs and texts that are held at once.
const POSTS_AT_ONCE: usize = 1000;

const SURE: Chances = Chances::both(1.0);

impl Judge<'_> {
    /// The posts of the window that may be on the story, with their chances. A retweet of a stored post is left to follow it.
    /// `candidates` are those of the window in `corpus`.
    pub fn search<'c>(
        &self,
        corpus: &'c Corpus,
        criteria: &Criteria,
        candidates: &Candidates<'c>,
    ) -> Vec<(Doc<'c>, Chances)> {
        let is_open = |&doc: &Doc| criteria.settles(doc).is_none() && corpus.original_of(doc).is_none();
        let hopeful = candidates.0.iter().filter(|(_, chance)| *chance >= HOPELESS);
        let mut docs = Vec::from_iter(hopeful.map(|&(doc, _)| doc).filter(is_open));
        let alone =
            docs.chunks(POSTS_AT_ONCE).flat_map(|docs| self.verdicts(self.stage.posts(self.first, docs)));
        let mut chances = self.with_parents(corpus, criteria, &docs, alone.collect());

        let found =
            docs.iter().zip(&chances).filter(|(_, chances)| chances.kind().is_some()).map(|(&doc, _)| doc);
        let approved =
            criteria.labelled(corpus).into_iter().filter_map(|(doc, relevant)| relevant.then_some(doc));
        let parents = found.chain(criteria.linking(corpus)).chain(approved);
        let mut seen = FxHashSet::from_iter(docs.iter().map(|doc| doc.key()));
        let children = parents.flat_map(|parent| corpus.children_of(parent.key())).filter(is_open);
        let children =
            Vec::from_iter(children.filter(|&doc| criteria.is_in_window(doc) && seen.insert(doc.key())));
        chances.extend(self.in_context(corpus, criteria, &children));
        docs.extend(children);
        docs.into_iter().zip(chances).collect()
    }

    /// Each post's chances alone, or the better ones that it has with its parent.
    pub fn in_context(&self, corpus: &Corpus, criteria: &Criteria, docs: &[Doc]) -> Vec<Chances> {
        self.with_parents(corpus, criteria, docs, self.alone(docs))
    }

    fn with_parents(
        &self,
        corpus: &Corpus,
        criteria: &Criteria,
        docs: &[Doc],
        mut chances: Vec<Chances>,
    ) -> Vec<Chances> {
        let family = (0..docs.len()).filter_map(|at| Some((at, corpus.parent_of(docs[at])?)));
        let (places, parents): (Vec<_>, Vec<_>) = family.unzip();
        let is_allowed = |parent: Doc| {
            let text = || (self.means.texts)(&[parent]).pop().flatten();
            criteria.words.is_empty()
                || text().is_some_and(|text| criteria.words.allow(&text, parent.language()))
        };
        let (mut replies, mut comments) = (Vec::new(), Vec::new());
        for ((at, parent), alone) in places.into_iter().zip(&parents).zip(self.alone(&parents)) {
            let is_judged = criteria.is_in_window(*parent) && parent.retweet_of().is_none();
            let of_parent = match criteria.settles(*parent) {
                Some(true) => SURE,
                None if is_judged && alone.kind().is_some() && is_allowed(*parent) => alone,
                _ => continue,
            };
            if docs[at].quote_of().is_some() {
                let inherited =
                    Chances { story: QUOTE_SHARE * of_parent.story, own: QUOTE_SHARE * of_parent.own };
                chances[at] = chances[at].join(inherited, f32::max);
            } else if docs[at].terms().is_empty() {
                continue;
            } else if criteria.is_linked_by(*parent) {
                comments.push(at);
            } else {
                replies.push((at, of_parent));
            }
        }
        let as_comments = self.replies_as_comments(&Vec::from_iter(comments.iter().map(|&at| docs[at])));
        for (at, as_comment) in comments.into_iter().zip(as_comments) {
            chances[at] = chances[at].join(as_comment, f32::max);
        }
        // Any other reply leaves the subject to be understood, but must still say something of the news.
        let named = replies
            .iter()
            .map(|&(at, _)| (docs[at], self.stage.description.post_naming_subject(self.first, docs[at])));
        for (&(at, of_parent), named) in replies.iter().zip(self.verdicts(named)) {
            chances[at] = chances[at].join(named.join(of_parent, f32::min), f32::max);
        }
        chances
    }

    /// By each post's own text and time.
    pub fn alone(&self, docs: &[Doc]) -> Vec<Chances> {
        let mut all = Vec::with_capacity(docs.len());
        for docs in docs.chunks(POSTS_AT_ONCE) {
            let candidate = |doc: &Doc| {
                self.stage
                    .description
                    .candidate(self.first, self.stage.description.raw(*doc))
                    .filter(|post| !self.is_hopeless(post))
            };
            let posts = Vec::from_iter(docs.iter().map(candidate));
            let candidates = docs.iter().zip(&posts).filter_map(|(&doc, post)| Some((doc, post.clone()?)));
            let mut verdicts = self.verdicts(candidates).into_iter();
            all.extend(
                posts.iter().map(|post| post.as_ref().and_then(|_| verdicts.next()).unwrap_or_default()),
            );
        }
        all
    }

    fn verdicts<'d>(&self, posts: impl Iterator<Item = (Doc<'d>, Post)>) -> Vec<Chances> {
        self.read(posts).iter().map(|reading| self.verdict(reading, Question::Story)).collect()
    }
}
