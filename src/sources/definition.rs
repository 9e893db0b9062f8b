//! What a user says of a source: adding, changing and removing one.

use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;

use super::Sources;
use super::sql::{self, MAX_SOURCES, Settings, Source};
use crate::runtime::outbound::platforms::as_http;
use crate::runtime::{Error, Result, codes, column_type};

const JETSTREAM: &str = "wss://jetstream1.us-east.bsky.network/subscribe";
const BLUESKY_API: &str = "https://public.api.bsky.app/";
const X_API: &str = "https://api.x.com/";

/// Each costs a request in every round, and an instance allows one a second.
const MAX_HASHTAGS: usize = 5;
const MAX_HASHTAG_BYTES: usize = 100;
const MAX_SETTING_BYTES: usize = 2048;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = SourceKind)]
pub enum Kind {
    Bluesky,
    Mastodon,
    X,
    /// The invented posts of `--demo`. It cannot be added.
    Demo,
}

column_type!(Kind);

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSource {
    #[schema(example = "mastodon")]
    pub kind: Kind,
    /// A Mastodon instance. For the others it replaces the platform's own address: a Jetstream's WebSocket, or X's API.
    #[schema(example = "https://social.example")]
    pub url: Option<String>,
    /// Bluesky's API, for handles and searches. By default its own, if the Jetstream is; else none is called.
    pub api_url: Option<String>,
    /// For Mastodon: these timelines, in place of the public one.
    #[serde(default)]
    #[schema(max_items = 5)]
    pub hashtags: Vec<String>,
    /// X needs one. With a user's, Mastodon's stream is followed too. It is never shown again.
    pub token: Option<String>,
    /// X needs it: the most posts that are asked for in a calendar month.
    #[schema(minimum = 10)]
    pub monthly_posts: Option<i64>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SourceChange {
    /// False pauses it. It goes on from where it was.
    enabled: Option<bool>,
    /// The stored token is not sent to a new address.
    url: Option<String>,
    api_url: Option<String>,
    hashtags: Option<Vec<String>>,
    /// An empty one takes it away.
    token: Option<String>,
    monthly_posts: Option<i64>,
}

impl NewSource {
    pub fn of(kind: Kind, url: Option<String>) -> Self {
        Self { kind, url, api_url: None, hashtags: Vec::new(), token: None, monthly_posts: None }
    }
}

impl Sources {
    /// Also says whether it is new. The same source again changes nothing.
    pub async fn add_source(&self, new: NewSource) -> Result<(Source, bool)> {
        self.add(&self.checked(new)?).await
    }

    pub async fn add_demo_source(&self) -> Result<()> {
        let (url, hashtags) = ("demo:".into(), Vec::new());
        self.add(&Settings {
            kind: Kind::Demo,
            url,
            api_url: None,
            hashtags,
            token: None,
            monthly_posts: None,
        })
        .await
        .map(drop)
    }

    async fn add(&self, settings: &Settings) -> Result<(Source, bool)> {
        let full = || {
            Error::new(
                codes::TOO_MANY_SOURCES,
                format!("a server has at most {MAX_SOURCES} sources: delete one first"),
            )
        };
        let (key, is_new) = sql::add_source(&self.db, settings).await?.ok_or_else(full)?;
        self.changes.announce();
        Ok((self.source(&key.to_string()).await?, is_new))
    }

    pub async fn source(&self, id: &str) -> Result<Source> {
        sql::sources(&self.db, Some(key_of(id)?)).await?.pop().ok_or_else(unknown_source)
    }

    pub async fn change_source(&self, id: &str, change: SourceChange) -> Result<Source> {
        let key = key_of(id)?;
        let stored = sql::settings(&self.db, key).await?.ok_or_else(unknown_source)?;
        let is_elsewhere = change
            .url
            .as_ref()
            .is_some_and(|url| self.address("url", url, stored.kind).ok().as_ref() != Some(&stored.url));
        let settings = match stored.kind {
            Kind::Demo => stored,
            kind => self.checked(NewSource {
                kind,
                url: change.url.or(Some(stored.url)),
                api_url: change.api_url.or(stored.api_url),
                hashtags: change.hashtags.unwrap_or(stored.hashtags),
                token: change.token.or(stored.token.filter(|_| !is_elsewhere)),
                monthly_posts: change.monthly_posts.or(stored.monthly_posts),
            })?,
        };
        if !sql::change_source(&self.db, key, &settings, change.enabled).await? {
            return Err(Error::new(
                codes::DUPLICATE_SOURCE,
                "another source has this address and these hashtags: delete one of the two",
            ));
        }
        self.changes.announce();
        self.source(id).await
    }

    /// Its posts stay.
    pub async fn delete_source(&self, id: &str) -> Result<()> {
        if sql::delete_source(&self.db, key_of(id)?).await? { Ok(()) } else { Err(unknown_source()) }
    }

    fn checked(
        &self,
        NewSource { kind, url, api_url, hashtags, token, monthly_posts }: NewSource,
    ) -> Result<Settings> {
        let token = token.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
        let url = match (kind, url.as_deref()) {
            (Kind::Demo, _) => return Err(invalid("`kind` is `bluesky`, `mastodon` or `x`")),
            (_, Some(url)) => url,
            (Kind::Bluesky, None) => JETSTREAM,
            (Kind::X, None) => X_API,
            (Kind::Mastodon, None) => {
                return Err(invalid("`url` must name the instance, such as https://mastodon.social"));
            }
        };
        let url = self.address("url", url, kind)?;
        let parsed = Url::parse(&url).map_err(Error::internal)?;
        for (field, is_given, is_known) in [
            ("api_url", api_url.is_some(), kind == Kind::Bluesky),
            ("hashtags", !hashtags.is_empty(), kind == Kind::Mastodon),
            ("token", token.is_some(), kind != Kind::Bluesky),
            ("monthly_posts", monthly_posts.is_some(), kind == Kind::X),
        ] {
            if is_given && !is_known {
                return Err(invalid(format!("a source of the kind `{kind}` has no `{field}`: leave it out")));
            }
        }
        if kind == Kind::X && (token.is_none() || monthly_posts < Some(10)) {
            return Err(invalid("X needs your bearer `token`, and `monthly_posts`: a budget of at least 10"));
        }
        if token.as_ref().is_some_and(|token| {
            token.len() > MAX_SETTING_BYTES || !token.bytes().all(|byte| byte.is_ascii_graphic())
        }) {
            return Err(invalid(
                "`token` has a space or a special character: paste the token alone, without `Bearer`",
            ));
        }
        if token.is_some() && !self.fetcher.is_confidential(&parsed) {
            return Err(invalid("a token is sent only over https: change `url`"));
        }
        let is_blueskys =
            kind == Kind::Bluesky && parsed.domain().is_some_and(|host| host.ends_with(".bsky.network"));
        let api_url = api_url.as_deref().or(is_blueskys.then_some(BLUESKY_API));
        let api_url = api_url.map(|url| self.address("api_url", url, Kind::X)).transpose()?;
        Ok(Settings { kind, url, api_url, hashtags: checked_hashtags(&hashtags)?, token, monthly_posts })
    }

    /// In one spelling. Of an API's address only the host is kept, so that a pasted page names its instance.
    fn address(&self, field: &str, given: &str, kind: Kind) -> Result<String> {
        let invalid =
            |cause: &dyn std::fmt::Display| Error::new(codes::INVALID_URL, format!("`{field}`: {cause}"));
        let (given, scheme) = (given.trim(), if kind == Kind::Bluesky { "wss" } else { "https" });
        let whole = if given.contains("://") { given.to_owned() } else { format!("{scheme}://{given}") };
        let mut url = Url::parse(&whole).map_err(|error| invalid(&error))?;
        if whole.len() > MAX_SETTING_BYTES || !url.username().is_empty() || url.password().is_some() {
            return Err(invalid(&"give a short address, with no user name or password"));
        }
        self.fetcher.check(as_http(&url).as_str()).map_err(|error| invalid(&error))?;
        match kind {
            Kind::Bluesky if url.path() == "/" => url.set_path("/subscribe"),
            Kind::Bluesky => {}
            _ => url = as_http(&url).join("/").map_err(|error| invalid(&error))?,
        }
        url.set_query(None);
        url.set_fragment(None);
        Ok(url.into())
    }
}

fn checked_hashtags(given: &[String]) -> Result<Vec<String>> {
    let mut hashtags =
        Vec::from_iter(given.iter().map(|tag| tag.trim().trim_start_matches('#').to_lowercase()));
    hashtags.sort();
    hashtags.dedup();
    let is_apart = |found: char| {
        found.is_whitespace() || found.is_control() || found.is_ascii_punctuation() && found != '_'
    };
    if hashtags.len() > MAX_HASHTAGS
        || hashtags
            .iter()
            .any(|tag| tag.is_empty() || tag.len() > MAX_HASHTAG_BYTES || tag.contains(is_apart))
    {
        return Err(invalid(format!(
            "`hashtags` are up to {MAX_HASHTAGS} single words, such as [\"ferry\"]"
        )));
    }
    Ok(hashtags)
}

fn invalid(detail: impl std::fmt::Display) -> Error {
    Error::new(codes::INVALID_FIELD, detail)
}

fn key_of(id: &str) -> Result<i64> {
    id.parse().map_err(|_| unknown_source())
}

fn unknown_source() -> Error {
    Error::new(codes::UNKNOWN_SOURCE, "there is no source with this id: GET /sources lists them")
}
