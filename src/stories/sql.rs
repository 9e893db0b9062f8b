//! The stored stories.

use newsecho_core::records::{Article, ArticleKey, Time};
use newsecho_core::stories::{Boilerplate, Edges, REACH, StoryId, Vocabulary};
use serde::de::DeserializeOwned;
use sqlx::postgres::PgRow;
use sqlx::{PgExecutor, PgTransaction, Result, Row};

use crate::articles::sql::{Catalog, key_numbers, read_article};
use crate::runtime::database::copy::Rows;
use crate::runtime::{Database, undecodable};

/// This many of the last registered articles are always read. They hold the undated ones that may be of the same story,
/// and show an outlet's boilerplate. A smaller catalog is grouped as a whole, whatever its order of arrival.
pub const LATEST_ARTICLES: usize = 1000;

pub struct StoryArticle {
    pub key: ArticleKey,
    pub published_at: Option<Time>,
    /// `None` until it is first grouped.
    pub story: Option<StoryId>,
    pub pinned: bool,
    pub boilerplate: Boilerplate,
    /// Ascending, each with whether it is of the same story.
    pub rivals: Vec<(ArticleKey, bool)>,
    pub edges: Option<Edges>,
    pub vocabulary: Option<Vocabulary>,
}

/// A transaction that has the stories to itself.
pub struct StoryWriter {
    pub transaction: PgTransaction<'static>,
    last_story: i64,
}

/// The id under which a story now goes. `None` if it has no article.
pub async fn current_id(executor: impl PgExecutor<'_>, story: StoryId) -> Result<Option<StoryId>> {
    let query = "SELECT story FROM story_articles JOIN articles ON key = article
        WHERE story = coalesce((SELECT heir FROM merged_stories WHERE story = $1), $1) LIMIT 1";
    Ok(sqlx::query_scalar(query).bind(story.0).fetch_optional(executor).await?.map(StoryId))
}

/// `None` for bytes that another release wrote in another layout.
pub fn decoded<T: DeserializeOwned>(row: &PgRow, column: &str) -> Result<Option<T>> {
    Ok(row.try_get::<Option<&[u8]>, _>(column)?.and_then(|bytes| postcard::from_bytes(bytes).ok()))
}

pub fn read_boilerplate(row: &PgRow) -> Result<Boilerplate> {
    let sentences =
        |column| row.try_get::<Option<i16>, _>(column).map(|count| count.unwrap_or_default() as u8);
    Ok(Boilerplate { head: sentences("boilerplate_head")?, tail: sentences("boilerplate_tail")? })
}

impl StoryWriter {
    pub async fn open(db: &Database) -> Result<Self> {
        Self::lock(db, "SELECT last_story FROM story_head FOR UPDATE").await?.ok_or(sqlx::Error::RowNotFound)
    }

    /// `None` while another has them.
    pub async fn claim(db: &Database) -> Result<Option<Self>> {
        Self::lock(db, "SELECT last_story FROM story_head FOR UPDATE SKIP LOCKED").await
    }

    async fn lock(db: &Database, query: &'static str) -> Result<Option<Self>> {
        let mut transaction = db.begin().await?;
        let last_story = sqlx::query_scalar(query).fetch_optional(&mut *transaction).await?;
        Ok(last_story.map(|last_story| Self { transaction, last_story }))
    }

    /// No story has had this id, or any higher one. It is used up once an article has it.
    pub fn new_id(&self) -> StoryId {
        StoryId(self.last_story + 1)
    }

    pub async fn into_catalog(mut self) -> Result<Catalog> {
        let query = "UPDATE story_head SET last_story = greatest(last_story, (SELECT max(story) FROM story_articles))";
        sqlx::query(query).execute(&mut *self.transaction).await?;
        Catalog::within(self.transaction).await
    }

    pub async fn pin(&mut self, article: ArticleKey, story: StoryId) -> Result<()> {
        let query = "INSERT INTO story_articles (article, story, pinned) VALUES ($1, $2, true)
            ON CONFLICT (article) DO UPDATE SET story = $2, pinned = true";
        sqlx::query(query).bind(article.0).bind(story.0).execute(&mut *self.transaction).await.map(drop)
    }

    /// It starts again in a story of its own, so that it cannot take the id of the one that it leaves.
    pub async fn unpin(&mut self, article: ArticleKey) -> Result<()> {
        let query = "UPDATE story_articles AS own SET pinned = false, story = CASE
                WHEN EXISTS (SELECT FROM story_articles WHERE story = own.story AND article <> $1) THEN $2 ELSE story END
            WHERE article = $1 AND pinned";
        sqlx::query(query)
            .bind(article.0)
            .bind(self.new_id().0)
            .execute(&mut *self.transaction)
            .await
            .map(drop)
    }

    /// The queued articles, and the revision of the last request.
    pub async fn regroups(&mut self) -> Result<(Vec<ArticleKey>, i64)> {
        let query =
            "SELECT coalesce(array_agg(DISTINCT article), '{}'), coalesce(max(revision), 0) FROM regroups";
        let (articles, revision): (Vec<i64>, _) =
            sqlx::query_as(query).fetch_one(&mut *self.transaction).await?;
        Ok((articles.into_iter().map(ArticleKey).collect(), revision))
    }

