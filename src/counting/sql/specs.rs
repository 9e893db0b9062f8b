//! All that is needed to fit and count an article, read at one moment.

use newsecho_core::corpus::TweetKey;
use newsecho_core::links::LinkKey;
use newsecho_core::matching::Settings;
use newsecho_core::records::{Article, ArticleId, ArticleKey, MatcherId, Period, Time};
use newsecho_core::stories::Boilerplate;
use rustc_hash::FxHashMap;
use sqlx::postgres::PgRow;
use sqlx::{FromRow, PgConnection, Result, Row};

use super::shards::SHARDS;
use crate::articles::sql::{key_numbers, read_article};
use crate::runtime::{Database, undecodable};
use crate::stories::sql::read_boilerplate;

#[derive(Clone)]
pub struct Spec {
    pub article: Article,
    pub revision: i64,
    pub boilerplate: Boilerplate,
    /// In the order of their ids.
    pub rivals: Vec<StoredRival>,
    /// Its own addresses, and the short links that lead to them.
    pub links: Vec<LinkKey>,
    pub labels: Vec<(TweetKey, bool)>,
    /// The labelled tweets of its spot check. They measure the matchers, so none learns from them.
    pub sampled: Vec<TweetKey>,
    /// The built-in one first.
    pub matchers: Vec<(MatcherId, Settings)>,
    /// Its last fit, once some of the tweets that it rested on have expired.
    pub expiring: Option<ExpiringFit>,
}

impl Spec {
    /// Of an article that is not stored.
    pub fn of_draft(article: Article) -> Self {
        Self {
            article,
            revision: 0,
            boilerplate: Boilerplate::default(),
            rivals: Vec::new(),
            links: Vec::new(),
            labels: Vec::new(),
            sampled: Vec::new(),
            matchers: vec![(MatcherId::BuiltIn, Settings::default())],
            expiring: None,
        }
    }
}

#[derive(Clone)]
pub struct StoredRival {
    pub id: ArticleId,
    pub is_same_story: bool,
    pub published_at: Option<Time>,
    pub language: Option<String>,
    pub title: String,
    /// The start of its body, and the boilerplate there.
    pub opening: String,
    pub boilerplate: Boilerplate,
}

#[derive(Clone, Copy)]
pub struct ExpiringFit {
    /// The article has not changed since.
    pub is_current: bool,
    pub window: Period,
    /// How many tweets count now, the expired ones included.
    pub total: usize,
}

// Most articles have no labels and no trained matchers, so those are joined, not looked up one by one.
const QUERY: &str = "
    SELECT articles.*, links, shorts, labelled_ids, labels, sampled_ids, numbers, methods, trainings, thresholds,
        boilerplate_head, boilerplate_tail
    FROM articles LEFT JOIN story_articles ON story_articles.article = key AND story_articles.article = ANY($1)
    JOIN (SELECT article AS key, array_agg(link) AS links FROM article_links WHERE article = ANY($1) GROUP BY 1)
        AS own USING (key)
    LEFT JOIN (SELECT article AS key, array_agg(short) AS shorts FROM article_links JOIN short_links ON long = link
        WHERE article = ANY($1) GROUP BY 1) AS shortened USING (key)
    LEFT JOIN (SELECT article AS key, array_agg(tweet) AS labelled_ids, array_agg(relevant) AS labels,
            array_agg(tweet) FILTER (WHERE sampled) AS sampled_ids FROM labels
        WHERE article = ANY($1) AND relevant IS NOT NULL GROUP BY 1) AS labelled USING (key)
    LEFT JOIN (SELECT article AS key, array_agg(number) AS numbers, array_agg(method) AS methods,
            array_agg(training) AS trainings, array_agg(threshold) AS thresholds
        FROM matchers WHERE article = ANY($1) GROUP BY 1) AS trained USING (key)
    WHERE key = ANY($1)";

/// The fits that rested on tweets between `$2` and `$3`, which have expired.
const EXPIRING: &str = "
    SELECT article, revision, window_from, window_to, coalesce(linked + related, 0)
    FROM fits LEFT JOIN counts USING (article)
    WHERE shard = ANY($4) AND article = ANY($1) AND (window_to <= $2) IS NOT TRUE
        AND (window_from IS NULL OR window_from <= $3 OR first_at <= $5)";

