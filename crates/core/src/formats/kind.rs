//! Records of another kind than the route takes. Posts and articles share names such as `id`, `url` and `text`, so
//! one would pass for the other, and overwrite it. A user who names the column of the text is believed.

use super::error::Fault;
use super::posts::status_id;
use super::row::{DOUBTFUL, Field, MAPPED, Row};

const CODE: &str = "wrong_kind";

pub fn post_as_article() -> Fault {
    Fault::new(CODE, "this is a post, not an article: send it to /tweets")
}

pub fn check_article(row: &Row) -> Result<(), Fault> {
    let has = |field| row.value(field).is_some();
    if has(Field::Title)
        || has(Field::Html)
        || row.rank(Field::Body) == Some(MAPPED)
        || row.has_plain_name(Field::Body)
    {
        return Ok(());
    }
    let is_at_article_address = row.value(Field::Url).is_some_and(|url| status_id(url).is_none());
    let has_text_of_post = row.rank(Field::Body).is_some_and(|rank| rank < DOUBTFUL) && has(Field::Body);
    if has(Field::OnlyOfPosts)
        || (has_text_of_post && (has(Field::UsualInPosts) || has(Field::Author) || !is_at_article_address))
    {
        let detail = "this looks like a post, as it has no `title`: send it to /tweets. If it is an article, \
                      name the column of its text, as in `?columns=body:text`";
        return Err(Fault::new(CODE, detail));
    }
    Ok(())
}

pub fn check_post(row: &Row) -> Result<(), Fault> {
    let Some(rank) = row.rank(Field::Text).filter(|&rank| rank != MAPPED) else { return Ok(()) };
    let any = |fields: &[Field]| fields.iter().any(|&field| row.value(field).is_some());
    let refusal = |looks_like: &str| {
        Err(Fault::new(
            CODE,
            format!("{looks_like}. If it is a post, name the column of its text, as in `?columns=text:NAME`"),
        ))
    };
    if any(&[Field::OnlyOfArticles]) {
        use Field::*;
        let is_post = [
            AuthorId,
            RetweetOf,
            ReplyTo,
            QuoteOf,
            Platform,
            Permalink,
            Urls,
            Likes,
            Reposts,
            Engagement,
            OnlyOfPosts,
        ]
        .iter()
        .any(|&field| row.cell(field).is_some())
            || row.has_plain_name(CreatedAt)
            || (row.cell(Author).is_some() && !row.has_plain_name(Author));
        let is_at_article_address =
            row.value(Url).or(row.value(Link)).map_or(rank >= DOUBTFUL, |url| status_id(url).is_none());
        // Meltwater lists news and posts under one header.
        if (!is_post || row.cell(Meltwater).is_some()) && is_at_article_address {
            return refusal("this looks like an article, as it has a title: send it to /articles/batch");
        }
    }
    // Settings, manifests and error replies all have a `description` or a `message`.
    let says_whose = any(&[Field::Id, Field::Author, Field::CreatedAt, Field::Permalink, Field::Urls]);
    if rank >= DOUBTFUL && !row.is_table_row && (!says_whose || any(&[Field::OnlyOfPrograms])) {
        return refusal("this JSON does not look like a post, as it has no `text`");
    }
    Ok(())
}
