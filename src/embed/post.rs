//! The part of a post that anyone may see.

use newsecho_core::records::{Time, Tweet, TweetId};
use serde::Serialize;
use url::Url;
use utoipa::ToSchema;

use newsecho_core::matching::verdict::Kind;

#[derive(Clone, Serialize, ToSchema)]
pub struct PublicPost {
    #[schema(example = "1499114751783497729")]
    pub id: TweetId,
    /// Plain text, not HTML.
    #[schema(example = "Ferry aground off Kestrel Point, everyone safe")]
    pub text: String,
    /// The handle, without `@`.
    #[schema(required)]
    pub author: Option<String>,
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub created_at: Option<Time>,
    #[schema(required, example = "twitter")]
    pub platform: Option<String>,
    /// The post's own page. Always http or https.
    #[schema(required, example = "https://x.com/i/status/1499114751783497729")]
    pub permalink: Option<String>,
    /// Absent from a trend's posts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
}

impl PublicPost {
    fn may_show(tweet: &Tweet) -> bool {
        // Bluesky's firehose lacks the profile, where an author asks not to be shown to the public.
        let lacks_profile = tweet.platform.as_deref() == Some("bluesky") && tweet.author.is_none();
        !(tweet.restricted || tweet.reads_as_repost() || lacks_profile)
    }

    pub fn new(tweet: Tweet, kind: Option<Kind>) -> Option<Self> {
        Self::may_show(&tweet).then(|| Self {
            permalink: permalink(&tweet),
            id: tweet.id,
            text: tweet.text,
            author: tweet.author,
            created_at: tweet.created_at,
            platform: tweet.platform,
            kind,
        })
    }
}

fn permalink(tweet: &Tweet) -> Option<String> {
    let id = tweet.id.as_str();
    let given = tweet.permalink.as_deref().and_then(|link| Url::parse(link).ok()).filter(|link| {
        matches!(link.scheme(), "http" | "https") && link.username().is_empty() && link.password().is_none()
    });
    // A record that names no platform is a tweet if its id is as long as those since 2010.
    let is_tweet = tweet.platform.as_deref().map_or(id.len() >= 15, |platform| platform == "twitter");
    let derived = || (is_tweet && id.parse::<u64>().is_ok()).then(|| format!("https://x.com/i/status/{id}"));
    given.map(String::from).or_else(derived)
}
