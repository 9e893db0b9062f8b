//! Finding all that an account has posted. Its names are its handles, in lower case, and its ids.

use super::{Result, Store};

impl Store {
    /// `name` itself, and the other name in each record that has it.
    pub async fn names_of(&self, name: &str) -> Result<Vec<String>> {
        let query = "SELECT other FROM (SELECT author, author_id FROM tweets
                     UNION ALL SELECT author, author_id FROM labelled_tweets) AS seen,
                 unnest(ARRAY[lower(author), author_id]) AS other
             WHERE (lower(author) = lower($1) OR author_id = $1) AND other IS NOT NULL UNION SELECT lower($1)";
        Ok(sqlx::query_scalar(query).bind(name).fetch_all(&self.pool).await?)
    }

    pub async fn tweet_ids_by(&self, names: &[String]) -> Result<Vec<String>> {
        let query = "SELECT id FROM tweets WHERE cardinality($1) > 0 AND (lower(author) = ANY($1) OR author_id = ANY($1))";
        Ok(sqlx::query_scalar(query).bind(names).fetch_all(&self.pool).await?)
    }

    /// The retweets of these tweets, and those that credit one of `names`, whose originals may never have been stored.
    pub async fn retweet_ids(&self, originals: &[String], names: &[String]) -> Result<Vec<String>> {
        let query = "SELECT id FROM (SELECT id, retweet_of, text FROM tweets
                 UNION ALL SELECT id, record::json ->> 'retweet_of', record::json ->> 'text' FROM labelled_tweets) AS all_tweets
             WHERE retweet_of = ANY($1) OR starts_with(text, 'RT @') AND lower(split_part(substr(text, 5), ':', 1)) = ANY($2)";
        Ok(sqlx::query_scalar(query).bind(originals).bind(names).fetch_all(&self.pool).await?)
    }
}
