//! A post from a flat record: our own, or a row of any table.

use chrono::DateTime;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::columns::TWITTER_ID_NAMES;
use super::{build, twitter};
use crate::formats::cell;
use crate::formats::conventions::Conventions;
use crate::formats::error::Fault;
use crate::formats::json::{Json, Object};
use crate::formats::row::{Field, Row};
use crate::records::collision::{MADE_ID_PREFIX, Origin};
use crate::records::{Engagement, Tweet, TweetId};

pub fn read(row: &Row, conventions: &Conventions) -> Result<(Tweet, Origin), Fault> {
    let own_id = id_in(row, Field::Id, conventions)?;
    let mut urls = row.list(Field::Urls)?.map(cell::links).unwrap_or_default();
    let mut permalink = row.value(Field::Permalink);
    // A column called `url` holds the post's own page in some exports, the link that it shares in others, and in rtweet's
    // the author's site.
    for field in [Field::Url, Field::Link] {
        let is_from = |tool| field == Field::Url && row.cell(tool).is_some();
        match row.list(field)? {
            Some(url) if is_own_page(url, own_id) || is_from(Field::CrowdTangle) => {
                permalink = permalink.or(Some(url))
            }
            Some(url) if !is_from(Field::Rtweet) => urls.extend(cell::links(url)),
            _ => {}
        }
    }
    let id = own_id.or_else(|| twitter::status_id(permalink?));
    let platform = platform(row, id, permalink);
    let mut has_lost_parent = false;
    let mut parent = |field, source_type| {
        let field = if row.value(Field::SourceType) == Some(source_type) { Field::SourceId } else { field };
        match reference(row, field, conventions, platform.as_deref()) {
            Err(fault) if fault.is_rounded_id() => {
                has_lost_parent = true;
                Ok(None)
            }
            found => found,
        }
    };
    let retweet_of = parent(Field::RetweetOf, "retweeted")?;
    let (reply_to, quote_of) = (parent(Field::ReplyTo, "replied_to")?, parent(Field::QuoteOf, "quoted")?);
    let mut text = text(row);
    if let Some(original) = row.value(Field::SourceText).filter(|_| retweet_of.is_some()) {
        text = build::repost_text(&text, None, &twitter::decoded(original));
    }
    // A picture or a bare repost has no words, but then the record says what it is.
    let wordless =
        row.cell(Field::Text).is_some() && (platform.is_some() || retweet_of.is_some() || !urls.is_empty());
    if text.is_empty() && !wordless {
        let detail = "the record has no `text`; if it goes by another name, add `?columns=text:NAME`";
        return Err(Fault::new("missing_text", detail));
    }
    // It may hold a whole account, or a list.
    let author = row.list(Field::Author)?.or(row.text(Field::Author)).and_then(cell::handle);
    let time_in_id = id.and_then(build::time_of);
    let created_at = conventions.time(row, Field::CreatedAt, time_in_id)?;
    let created_at =
        created_at.or_else(|| time_in_id.filter(|_| platform.is_none() && shows_twitter(row, &text)));
    let content = |time: &str| {
        [&text, author.as_deref().unwrap_or_default(), time, permalink.unwrap_or_default()].join("\0")
    };
    let written =
        id.is_none().then(|| open_time(row)).flatten().map(|time| xxh3_64(content(&time).as_bytes()) as i64);
    let id = match id {
        Some(id) => build::scoped(id, platform.as_deref(), Field::Id)?,
        None => made_id(&content(&created_at.map(|time| time.timestamp().to_string()).unwrap_or_default()))?,
    };
    // The made id stays that of the text as it is written.
    if is_still_escaped(row, &text, &id, platform.as_deref()) {
        text = twitter::decoded(&text);
    }
    let names = |field| row.list(field).map(|list| list.map(cell::names).unwrap_or_default());
    let tweet = Tweet {
        id,
        truncated: row.value(Field::Truncated).is_some_and(cell::is_true) || build::is_cut_retweet(&text),
        restricted: is_restricted(row),
        text,
        author,
        // The handle still names the author when this has been rounded.
        author_id: id_in(row, Field::AuthorId, conventions).ok().flatten().map(str::to_owned),
        created_at,
        urls,
        retweet_of,
        reply_to,
        quote_of,
        language: row.value(Field::Language).map(cell::language),
        platform,
        permalink: permalink.map(str::to_owned),
        mentions: names(Field::Mentions)?,
        hashtags: names(Field::Hashtags)?,
        engagement: engagement(row),
    };
    Ok((tweet, Origin { is_table_row: row.is_table_row, written, has_lost_parent }))
}

pub fn earlier_versions(row: &Row) -> Vec<super::Notice> {
    let history = row.list(Field::Edits).ok().flatten().map(cell::phrases);
    history
        .zip(row.value(Field::Id))
        .map(|(history, own)| twitter::versions_before(own, history))
        .unwrap_or_default()
}

/// rtweet puts an `x` before each id, so that a spreadsheet does not round it.
fn id_in<'a>(row: &'a Row, field: Field, conventions: &Conventions) -> Result<Option<&'a str>, Fault> {
    let bare = |id: &'a str| {
        id.strip_prefix('x')
            .filter(|digits| cell::is_digits(digits) && has_twitters_id_column(row))
            .unwrap_or(id)
    };
    Ok(conventions.id(row, field)?.map(bare))
}