const RIVALS: &str = "
    SELECT own.article, id, key = ANY(own.siblings) AS is_same_story, articles.published_at, language,
        coalesce(title, '') AS title, coalesce(substr(body, 1, 1000), '') AS opening, rival.boilerplate_head,
        CASE WHEN octet_length(body) <= 1000 THEN rival.boilerplate_tail END AS boilerplate_tail
    FROM story_articles AS own, unnest(own.rivals) AS wanted
        JOIN articles ON key = wanted JOIN story_articles AS rival ON rival.article = wanted
    WHERE own.article = ANY($1) ORDER BY id";

pub async fn spec(db: &Database, article: ArticleKey) -> Result<Option<Spec>> {
    Ok(read_specs(&mut *db.begin().await?, &[article]).await?.pop())
}

/// A deleted article has none.
pub async fn read_specs(connection: &mut PgConnection, articles: &[ArticleKey]) -> Result<Vec<Spec>> {
    let mut specs: Vec<Spec> =
        sqlx::query_as(QUERY).bind(key_numbers(articles)).fetch_all(&mut *connection).await?;
    let expired: (Option<Time>, Option<Time>) =
        sqlx::query_as("SELECT expired_from, expired_through FROM tweet_head")
            .fetch_one(&mut *connection)
            .await?;
    if let (from, Some(through)) = expired {
        let query = sqlx::query_as(EXPIRING).bind(key_numbers(articles)).bind(from).bind(through);
        let query = query.bind(Vec::from_iter(0..SHARDS)).bind(through.timestamp_micros());
        let rows: Vec<(i64, i64, _, _, i64)> = query.fetch_all(&mut *connection).await?;
        let fits = FxHashMap::from_iter(rows.into_iter().map(|row| (row.0, row)));
        for spec in &mut specs {
            spec.expiring =
                fits.get(&spec.article.key.0).map(|&(_, revision, from, to, total)| ExpiringFit {
                    is_current: revision == spec.revision,
                    window: Period { from, to },
                    total: total as usize,
                });
        }
    }
    let mut rivals = FxHashMap::<i64, Vec<_>>::default();
    for row in sqlx::query(RIVALS).bind(key_numbers(articles)).fetch_all(connection).await? {
        rivals.entry(row.try_get("article")?).or_default().push(StoredRival {
            id: ArticleId::new(row.try_get::<String, _>("id")?).map_err(undecodable)?,
            is_same_story: row.try_get("is_same_story")?,
            published_at: row.try_get("published_at")?,
            language: row.try_get("language")?,
            title: row.try_get("title")?,
            opening: row.try_get("opening")?,
            boilerplate: read_boilerplate(&row)?,
        });
    }
    specs.iter_mut().for_each(|spec| spec.rivals = rivals.remove(&spec.article.key.0).unwrap_or_default());
    Ok(specs)
}

impl FromRow<'_, PgRow> for Spec {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let links = list::<i64>(row, "links")?.into_iter().chain(list(row, "shorts")?);
        let labelled = list::<String>(row, "labelled_ids")?.into_iter().map(|id| TweetKey::of(&id));
        let mut matchers = vec![(MatcherId::BuiltIn, Settings::default())];
        let kinds = list::<String>(row, "methods")?.into_iter().zip(list::<String>(row, "trainings")?);
        for ((number, threshold), (method, training)) in
            list(row, "numbers")?.into_iter().zip(list(row, "thresholds")?).zip(kinds)
        {
            let (method, training) =
                (method.parse().map_err(undecodable)?, training.parse().map_err(undecodable)?);
            matchers.push((MatcherId::Trained(number), Settings { method, training, threshold }));
        }
        matchers.sort_by_key(|&(id, _)| id);
        let revision = row.try_get("revision")?;
        let has_sample = row.try_get::<Option<i64>, _>("sample_revision")? == Some(revision);
        let sampled = list::<String>(row, "sampled_ids")?
            .into_iter()
            .filter(|_| has_sample)
            .map(|id| TweetKey::of(&id));
        Ok(Self {
            sampled: sampled.collect(),
            article: read_article(row)?,
            revision,
            boilerplate: read_boilerplate(row)?,
            rivals: Vec::new(),
            expiring: None,
            links: links.map(|link| LinkKey(link as u64)).collect(),
            labels: labelled.zip(list(row, "labels")?).collect(),
            matchers,
        })
    }
}

fn list<T>(row: &PgRow, column: &str) -> sqlx::Result<Vec<T>>
where
    Vec<T>: for<'a> sqlx::Decode<'a, sqlx::Postgres> + sqlx::Type<sqlx::Postgres>,
{
    Ok(row.try_get::<Option<_>, _>(column)?.unwrap_or_default())
}
