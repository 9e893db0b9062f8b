//! Keeping each article's row of counts in step with its matches.

use std::collections::BTreeMap;

use newsecho_core::matching::verdict::Kind;
use sqlx::{PgConnection, Result};

#[derive(Default)]
pub struct CountChange {
    pub linked: i64,
    pub related: i64,
    pub story: i64,
    pub engagement: i64,
    /// The first and the last time among the matches that are added.
    pub times: Option<(i64, i64)>,
    /// It does more than add matches that a reader can find by their `added`.
    pub renews_epoch: bool,
}

impl CountChange {
    /// `sign` is 1 for a match that comes, and -1 for one that goes.
    pub fn add(&mut self, kind: Kind, sign: i64, engagement: i64) {
        *match kind {
            Kind::Linked => &mut self.linked,
            Kind::Related => &mut self.related,
            Kind::Story => &mut self.story,
        } += sign;
        self.engagement += if kind == Kind::Story { 0 } else { sign * engagement };
    }

    pub fn span(&mut self, at: i64) {
        self.times = Some(self.times.map_or((at, at), |(first, last)| (first.min(at), last.max(at))));
    }
}

/// By the articles' keys.
pub async fn change_counts(connection: &mut PgConnection, changes: BTreeMap<i64, CountChange>) -> Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let query = "INSERT INTO counts (article, linked, related, story, engagement, first_at, last_at)
         SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[])
         ON CONFLICT (article) DO UPDATE
         SET linked = counts.linked + excluded.linked, related = counts.related + excluded.related,
             story = counts.story + excluded.story, engagement = counts.engagement + excluded.engagement,
             stamp = excluded.stamp,
             first_at = least(counts.first_at, excluded.first_at), last_at = greatest(counts.last_at, excluded.last_at)";
    let columns: [fn(&CountChange) -> i64; 6] = [
        |change| change.linked,
        |change| change.related,
        |change| change.story,
        |change| change.engagement,
        |change| change.times.map_or(i64::MAX, |(first, _)| first),
        |change| change.times.map_or(i64::MIN, |(_, last)| last),
    ];
    let mut query = sqlx::query(query).bind(Vec::from_iter(changes.keys()));
    for column in columns {
        query = query.bind(Vec::from_iter(changes.values().map(column)));
    }
    query.execute(&mut *connection).await?;
    let renewed =
        Vec::from_iter(changes.iter().filter(|(_, change)| change.renews_epoch).map(|(article, _)| article));
    if !renewed.is_empty() {
        let query = sqlx::query("UPDATE counts SET epoch = stamp WHERE article = ANY($1)");
        query.bind(renewed).execute(connection).await?;
    }
    Ok(())
}
