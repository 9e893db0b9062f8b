//! Bringing the stored keys of addresses up to this release's rules for their canonical spelling.

use std::collections::BTreeMap;

use newsecho_core::links::{CanonicalUrl, RULES_VERSION};

use super::{Links, sql};
use crate::articles::sql::Catalog;
use crate::runtime::Result;

const PAGE: usize = 10_000;

impl Links {
    /// Where two articles now have one address, it stays with the one that had it, or else goes to the first.
    pub async fn rekey(&self) -> Result<()> {
        let mut catalog = Catalog::open(&self.db).await?;
        if !sql::raise_link_rules(&mut catalog, RULES_VERSION).await? {
            return Ok(());
        }
        let mut after = 0;
        while let articles @ [.., (last, _)] = &sql::article_addresses(&mut catalog, after, PAGE).await?[..] {
            let spelt = articles
                .iter()
                .flat_map(|(key, addresses)| addresses.iter().map(move |address| (*key, address)));
            let links =
                spelt.filter_map(|(key, address)| Some((CanonicalUrl::parse(address).ok()?.key(), key)));
            sql::claim_links(&mut catalog, links.collect()).await?;
            let outlet = |(key, addresses): &(i64, Vec<String>)| {
                Some((*key, CanonicalUrl::parse(addresses.first()?).ok()?.domain().to_owned()))
            };
            sql::correct_outlets(&mut catalog, articles.iter().filter_map(outlet).collect()).await?;
            after = *last;
        }
        let mut after = None;
        while let stored @ [.., (last, ..)] =
            &sql::short_links(&mut *catalog.transaction, after, PAGE).await?[..]
        {
            let (mut outdated, mut respelt) = (Vec::new(), BTreeMap::new());
            for (key, short, long) in stored {
                if let (Ok(new_short), Ok(new_long)) = (CanonicalUrl::parse(short), CanonicalUrl::parse(long))
                    && (new_short.as_str(), new_long.as_str()) != (short, long)
                {
                    outdated.push(*key);
                    respelt.insert(new_short, new_long);
                }
            }
            sql::delete_short_links(&mut catalog, &outdated).await?;
            sql::save_short_links(&mut catalog, &respelt.iter().collect()).await?;
            after = Some(*last);
        }
        // Any post's links may have another key now.
        catalog.regroup_all().await?;
        Ok(catalog.publish(&self.changes).await?)
    }
}