    /// The asked articles and those that may share a story with them, in the order of their ids.
    /// Also the asked ones that have been deleted, with the stories that they were in.
    pub async fn near(
        &mut self,
        asked: &[ArticleKey],
    ) -> Result<(Vec<StoryArticle>, Vec<(ArticleKey, StoryId)>)> {
        // `OFFSET 0` has each looked up. The planner would scan all articles.
        let query = "WITH days AS (
                SELECT DISTINCT date_trunc('day', published_at) AS day FROM (
                    SELECT published_at FROM articles WHERE key = ANY($1)
                    UNION ALL SELECT published_at FROM story_articles WHERE article = ANY($1)) AS times),
            wanted AS (
                SELECT unnest($1) AS key
                UNION (SELECT article FROM story_articles ORDER BY article DESC LIMIT $2)
                UNION SELECT article
                    FROM (SELECT DISTINCT day + step * interval '1 day' AS day FROM days, generate_series(-$3, $3) AS step) AS near,
                        LATERAL (SELECT article FROM story_articles
                            WHERE published_at >= day AND published_at < day + interval '1 day' OFFSET 0) AS published)
            SELECT key, id IS NULL AS is_gone, stored.published_at, story, pinned, boilerplate_head, boilerplate_tail,
                rivals, siblings, edges, vocabulary
            FROM wanted LEFT JOIN LATERAL (SELECT id, published_at FROM articles WHERE key = wanted.key OFFSET 0) AS stored ON true
                LEFT JOIN LATERAL (SELECT * FROM story_articles WHERE article = key OFFSET 0) AS grouped ON true
            ORDER BY id";
        let query = sqlx::query(query)
            .bind(key_numbers(asked))
            .bind(LATEST_ARTICLES as i64)
            .bind(REACH.num_days() as i32);
        let query =
            query.persistent(false).try_map(|row| Ok((read_story_article(&row)?, row.try_get("is_gone")?)));
        let (gone, near): (Vec<(_, bool)>, _) =
            query.fetch_all(&mut *self.transaction).await?.into_iter().partition(|one| one.1);
        let gone = gone.into_iter().filter_map(|(one, _)| Some((one.key, one.story?)));
        Ok((near.into_iter().map(|(one, _)| one).collect(), gone.collect()))
    }

    pub async fn articles(&mut self, keys: &[ArticleKey]) -> Result<Vec<Article>> {
        let query = sqlx::query("SELECT * FROM articles WHERE key = ANY($1)").bind(key_numbers(keys));
        query.try_map(|row| read_article(&row)).fetch_all(&mut *self.transaction).await
    }

    /// Also removes the requests up to `revision`.
    pub async fn write(
        &mut self,
        articles: &[StoryArticle],
        gone: &[ArticleKey],
        merges: &[(StoryId, StoryId)],
        revision: i64,
    ) -> Result<()> {
        let query = "WITH merges AS (SELECT * FROM unnest($3::bigint[], $4::bigint[]) AS merges (ended, joined)),
                done AS (DELETE FROM regroups WHERE revision <= $1),
                replaced AS (DELETE FROM story_articles WHERE article = ANY($2)),
                moved AS (UPDATE story_articles SET story = joined FROM merges WHERE story = ended AND article <> ALL($2)),
                passed_on AS (UPDATE merged_stories SET heir = joined FROM merges WHERE heir = ended)
            INSERT INTO merged_stories SELECT * FROM merges ON CONFLICT (story) DO NOTHING";
        let replaced = Vec::from_iter(articles.iter().map(|one| one.key).chain(gone.iter().copied()));
        let (ended, joined): (Vec<_>, Vec<_>) =
            merges.iter().map(|(ended, joined)| (ended.0, joined.0)).unzip();
        let query = sqlx::query(query).bind(revision).bind(key_numbers(&replaced)).bind(ended).bind(joined);
        query.persistent(false).execute(&mut *self.transaction).await?;

        let mut rows = Rows::new(
            "story_articles",
            "article, story, pinned, published_at, boilerplate_head, boilerplate_tail, rivals, siblings, edges, vocabulary",
        );
        for one in articles {
            let rivals = |is_wanted: fn(bool) -> bool| {
                Vec::from_iter(one.rivals.iter().filter(|rival| is_wanted(rival.1)).map(|rival| rival.0.0))
            };
            let edges = one.edges.as_ref().map(postcard::to_stdvec).transpose().map_err(undecodable)?;
            let vocabulary =
                one.vocabulary.as_ref().map(postcard::to_stdvec).transpose().map_err(undecodable)?;
            let row = rows.row().value(one.key.0).value(one.story.map(|story| story.0)).value(one.pinned);
            row.value(one.published_at)
                .value(i16::from(one.boilerplate.head))
                .value(i16::from(one.boilerplate.tail));
            row.value(rivals(|_| true))
                .value(rivals(|is_same_story| is_same_story))
                .value(edges)
                .value(vocabulary);
        }
        rows.copy(&mut self.transaction).await
    }
}

fn read_story_article(row: &PgRow) -> Result<StoryArticle> {
    let keys = |column| row.try_get::<Option<Vec<i64>>, _>(column).map(Option::unwrap_or_default);
    let siblings = keys("siblings")?;
    Ok(StoryArticle {
        key: ArticleKey(row.try_get("key")?),
        published_at: row.try_get("published_at")?,
        story: row.try_get::<Option<_>, _>("story")?.map(StoryId),
        pinned: row.try_get::<Option<_>, _>("pinned")?.unwrap_or_default(),
        boilerplate: read_boilerplate(row)?,
        rivals: keys("rivals")?
            .into_iter()
            .map(|rival| (ArticleKey(rival), siblings.contains(&rival)))
            .collect(),
        edges: decoded(row, "edges")?,
        vocabulary: decoded(row, "vocabulary")?,
    })
}
