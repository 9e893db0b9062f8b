//! The tweets that are gone, and that no upload may bring back.

use newsecho_core::records::{Time, Tombstone, Tweet, TweetId};
use rustc_hash::{FxHashMap, FxHashSet};
use sqlx::{PgConnection, Result};

pub async fn of_ids(connection: &mut PgConnection, ids: &[&str]) -> Result<FxHashMap<String, Tombstone>> {
    let query = sqlx::query_as("SELECT id, opening, author, expired FROM deleted_tweets WHERE id = ANY($1)");
    let rows = query.bind(ids).fetch_all(connection).await?.into_iter();
    Ok(rows.map(|(id, opening, author, expired)| (id, Tombstone { opening, author, expired })).collect())
}

/// The ids are distinct. What an earlier tombstone knows is kept.
pub async fn add(connection: &mut PgConnection, tombstones: &[(&str, Tombstone)]) -> Result<()> {
    let query = "INSERT INTO deleted_tweets AS known (id, opening, author, expired)
         SELECT * FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::boolean[])
         ON CONFLICT (id) DO UPDATE SET opening = coalesce(excluded.opening, known.opening),
             author = coalesce(excluded.author, known.author), expired = known.expired AND excluded.expired";
    let query = sqlx::query(query)
        .bind(Vec::from_iter(tombstones.iter().map(|(id, _)| *id)))
        .bind(Vec::from_iter(tombstones.iter().map(|(_, tombstone)| tombstone.opening)))
        .bind(Vec::from_iter(tombstones.iter().map(|(_, tombstone)| tombstone.author)))
        .bind(Vec::from_iter(tombstones.iter().map(|(_, tombstone)| tombstone.expired)));
    query.execute(connection).await.map(drop)
}

/// Returns the ids that had one.
pub async fn remove(connection: &mut PgConnection, ids: &[&str]) -> Result<FxHashSet<String>> {
    if ids.is_empty() {
        return Ok(FxHashSet::default());
    }
    let query =
        sqlx::query_as("DELETE FROM deleted_tweets WHERE id = ANY($1) RETURNING id, minute").bind(ids);
    let (gone, minutes) =
        query.fetch_all(&mut *connection).await?.into_iter().unzip::<String, Option<Time>, _, Vec<_>>();
    let query = "UPDATE expired_minutes SET tweets = tweets - less.count
         FROM (SELECT minute, count(*) FROM unnest($1::timestamptz[]) AS minute GROUP BY 1) AS less WHERE less.minute = expired_minutes.minute";
    sqlx::query(query).bind(minutes).execute(connection).await.map(|_| gone)
}

/// The deleted and the withheld ones among some tweets and their originals.
pub struct Deleted {
    ids: FxHashMap<String, Tombstone>,
    credited: FxHashSet<Tombstone>,
    closed_accounts: Vec<String>,
    withheld: FxHashSet<String>,
}

impl Deleted {
    pub async fn among(connection: &mut PgConnection, tweets: &[&Tweet]) -> Result<Self> {
        let ids = tweets.iter().flat_map(|tweet| [&tweet.id].into_iter().chain(&tweet.retweet_of));
        let ids = of_ids(connection, &Vec::from_iter(ids.map(TweetId::as_str))).await?;
        let query = "SELECT ARRAY (SELECT author_id FROM closed_accounts WHERE author_id = ANY($1)),
            ARRAY (SELECT id FROM withheld_tweets WHERE id = ANY($2))";
        let query = sqlx::query_as(query)
            .bind(Vec::from_iter(tweets.iter().filter_map(|tweet| tweet.author_id.as_deref())))
            .bind(Vec::from_iter(tweets.iter().map(|tweet| tweet.id.as_str())));
        let (closed_accounts, withheld): (_, Vec<String>) = query.fetch_one(&mut *connection).await?;
        let openings =
            Vec::from_iter(tweets.iter().filter_map(|tweet| Tombstone::of_credited(tweet)?.opening));
        let query = sqlx::query_as(
            "SELECT opening, author FROM deleted_tweets WHERE opening = ANY($1) AND author IS NOT NULL",
        );
        let rows = query.bind(openings).fetch_all(connection).await?.into_iter();
        let credited = rows.map(|(opening, author)| Tombstone { opening, author, expired: false }).collect();
        Ok(Self { ids, credited, closed_accounts, withheld: withheld.into_iter().collect() })
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
            && self.credited.is_empty()
            && self.closed_accounts.is_empty()
            && self.withheld.is_empty()
    }

    pub fn is_withheld(&self, tweet: &Tweet) -> bool {
        self.withheld.contains(tweet.id.as_str())
    }

    pub fn has_closed_account(&self, tweet: &Tweet) -> bool {
        tweet.author_id.as_ref().is_some_and(|id| self.closed_accounts.contains(id))
    }

    pub fn tombstone(&self, id: &TweetId) -> Option<Tombstone> {
        self.ids.get(id.as_str()).copied()
    }

    /// A retweet would bring its original's text back.
    pub fn is_repeated_by(&self, tweet: &Tweet) -> bool {
        tweet.retweet_of.as_ref().and_then(|id| self.tombstone(id)).is_some_and(|original| !original.expired)
            || Tombstone::of_credited(tweet).is_some_and(|original| self.credited.contains(&original))
    }
}
