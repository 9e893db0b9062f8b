//! Articles: flat records, feeds and web pages.

mod aggregators;
mod extent;
mod feed;
mod lenient;
mod obstacle;
mod odd_items;
mod page;
mod sitemap;

pub use self::feed::read_feed;
pub use self::obstacle::{NoArticle, Page};
pub use self::page::{feeds_of_page, read_page, refresh_target};
use super::conventions::Conventions;
use super::error::{Fault, FormatError};
use super::input::Input;
use super::json::Object;
use super::limits::MAX_LIST_ITEMS;
use super::names::NameTable;
use super::reader::Record;
use super::row::{Field, Row};
use super::{cell, kind, posts};
use crate::records::{ArticleId, ArticleRecord, Period};

impl Record for ArticleRecord {
    const ACCEPTED: &'static str = "JSON, JSON Lines, CSV, TSV or Excel with a `url` for each article, RSS, Atom, JSON Feed and news sitemaps (posts go to /tweets)";
    const NAMES: NameTable = &[
        (Field::Id, "id articleid | kimlik"),
        (
            Field::Url,
            "url articleurl weburl link articlelink permalink canonicalurl baglanti adres | address href uri",
        ),
        (Field::Title, "title headline articletitle webtitle baslik manset"),
        (
            Field::Body,
            "body text articletext articlebody bodytext maintext fulltext content metin icerik \
             | description summary abstract lead ozet",
        ),
        (Field::Html, "html rawhtml"),
        (Field::Section, "section sectionname articlesection bolum | category kategori"),
        (Field::Byline, "byline authors yazar"),
        (Field::Author, "author"),
        (Field::Aliases, "aliases"),
        (Field::Require, "require"),
        (Field::Exclude, "exclude"),
        (Field::Language, "language lang dil"),
        (
            Field::PublishedAt,
            "publishedat published publisheddate publishdate datepublished datepublish publicationdate pubdate \
             webpublicationdate yayintarihi | date datetime tarih",
        ),
        (Field::Clock, "time saat"),
        (
            Field::UpdatedAt,
            "updatedat updated modifiedat modified datemodified lastmodified guncellemetarihi",
        ),
        (Field::Window, "window"),
        (Field::WindowFrom, "windowfrom"),
        (Field::WindowTo, "windowto"),
        (
            Field::OnlyOfPosts,
            "tweet tweettext tweetcontent rawcontent posttext tweetid statusid idstr screenname userscreenname retweetof",
        ),
        (
            Field::UsualInPosts,
            "authorid username user handle kullanici kullaniciadi createdat timestamp platform urls likes \
             likecount favoritecount retweets retweetcount replyto inreplytostatusid",
        ),
    ];
    const KEYS: &'static [Field] = &[Field::Url, Field::Id];

    fn from_row(row: &Row, conventions: &Conventions) -> Result<Self, Fault> {
        kind::check_article(row)?;
        let id = conventions.id(row, Field::Id)?.map(ArticleId::new).transpose();
        let article = Self {
            id: id.map_err(|error| Fault::new("bad_id", format!("`id`: {error}")))?,
            url: row.value(Field::Url).map(str::to_owned),
            title: row.text(Field::Title).map(cell::prose),
            body: row.text(Field::Body).map(cell::prose),
            html: row.value(Field::Html).map(str::to_owned),
            section: row.value(Field::Section).map(listed),
            byline: row.value(Field::Byline).or(row.value(Field::Author)).map(listed),
            is_teaser: false,
            aliases: row.list(Field::Aliases)?.map(cell::links).unwrap_or_default(),
            language: row.value(Field::Language).map(cell::language),
            published_at: conventions.time(row, Field::PublishedAt, None)?,
            updated_at: conventions.time(row, Field::UpdatedAt, None)?,
            window: window(row, conventions)?,
            require: row.list(Field::Require)?.map(cell::phrases),
            exclude: row.list(Field::Exclude)?.map(cell::phrases),
        };
        if article.url.is_none() && article.id.is_none() {
            let detail = "the record has no `url`; if it goes by another name, add `?columns=url:NAME`";
            return Err(Fault::new("missing_url", detail));
        }
        if article.aliases.len() > MAX_LIST_ITEMS {
            return Err(Fault::new("too_long", format!("`aliases` has more than {MAX_LIST_ITEMS} items")));
        }
        Ok(article)
    }

    fn from_platform(
        object: &Object,
        source: &str,
        emit: &mut dyn FnMut(Result<Self, Fault>),
    ) -> Option<&'static str> {
        let is_feed = object.get("version").text().is_some_and(|version| version.contains("jsonfeed.org"));
        if is_feed {
            let whole = |error: FormatError| vec![Err(Fault::new(error.code(), error.to_string()))];
            feed::items(source, None).unwrap_or_else(whole).into_iter().for_each(&mut *emit);
        }
        let is_post = !is_feed && !object.has("title") && posts::is_export(object);
        if is_post {
            emit(Err(kind::post_as_article()));
        }
        is_feed.then_some("JSON Feed").or(is_post.then_some("posts"))
    }

    fn from_feed(input: Input) -> Result<Vec<Result<Self, Fault>>, FormatError> {
        feed::from_input(input, None)
    }
}

/// Scrapers give names as a list, in JSON or in Python's notation.
fn listed(cell: &str) -> String {
    if cell.starts_with(['[', '{']) { cell::names(cell).join(", ") } else { cell::prose(cell) }
}

fn window(row: &Row, conventions: &Conventions) -> Result<Option<Period>, Fault> {
    let nested = row.value(Field::Window).and_then(|cell| Object::parse(cell).ok());
    let end = |key, field| match &nested {
        Some(window) => {
            window.get(key).text().map(|text| conventions.read_time(&text, field, None)).transpose()
        }
        None => conventions.time(row, field, None),
    };
    let window = Period { from: end("from", Field::WindowFrom)?, to: end("to", Field::WindowTo)? };
    Ok((nested.is_some() || window != Period::ALWAYS).then_some(window))
}
