//! A news sitemap, as Google specifies it.

use serde::Deserialize;

use super::page::is_plausible;
use crate::formats::cell;
use crate::formats::error::FormatError;
use crate::formats::time::parse_time;
use crate::records::ArticleRecord;

#[derive(Deserialize)]
struct Sitemap {
    #[serde(default)]
    url: Vec<Page>,
}

#[derive(Deserialize)]
struct Page {
    loc: String,
    news: Option<News>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct News {
    title: String,
    publication_date: String,
}

pub fn is_sitemap(xml: &str) -> bool {
    xml.split('<').take(20).any(|tag| tag.starts_with("urlset"))
}

/// A site's other pages are left out.
pub fn articles(xml: &str) -> Result<Vec<ArticleRecord>, FormatError> {
    let Sitemap { url: pages } =
        quick_xml::de::from_str(xml).map_err(|error| FormatError::Feed(error.to_string()))?;
    if !pages.is_empty() && pages.iter().all(|page| page.news.is_none()) {
        return Err(FormatError::Feed("it is a sitemap with no news in it".into()));
    }
    let article = |Page { loc, news }| {
        news.map(|news| ArticleRecord {
            url: Some(loc.trim().into()),
            title: Some(cell::prose(&html_escape::decode_html_entities(&news.title).replace('\0', "")))
                .filter(|title| !title.is_empty()),
            published_at: parse_time(&news.publication_date).ok().filter(is_plausible),
            is_teaser: true,
            ..ArticleRecord::default()
        })
    };
    Ok(pages.into_iter().filter_map(article).collect())
}
