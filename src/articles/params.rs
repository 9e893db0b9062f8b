//! The query parameters that select articles.

use newsecho_core::classify::{ArticleClasses, Category, Tone};
use newsecho_core::{links, text};
use serde::Deserialize;
use utoipa::IntoParams;

use super::sql::ArticleFilter;
use crate::http::params::{invalid_parameter, parse_period};
use crate::http::{OutletParam, ZoneParam};
use crate::runtime::Result;

const MAX_SEARCH_WORDS: usize = 20;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ArticleParams {
    /// Only articles published from this time or date on.
    published_from: Option<String>,
    /// Only articles published before this time or date.
    published_to: Option<String>,
    /// Only articles whose title holds all these words, in any case, with or without diacritics. An address finds its article.
    q: Option<String>,
    /// Only articles of this section, in any case.
    section: Option<String>,
    /// Only articles whose byline holds these words, in any case.
    byline: Option<String>,
    /// Only articles of this category.
    #[param(inline)]
    category: Option<Category>,
    /// Only good news, or only bad.
    #[param(inline)]
    tone: Option<Tone>,
}

impl ArticleParams {
    pub fn filter(&self, outlet: &OutletParam, zone: &ZoneParam) -> Result<ArticleFilter> {
        let words = self.q.iter().flat_map(|words| words.split_whitespace());
        let (mut title_words, mut links) = (Vec::new(), Vec::new());
        for word in words {
            match links::in_text(word).next() {
                Some(link) => links.push(link.key()),
                None => title_words.push(text::fold(word)),
            }
        }
        if title_words.len() + links.len() > MAX_SEARCH_WORDS {
            return Err(invalid_parameter(format!("`q` may hold {MAX_SEARCH_WORDS} words")));
        }
        let ends = [("published_from", &self.published_from), ("published_to", &self.published_to)];
        Ok(ArticleFilter {
            published: parse_period(ends, zone.zone()?)?,
            domain: outlet.outlet()?,
            title_words,
            links,
            section: self.section.clone(),
            byline: self.byline.clone(),
            classes: ArticleClasses { category: self.category, tone: self.tone },
        })
    }
}
