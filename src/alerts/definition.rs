//! Creating and changing an alert.

use std::num::NonZeroU32;

use newsecho_core::links::CanonicalUrl;
use newsecho_core::records::ArticleId;
use serde::Deserialize;
use utoipa::ToSchema;

use super::Alerts;
use super::article_checks::floor;
use super::details::Alert;
use super::sql::{self, AlertChange, AlertDefinition, Condition, Watch};
use super::webhook::Secret;
use crate::runtime::database::failure::is_duplicate;
use crate::runtime::{Error, Result, codes};

const MAX_ALERTS: usize = 1000;

const MAX_NAME_CHARACTERS: usize = 200;

const MAX_WEBHOOK_BYTES: usize = 4096;

/// Without `article` or `domain`, a count or a speed is watched for every article.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"name": "Taking off", "condition": "speed", "threshold": 100, "domain": "news.example",
    "webhook": "https://hooks.example/services/T000/B000/XXXX"}))]
pub struct NewAlert {
    /// It begins each message.
    #[schema(max_length = 200)]
    pub name: Option<String>,
    pub condition: Condition,
    /// With `stories`, `article` and `domain` select the stories that have such an article.
    #[serde(default)]
    pub watch: Watch,
    /// The alert fires on reaching this many tweets or, for a trend, authors.
    #[schema(value_type = u32, minimum = 1)]
    pub threshold: NonZeroU32,
    /// Only this article: its id, or any spelling of its address.
    pub article: Option<ArticleId>,
    /// Only the articles of this outlet and its subdomains.
    pub domain: Option<String>,
    /// Where the messages are posted.
    pub webhook: String,
    /// `whsec_` and the base64 of 24 to 64 random bytes. One is made when it is left out.
    pub secret: Option<String>,
}

impl Alerts {
    /// What is already past the threshold has not crossed it, and does not fire.
    pub async fn create_alert(&self, new: NewAlert) -> Result<Alert> {
        self.check_alert_fields(new.name.as_deref(), Some(&new.webhook), new.secret.as_deref())?;
        let (article, outlet) = match (&new.article, &new.domain) {
            _ if (new.condition, new.watch) == (Condition::Trend, Watch::Stories) => {
                return Err(invalid("`watch` is for a `count` or a `speed`: leave it out"));
            }
            (None, None) => (None, None),
            _ if new.condition == Condition::Trend => {
                return Err(invalid("a trend belongs to no `article` or `domain`: leave them out"));
            }
            (Some(_), Some(_)) => return Err(invalid("give `article` or `domain`, not both")),
            (Some(name), None) => (Some(self.articles.article_named(name.as_str()).await?.key), None),
            (None, Some(domain)) => {
                let unreadable = |_| invalid("`domain` must be a host's name, such as `news.example`");
                (None, Some(CanonicalUrl::parse(domain).map_err(unreadable)?))
            }
        };
        if sql::alerts(&self.db).await?.len() >= MAX_ALERTS {
            let detail = format!(
                "the limit of {MAX_ALERTS} alerts is reached: one with a `domain` watches many articles"
            );
            return Err(Error::new(codes::TOO_MANY_ALERTS, detail));
        }
        let secret = new.secret.unwrap_or_else(Secret::generate);
        let definition = AlertDefinition {
            name: new.name.as_deref(),
            condition: new.condition,
            watch: new.watch,
            threshold: new.threshold.get().into(),
            article,
            domain: outlet.as_ref().map(CanonicalUrl::domain),
            webhook: &new.webhook,
            secret: &secret,
        };
        let mut check = sql::add_alert(&self.db, definition).await.map_err(naming_duplicates)?;
        if new.condition != Condition::Trend {
            check.cross_articles(floor(&check.alert), false).await?;
        }
        let alert = check.commit(None).await?;
        self.changes.announce();
        Ok(Alert { secret: Some(secret), ..self.describe_alert(alert).await? })
    }

    pub async fn change_alert(&self, id: &str, change: AlertChange) -> Result<Alert> {
        self.check_alert_fields(change.name.as_deref(), change.webhook.as_deref(), change.secret.as_deref())?;
        sql::change_alert(&self.db, self.stored_alert(id).await?.key, &change)
            .await
            .map_err(naming_duplicates)?;
        self.changes.announce();
        self.alert(id).await
    }

    /// No error repeats the address or the secret.
    fn check_alert_fields(
        &self,
        name: Option<&str>,
        webhook: Option<&str>,
        secret: Option<&str>,
    ) -> Result<()> {
        if name.is_some_and(|name| name.chars().count() > MAX_NAME_CHARACTERS) {
            return Err(invalid(format!("`name` may have {MAX_NAME_CHARACTERS} characters")));
        }
        if secret.is_some_and(|secret| Secret::parse(secret).is_none()) {
            return Err(invalid(
                "`secret` must be `whsec_` and the base64 of 24 to 64 bytes; leave it out to have one made",
            ));
        }
        if webhook.is_some_and(|webhook| webhook.len() > MAX_WEBHOOK_BYTES) {
            return Err(invalid(format!("`webhook` may have {MAX_WEBHOOK_BYTES} bytes")));
        }
        let checked = webhook.map(|webhook| self.fetcher.check(webhook)).transpose();
        checked.map(drop).map_err(|error| Error::new(codes::INVALID_URL, format!("`webhook`: {error}")))
    }
}

fn invalid(detail: impl std::fmt::Display) -> Error {
    Error::new(codes::INVALID_FIELD, detail)
}

fn naming_duplicates(error: sqlx::Error) -> Error {
    let detail = "an alert with this condition and webhook exists, and each message would come twice: GET /alerts lists it";
    if is_duplicate(&error) { Error::new(codes::DUPLICATE_ALERT, detail) } else { error.into() }
}
