//! One transaction that groups the queued articles, beside those near them in time, and queues the refits that follow.

use std::sync::Arc;
use std::time::Duration;

use newsecho_core::records::{Article, ArticleKey};
use newsecho_core::stories::{self, Boilerplate, Edges, Grouping, Member, StoryId, Vocabulary};
use rustc_hash::{FxHashMap, FxHashSet};
use tokio::task::spawn_blocking;

use super::Stories;
use super::sql::{LATEST_ARTICLES, StoryArticle, StoryWriter};
use crate::runtime::{Again, Result};

/// Bounds the bodies that are held at once.
const ARTICLES_AT_ONCE: usize = 200;

/// How soon to look again while another server is grouping.
const WAITING_PAUSE: Duration = Duration::from_millis(200);

/// When one article in so many is new, any change of rivals is worth a refit. Else only that of a close one is.
const UPHEAVAL: usize = 10;

type Keys = FxHashSet<ArticleKey>;

impl Stories {
    pub async fn regroup(self: Arc<Self>) -> Result<Again> {
        if self.changes.latest().newest_regroup.is_none() {
            return Ok(Again::OnChange);
        }
        let Some(mut writer) = StoryWriter::claim(&self.db).await? else {
            return Ok(Again::Within(WAITING_PAUSE));
        };
        let (asked, revision) = writer.regroups().await?;
        if asked.is_empty() {
            return Ok(Again::OnChange);
        }
        let (mut near, gone) = writer.near(&asked).await?;
        let asked = Keys::from_iter(asked);
        let is_whole =
            near.len() + gone.len() < LATEST_ARTICLES || near.iter().all(|one| asked.contains(&one.key));
        let reread = read_texts(&mut writer, &mut near, &asked, is_whole).await?;

        let members = members(&near, &gone, &reread, is_whole);
        let first_new_id = writer.new_id().0;
        let Grouping { placements, merges } =
            spawn_blocking(move || stories::group(members, first_new_id)).await?;
        let mut placements =
            FxHashMap::from_iter(placements.into_iter().map(|placed| (placed.article, placed)));
        let (mut rewritten, mut refits) = (Vec::new(), Vec::new());
        let (gone, is_upheaval) =
            (Keys::from_iter(gone.iter().map(|&(key, _)| key)), UPHEAVAL * asked.len() >= near.len());
        for mut one in near {
            let Some(placed) = placements.remove(&one.key) else { continue };
            let is_regrouped = placed.rivals != one.rivals;
            let needs_refit = reread.contains(&one.key)
                || (is_regrouped && is_upheaval)
                || placed
                    .rivals
                    .iter()
                    .any(|rival| placed.close_rivals.contains(&rival.0) && !one.rivals.contains(rival))
                || one.rivals.iter().any(|(rival, _)| reread.contains(rival) || gone.contains(rival));
            refits.extend(needs_refit.then_some(one.key));
            if needs_refit || is_regrouped || one.story != Some(placed.story) {
                (one.story, one.rivals) = (Some(placed.story), placed.rivals);
                rewritten.push(one);
            }
        }
        writer.write(&rewritten, &Vec::from_iter(gone), &merges, revision).await?;
        let mut catalog = writer.into_catalog().await?;
        catalog.recount(&refits).await?;
        catalog.publish(&self.changes).await?;
        Ok(Again::Now)
    }
}

/// Brings the boilerplate and vocabularies of `near` up to date. Returns the articles that it read for that.
async fn read_texts(
    writer: &mut StoryWriter,
    near: &mut [StoryArticle],
    asked: &Keys,
    is_whole: bool,
) -> Result<Keys> {
    let unread =
        near.iter().filter(|one| asked.contains(&one.key) || one.edges.is_none() || one.vocabulary.is_none());
    let mut reread = Keys::from_iter(unread.map(|one| one.key));
    let edges_of = |article: &Article, ()| Edges::of(&article.domain, article.title(), article.body());
    let mut edges = read_each(writer, reread.iter().map(|&key| (key, ())).collect(), edges_of).await?;
    near.iter_mut().for_each(|one| one.edges = edges.remove(&one.key).or(one.edges.take()));

    let known = Vec::from_iter(near.iter().filter_map(|one| one.edges.as_ref()));
    let found = Boilerplate::of_each(&known);
    for (one, found) in near.iter_mut().filter(|one| one.edges.is_some()).zip(found) {
        // The articles that showed its boilerplate may not be among these.
        let found = if is_whole || asked.contains(&one.key) { found } else { found.union(one.boilerplate) };
        if found != std::mem::replace(&mut one.boilerplate, found) {
            reread.insert(one.key);
        }
    }
    let wanted = near.iter().filter(|one| reread.contains(&one.key)).map(|one| (one.key, one.boilerplate));
    let vocabulary_of = |article: &Article, boilerplate: Boilerplate| {
        Vocabulary::of(article.title(), boilerplate.strip(article.body()), article.language())
    };
    let mut vocabularies = read_each(writer, wanted.collect(), vocabulary_of).await?;
    near.iter_mut().for_each(|one| one.vocabulary = vocabularies.remove(&one.key).or(one.vocabulary.take()));
    Ok(reread)
}

/// What `read` makes of each article that is still there.
async fn read_each<Given: Copy + Send + 'static, Made: Send + 'static>(
    writer: &mut StoryWriter,
    wanted: FxHashMap<ArticleKey, Given>,
    read: fn(&Article, Given) -> Made,
) -> Result<FxHashMap<ArticleKey, Made>> {
    let mut made = FxHashMap::default();
    for keys in Vec::from_iter(wanted.keys().copied()).chunks(ARTICLES_AT_ONCE) {
        let articles =
            writer.articles(keys).await?.into_iter().map(|article| (wanted[&article.key], article));
        let articles = Vec::from_iter(articles);
        let read_all = move || {
            Vec::from_iter(articles.iter().map(|(given, article)| (article.key, read(article, *given))))
        };
        made.extend(spawn_blocking(read_all).await?);
    }
    Ok(made)
}

fn members(
    near: &[StoryArticle],
    gone: &[(ArticleKey, StoryId)],
    reread: &Keys,
    is_whole: bool,
) -> Vec<Member> {
    let (gone, left): (Keys, FxHashSet<_>) = gone.iter().copied().unzip();
    let has_lost = |one: &StoryArticle| {
        one.story.is_some_and(|story| left.contains(&story))
            || one.rivals.iter().any(|(rival, _)| gone.contains(rival) || reread.contains(rival))
    };
    let member = |one: &StoryArticle| Member {
        key: one.key,
        published_at: one.published_at,
        vocabulary: one.vocabulary.clone().unwrap_or_default(),
        story: one.story,
        pinned: one.pinned,
        changed: is_whole || reread.contains(&one.key) || has_lost(one),
    };
    near.iter().map(member).collect()
}
