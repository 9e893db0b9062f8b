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
    /// Not for public show: private, unlisted, sensitive or withheld. It counts, but is in no embed or alert.
    /// A later upload does not lift this.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub restricted: bool,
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
            restricted: false,
        }
    }

    /// This tweet after a later upload of it: fields that were left out are kept, and so is the whole text.
    pub fn updated_by(&self, later: &Self) -> Self {
        fn either<T: Clone>(first: &Option<T>, second: &Option<T>) -> Option<T> {
            first.as_ref().or(second.as_ref()).cloned()
        }
        let listed =
            |first: &[String], second: &[String]| if first.is_empty() { second } else { first }.to_vec();
        let (whole, other) = if later.is_cut_from(self) { (self, later) } else { (later, self) };
        // A time that was only read from the id counts as left out.
        let stated_time = later.created_at.filter(|&time| Some(time) != later.id.twitter_time());
        let (new, old) = (later.engagement, self.engagement);
        Self {
            id: self.id.clone(),
            text: whole.text.clone(),
            truncated: whole.truncated,
            restricted: self.restricted || later.restricted,
            urls: listed(&whole.urls, &other.urls),
            mentions: listed(&whole.mentions, &other.mentions),
            hashtags: listed(&whole.hashtags, &other.hashtags),
            author: either(&later.author, &self.author),
            author_id: either(&later.author_id, &self.author_id),
            created_at: stated_time.or(self.created_at).or(later.created_at),
            retweet_of: either(&later.retweet_of, &self.retweet_of),
            reply_to: either(&later.reply_to, &self.reply_to),
            quote_of: either(&later.quote_of, &self.quote_of),
            language: either(&later.language, &self.language),
            platform: either(&later.platform, &self.platform),
            permalink: either(&later.permalink, &self.permalink),
            engagement: Engagement {
                likes: new.likes.or(old.likes),
                reposts: new.reposts.or(old.reposts),
                replies: new.replies.or(old.replies),
                quotes: new.quotes.or(old.quotes),
            },
        }
    }

    /// This tweet as its platform now gives it. Unlike an upload, an edit can take a link away.
    pub fn edited_to(&self, later: &Self) -> Self {
        let Self { text, urls, mentions, hashtags, truncated, .. } = later.clone();
        Self {
            text,
            urls,
            mentions,
            hashtags,
            truncated,
            created_at: self.created_at.or(later.created_at),
            ..self.updated_by(later)
        }
    }

    fn is_cut_from(&self, earlier: &Self) -> bool {
        (self.truncated && !earlier.truncated) || self.continues_as(earlier)
    }

    /// This text ends in an ellipsis, and the earlier one goes on from there.
    pub(super) fn continues_as(&self, earlier: &Self) -> bool {
        // Twitter follows the ellipsis with a link to the whole tweet.
        let start = self
            .text
            .rsplit_once('…')
            .map(|(start, _)| start)
            .or(self.text.strip_suffix("..."))
            .map(str::trim_end);
        let continues = |start: &str| {
            let rest = earlier.text.strip_prefix(start).map(str::trim_start);
            rest.is_some_and(|rest| !rest.is_empty() && !rest.starts_with('…'))
        };
        start.is_some_and(continues)
    }

    /// About how many bytes of text it holds, for bounding batches.
    pub fn weight(&self) -> usize {
        let fields = [&self.author, &self.author_id, &self.language, &self.platform, &self.permalink];
        let listed = [&self.urls, &self.mentions, &self.hashtags].into_iter().flatten();
        let texts = fields.into_iter().flatten().chain(listed).chain([&self.text]);
        texts.map(|text| size_of::<String>() + text.len()).sum::<usize>() + self.id.as_str().len()
    }

    /// Also when only its text says so.
    pub fn reads_as_repost(&self) -> bool {
        self.retweet_of.is_some() || self.text.starts_with("RT @")
    }

    /// The handle in the `RT @handle:` with which it starts.
    pub fn credited(&self) -> Option<&str> {
        super::tombstone::credit(&self.text).map(|(handle, _)| handle)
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
    pub fn counts(self) -> [Option<i64>; 4] {
        [self.likes, self.reposts, self.replies, self.quotes].map(|count| count.map(i64::from))
    }

    pub fn total(self) -> i64 {
        self.counts().into_iter().flatten().sum()
    }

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
