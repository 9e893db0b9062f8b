//! How an article spread: the posts and the accounts that set off the most others.

use std::cmp::Reverse;

use newsecho_core::audience::{self, Timeline};
use newsecho_core::corpus::{Corpus, Doc};
use newsecho_core::records::{ArticleId, Buckets, Period, PostType, Time, Tweet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use utoipa::ToSchema;

use super::Popularity;
use super::sql::Tallies;
use super::steps::TimelineRequest;
use crate::runtime::Result;
use crate::tweets;

const SHOWN: usize = 10;

/// Accounts are ranked by so many of the posts with the most echoes.
const POSTS_READ: usize = 1000;

type Echo = (PostType, Option<Time>);

/// Only stored posts are counted, so the platforms' own counts can be higher.
#[derive(Serialize, ToSchema)]
pub struct Spread {
    /// From the first echo to the last. Open if none has a time.
    pub period: Period,
    /// The ten of its posts with the most echoes, the most first.
    pub posts: Vec<SpreadingPost>,
    /// The ten accounts whose posts have the most.
    pub accounts: Vec<SpreadingAccount>,
}

#[derive(Serialize, ToSchema)]
pub struct SpreadingPost {
    /// Where the original is not stored, its first retweet stands in.
    pub tweet: Tweet,
    #[serde(flatten)]
    pub echoes: Echoes,
}

#[derive(Serialize, ToSchema)]
pub struct SpreadingAccount {
    pub author: String,
    /// How many of its posts had an echo.
    pub posts: usize,
    #[serde(flatten)]
    pub echoes: Echoes,
}

#[derive(Serialize, ToSchema)]
pub struct Echoes {
    pub reposts: usize,
    pub replies: usize,
    pub quotes: usize,
    #[serde(flatten)]
    pub timeline: Timeline,
}

impl Echoes {
    fn of(echoes: &[Echo], buckets: Option<&Buckets>) -> Self {
        let [reposts, replies, quotes] = [PostType::Repost, PostType::Reply, PostType::Quote]
            .map(|kind| echoes.iter().filter(|echo| echo.0 == kind).count());
        Self {
            reposts,
            replies,
            quotes,
            timeline: Timeline::of(echoes.iter().filter_map(|echo| echo.1), buckets),
        }
    }
}

impl Popularity {
    pub async fn spread(&self, id: &ArticleId, request: TimelineRequest) -> Result<Spread> {
        let tallies = self.tallies(self.articles.article(id).await?.key).await?;
        let corpus = self.tweets.corpus().await?;
        let sources = self.admission.compute(move || sources(&tallies, &corpus, request.period)).await?;
        let stored =
            tweets::sql::tweets(&self.db, &Vec::from_iter(sources.iter().map(|(id, _)| id.as_str()))).await?;
        let mut stored = stored.into_iter().peekable();
        let with_tweet =
            |(id, echoes): (String, _)| Some((stored.next_if(|tweet| tweet.id.as_str() == id)?, echoes));
        let sources = Vec::from_iter(sources.into_iter().filter_map(with_tweet));

        let times = sources.iter().flat_map(|(_, echoes)| echoes).filter_map(|echo| echo.1);
        let ends = times.clone().min().zip(times.max());
        let buckets = ends.map(|(first, last)| request.buckets(first, last)).transpose()?;
        let mut by_account = FxHashMap::<_, (&str, usize, Vec<Echo>)>::default();
        for (tweet, echoes) in &sources {
            if let Some(handle) =
                if tweet.retweet_of.is_some() { tweet.credited() } else { tweet.author.as_deref() }
            {
                let (_, posts, all) = by_account.entry((handle.to_lowercase(), &tweet.platform)).or_insert((
                    handle,
                    0,
                    Vec::new(),
                ));
                *posts += 1;
                all.extend(echoes);
            }
        }
        let mut accounts = Vec::from_iter(by_account.into_values());
        accounts.sort_by_key(|(handle, _, echoes)| (Reverse(echoes.len()), *handle));
        let account = |(handle, posts, echoes): (&str, _, Vec<_>)| SpreadingAccount {
            author: handle.into(),
            posts,
            echoes: Echoes::of(&echoes, buckets.as_ref()),
        };
        let post = |(tweet, echoes): &(Tweet, Vec<_>)| SpreadingPost {
            tweet: tweet.clone(),
            echoes: Echoes::of(echoes, buckets.as_ref()),
        };
        Ok(Spread {
            period: Period {
                from: buckets.as_ref().map(|buckets| buckets.starts()[0]),
                to: ends.map(|(_, last)| last),
            },
            posts: sources.iter().take(SHOWN).map(post).collect(),
            accounts: accounts.into_iter().take(SHOWN).map(account).collect(),
        })
    }
}

/// The id of each post that had an echo, the most first.
fn sources(tallies: &Tallies, corpus: &Corpus, period: Period) -> Vec<(String, Vec<Echo>)> {
    let mut docs = audience::docs(&Vec::from_iter(tallies.tweets.iter().map(|tally| tally.key)), corpus);
    docs.sort_by_key(|doc| (doc.time(), doc.id()));
    let mut seen = FxHashSet::default();
    docs.retain(|&doc| {
        corpus.original_of(doc).is_none() && seen.insert(doc.retweet_of().unwrap_or(doc.key()))
    });
    let mut sources = Vec::from_iter(docs.into_iter().map(|doc| (doc, echoes_of(doc, corpus, period))));
    sources.retain(|(_, echoes)| !echoes.is_empty());
    sources.sort_by_key(|(_, echoes)| Reverse(echoes.len()));
    sources.into_iter().take(POSTS_READ).map(|(doc, echoes)| (doc.id().to_owned(), echoes)).collect()
}

/// An author's own thread is no echo.
fn echoes_of(doc: Doc, corpus: &Corpus, period: Period) -> Vec<Echo> {
    let original = doc.retweet_of().unwrap_or(doc.key());
    let children = corpus.children_of(original).filter(|child| child.post_type() != PostType::Repost);
    let is_by_another =
        |echo: &Doc| doc.retweet_of().is_some() || audience::author_of(*echo) != audience::author_of(doc);
    let echoes = corpus
        .retweets_of(original)
        .chain(children)
        .filter(|echo| is_by_another(echo) && period.selects(echo.time()));
    echoes.map(|echo| (echo.post_type(), echo.time())).collect()
}