fn has_twitters_id_column(row: &Row) -> bool {
    row.rank(Field::Id).is_some_and(|rank| (1..=TWITTER_ID_NAMES).contains(&rank))
}

/// The record names no platform, but its id goes by one of Twitter's names, or it has one of Twitter's short links.
fn shows_twitter(row: &Row, text: &str) -> bool {
    has_twitters_id_column(row) || row.cell(Field::Conversation).is_some() || text.contains("://t.co/")
}

/// The record's time as it is written, unless it can be read in only one way.
fn open_time(row: &Row) -> Option<String> {
    let cells =
        Vec::from_iter([Field::CreatedAt, Field::Clock].into_iter().filter_map(|field| row.value(field)));
    DateTime::parse_from_rfc3339(cells.first()?).is_err().then(|| cells.join(" "))
}

fn text(row: &Row) -> String {
    let text = row.cell(Field::Text).unwrap_or_default();
    match (row.cell(Field::Twarc), row.cell(Field::Conversation)) {
        (Some(_), _) => twitter::decoded(&text.replace("\\n", "\n")),
        (_, Some(_)) => twitter::decoded(text),
        _ => cell::prose(text),
    }
}

/// Scripts pass Twitter's text on as its API escapes it. A record with a platform and a permalink is one that we gave out.
fn is_still_escaped(row: &Row, text: &str, id: &TweetId, platform: Option<&str>) -> bool {
    let is_decoded = || {
        row.cell(Field::Twarc).or(row.cell(Field::Conversation)).is_some()
            || [Field::Platform, Field::Permalink].iter().all(|&field| row.has_plain_name(field))
    };
    let looks_like_tweet = || shows_twitter(row, text) || build::time_of(id.as_str()).is_some();
    text.contains('&')
        && !is_decoded()
        && platform.map_or_else(looks_like_tweet, |name| name == twitter::PLATFORM)
}

fn is_restricted(row: &Row) -> bool {
    [Field::Restricted, Field::Sensitive].into_iter().any(|field| row.value(field).is_some_and(cell::is_true))
        || row.value(Field::Visibility).is_some_and(|audience| !audience.eq_ignore_ascii_case("public"))
}

fn is_own_page(url: &str, id: Option<&str>) -> bool {
    match (twitter::status_id(url), id) {
        (Some(_), None) => true,
        (Some(status), Some(id)) => status == id,
        (None, Some(id)) => {
            id.starts_with("at://")
                && url.starts_with("https://bsky.app/")
                && url.rsplit('/').next() == id.rsplit('/').next()
        }
        (None, None) => false,
    }
}

/// As records have it.
pub fn platform_name(written: &str) -> String {
    let name = written.to_lowercase();
    if ["x", "x.com", "twitter.com"].contains(&name.as_str()) { twitter::PLATFORM.into() } else { name }
}

fn platform(row: &Row, id: Option<&str>, permalink: Option<&str>) -> Option<String> {
    match row.value(Field::Platform) {
        Some(written) => Some(platform_name(written)),
        None if row.cell(Field::CrowdTangle).is_some()
            && permalink.and_then(twitter::status_id).is_none() =>
        {
            ["facebook", "instagram", "reddit"]
                .into_iter()
                .find(|site| permalink.is_some_and(|url| url.contains(site)))
                .map(Into::into)
        }
        None if id.is_some_and(|id| id.starts_with("at://")) => Some(super::bluesky::PLATFORM.into()),
        None => (row.cell(Field::Twarc).is_some() || permalink.and_then(twitter::status_id).is_some())
            .then(|| twitter::PLATFORM.into()),
    }
}

fn reference(
    row: &Row,
    field: Field,
    conventions: &Conventions,
    platform: Option<&str>,
) -> Result<Option<TweetId>, Fault> {
    match row.value(field) {
        // twint lists the accounts replied to; Bright Data gives the quoted post as an object.
        Some(cell) if cell.starts_with(['[', '{']) => {
            let post = Object::parse(cell).unwrap_or_default();
            build::reference(post.get("post_id").or(post.get("id")), field)
        }
        // Exports write 0 for none, but in our own record it can be an id.
        Some("0") if !row.has_plain_name(field) => Ok(None),
        None | Some("-1" | "false" | "False" | "FALSE") => Ok(None),
        Some(_) => id_in(row, field, conventions)?
            .map(|id| build::scoped(twitter::status_id(id).unwrap_or(id), platform, field))
            .transpose(),
    }
}

/// The same for the same post in any file and in any release, so that sending it again adds nothing.
fn made_id(content: &str) -> Result<TweetId, Fault> {
    build::checked_id(format!("{MADE_ID_PREFIX}{:032x}", xxh3_128(content.as_bytes())), Field::Id)
}

fn engagement(row: &Row) -> Engagement {
    if let Some(nested) =
        row.value(Field::Engagement).and_then(Json::parse).filter(|nested| nested.is_object())
    {
        return build::engagement(&nested.object(), ["likes", "reposts", "replies", "quotes"]);
    }
    let [likes, reposts, replies, quotes] = [Field::Likes, Field::Reposts, Field::Replies, Field::Quotes]
        .map(|field| cell::count(row.value(field)?));
    Engagement { likes, reposts, replies, quotes }
}
