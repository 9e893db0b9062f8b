//! Uploading and listing what short links stand for.

use std::collections::BTreeMap;
use std::sync::Arc;

use newsecho_core::formats::{self, Rejection, ShortLinkRecord};
use newsecho_core::links::CanonicalUrl;
use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use super::{Links, sql};
use crate::articles::sql::Catalog;
use crate::http::Page;
use crate::ingest::{Chunks, Effect, Upload, UploadId, UploadKind, UploadReport};
use crate::runtime::{Result, codes};

/// A longer chain of short links is taken for a loop.
const MAX_HOPS: usize = 8;

type Pair = (CanonicalUrl, CanonicalUrl);

/// Both in their canonical spelling.
#[derive(Serialize, ToSchema)]
pub struct ShortLink {
    pub short: String,
    pub long: String,
}

impl Links {
    pub async fn upload_short_links(&self, upload: Upload) -> Result<UploadReport> {
        let mut chunks = Chunks::read(&self.admission, upload, |input, options, chunker| {
            formats::read_short_links(input, options, |record| {
                chunker.push(record.and_then(checked), |(short, long)| {
                    short.as_str().len() + long.as_str().len()
                })
            })
        })?;
        while let Some(pairs) = chunks.next().await? {
            let received = pairs.len() as u64;
            let id = chunks.receipt.id(&self.db, UploadKind::ShortLinks).await?;
            let (inserted, updated) = self.save_short_links(pairs, Some(id)).await?;
            chunks.report.inserted += inserted;
            chunks.report.updated += updated;
            chunks.report.duplicates += received - inserted - updated;
        }
        Ok(chunks.finish())
    }

    /// Returns how many were new and how many changed. Counting takes one step from a link, so each link
    /// of a chain, such as t.co to bit.ly to the article, is stored with the chain's end.
    pub async fn save_short_links(&self, pairs: Vec<Pair>, upload: Option<UploadId>) -> Result<(u64, u64)> {
        let given = BTreeMap::from_iter(pairs);
        let mut catalog = Catalog::open(&self.db).await?;
        let (shorts, longs): (Vec<_>, Vec<_>) =
            given.iter().map(|(short, long)| (short.key(), long.key())).unzip();
        let stored = BTreeMap::from_iter(sql::short_links_touching(&mut catalog, &shorts, &longs).await?);
        let next = |link| given.get(link).or_else(|| stored.get(link));
        let end = |short| std::iter::successors(next(short), |&link| next(link)).take(MAX_HOPS).last();
        let ends = given.keys().chain(stored.keys()).filter_map(|short| Some((short, end(short)?)));
        let changes: BTreeMap<_, _> =
            ends.filter(|(short, long)| short != long && stored.get(short) != Some(long)).collect();
        let (mut inserted, mut updated) = (0, 0);
        for short in changes.keys().filter(|short| given.contains_key(short)) {
            *if stored.contains_key(short) { &mut updated } else { &mut inserted } += 1;
        }
        if let Some(upload) = upload {
            let effect = |short: &CanonicalUrl| match stored.get(short) {
                _ if !changes.contains_key(short) => Effect::Repeated,
                Some(long) => Effect::Replaced(json!([short.as_str(), long.as_str()])),
                None => Effect::Added,
            };
            let touched = given.keys().chain(changes.keys().copied());
            let effects = touched.map(|short| (short.key().0 as i64, effect(short))).collect();
            catalog.note_upload(upload, UploadKind::ShortLinks, effects).await?;
        }
        if changes.is_empty() {
            catalog.commit_unchanged().await?;
        } else {
            sql::save_short_links(&mut catalog, &changes).await?;
            catalog.publish(&self.changes).await?;
        }
        Ok((inserted, updated))
    }

    pub async fn short_links(
        self: Arc<Self>,
        after: Option<i64>,
        limit: usize,
    ) -> Result<Page<ShortLink, i64>> {
        let links = sql::short_links(&self.db, after, limit).await?;
        Ok(links.into_iter().map(|(key, short, long)| (ShortLink { short, long }, key)).collect())
    }
}

fn checked((line, record): (u64, ShortLinkRecord)) -> Result<Pair, Rejection> {
    let parse = |field, address: &str| {
        let rejection =
            |error| Rejection { line, code: codes::INVALID_URL.name, detail: format!("`{field}`: {error}") };
        CanonicalUrl::parse(address).map_err(rejection)
    };
    Ok((parse("short", &record.short)?, parse("long", &record.long)?))
}
