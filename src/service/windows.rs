//! Articles' windows, as they are shown.

use super::{Result, Service};
use crate::matching::Window;
use crate::records::{Article, Period};

impl Service {
    /// One that follows from linking tweets is as of the article's last fit.
    pub(super) async fn windows(&self, articles: &[&Article]) -> Result<Vec<Period>> {
        let rules = Vec::from_iter(articles.iter().map(|article| (article.key, Window::of(article))));
        let open = rules.iter().filter(|(_, rule)| matches!(rule, Window::ByLinks { .. }));
        let fitted = self.store.fitted_windows(&Vec::from_iter(open.map(|&(key, _)| key))).await?;
        Ok(rules
            .iter()
            .map(|(key, rule)| fitted.get(key).copied().unwrap_or_else(|| rule.period(Vec::new)))
            .collect())
    }
}
