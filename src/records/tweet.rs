//! A post on any platform.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Time, TweetId};

/// The plain record of a post, whatever format it came in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Tweet {
    #[schema(example = "1499114751783497729")]
    pub id: TweetId,
    #[schema(example = "Ferry aground off Kestrel Point, everyone safe")]
    pub text: String,
    /// The handle, without `@`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub created_at: Option<Time>,
    /// Expanded links. Links in `text` count as these do.
    #[serde(default)]
    pub urls: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retweet_of: Option<TweetId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply_to: Option<TweetId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote_of: Option<TweetId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// In lower case: `twitter`, `bluesky`, `mastodon`, or whatever the record says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub platform: Option<String>,
    /// The post's own page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub permalink: Option<String>,
    /// Handles, without `@`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<String>,
    /// Without `#`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hashtags: Vec<String>,
    #[serde(default, skip_serializing_if = "Engagement::is_unknown")]
    pub engagement: Engagement,
    /// The source cut the text short. Such a text never replaces a whole one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
}

impl Tweet {
    pub fn new(id: TweetId, text: impl Into<String>) -> Self {
        Self {
            id,
            text: text.into(),
            author: None,
            author_id: None,
            created_at: None,
            urls: Vec::new(),
            retweet_of: None,
            reply_to: None,
            quote_of: None,
            language: None,
            platform: None,
            permalink: None,
            mentions: Vec::new(),
            hashtags: Vec::new(),
            engagement: Engagement::default(),
            truncated: false,
        }
    }

    pub fn post_type(&self) -> PostType {
        match (&self.retweet_of, &self.quote_of, &self.reply_to) {
            (Some(_), _, _) => PostType::Repost,
            (_, Some(_), _) => PostType::Quote,
            (_, _, Some(_)) => PostType::Reply,
            _ => PostType::Original,
        }
    }
}

/// The platform's own counts, as of the upload.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Engagement {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub likes: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reposts: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replies: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quotes: Option<u32>,
}

impl Engagement {
    pub fn is_unknown(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema, strum::FromRepr)]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum PostType {
    Original,
    Repost,
    Quote,
    Reply,
}
