//! An article's record, checked and ready to be merged with what is stored.

use chrono::{Datelike, NaiveTime, SubsecRound};
use newsecho_core::formats;
use newsecho_core::links::CanonicalUrl;
use newsecho_core::records::collision::resembles;
use newsecho_core::records::{Article, ArticleId, ArticleRecord, EditorWords, Period, TextState, Time};

use newsecho_core::text::Language;

use crate::runtime::{Error, Result, codes};

const MAX_TITLE_BYTES: usize = 4096;

const MAX_BODY_BYTES: usize = 1 << 20;

/// A longer section or byline is cut, as a list of a hundred authors must not cost the article.
const MAX_NAME_BYTES: usize = 500;

const MAX_LANGUAGE_BYTES: usize = 35;

pub const MAX_ALIASES: usize = 100;

/// Of `require`, and of `exclude`.
const MAX_PHRASES: usize = 100;

const MAX_PHRASE_BYTES: usize = 200;

/// `/articles/batch` is a route, and clients resolve dots in a path.
const RESERVED_IDS: [&str; 3] = ["batch", ".", ".."];

/// An address as it was written, and as it is compared.
pub struct Address {
    pub written: String,
    pub canonical: CanonicalUrl,
}

impl Address {
    fn parse(field: &str, written: String) -> Result<Self> {
        let canonical = CanonicalUrl::parse(&written)
            .map_err(|error| Error::new(codes::INVALID_URL, format!("`{field}`: {error}")))?;
        // Clients make links of it, so it must carry a scheme that is safe in one.
        let written = written.trim();
        let written =
            if url::Url::parse(written).is_ok() { written.to_owned() } else { format!("https://{written}") };
        Ok(Self { written, canonical })
    }
}

pub struct Submission {
    pub id: Option<ArticleId>,
    pub url: Option<Address>,
    pub aliases: Vec<Address>,
    /// What the page calls its own address. It becomes an alias if no other article has it.
    pub page_url: Option<Address>,
    record: ArticleRecord,
    /// Why a page that was sent gave no text.
    page_problem: Option<String>,
    fetch: bool,
}

impl Submission {
    pub fn new(mut record: ArticleRecord, fetch: bool) -> Result<Self> {
        let invalid = |detail: String| Err(Error::new(codes::INVALID_FIELD, detail));
        if let Some(id) = record.id.as_ref().filter(|id| RESERVED_IDS.contains(&id.as_str())) {
            return invalid(format!("`id` cannot be `{id}`, which has a meaning in a path: choose another"));
        }
        if record.aliases.len() > MAX_ALIASES {
            return invalid(format!("an article has at most {MAX_ALIASES} `aliases`"));
        }
        let url = record.url.take().map(|url| Address::parse("url", url)).transpose()?;
        let aliases =
            record.aliases.drain(..).map(|alias| Address::parse("aliases", alias)).collect::<Result<_>>()?;
        let mut submission =
            Self { id: record.id.take(), url, aliases, page_url: None, record, page_problem: None, fetch };
        submission.read_page();
        let record = &mut submission.record;
        for (field, text, limit) in [
            ("title", &mut record.title, MAX_TITLE_BYTES),
            ("body", &mut record.body, MAX_BODY_BYTES),
            ("language", &mut record.language, MAX_LANGUAGE_BYTES),
        ] {
            *text = text.take().map(|text| text.replace('\0', " ").trim().to_owned());
            if text.as_ref().is_some_and(|text| text.len() > limit) {
                return Err(Error::new(
                    codes::TOO_LARGE,
                    format!("`{field}` may hold {limit} bytes: shorten it"),
                ));
            }
        }
        for name in [&mut record.section, &mut record.byline].into_iter().flatten() {
            *name = name[..name.floor_char_boundary(MAX_NAME_BYTES)]
                .replace(char::is_control, " ")
                .trim()
                .to_owned();
        }
        for (field, phrases) in [("require", &record.require), ("exclude", &record.exclude)] {
            check_phrases(field, phrases.as_deref().unwrap_or_default())?;
        }
        let window = record.window.unwrap_or_default();
        if [record.published_at, record.updated_at, window.from, window.to]
            .iter()
            .flatten()
            .any(|time| !(2..9999).contains(&time.year()))
        {
            return invalid(
                "`published_at`, `updated_at` and `window` must lie between the years 2 and 9998".into(),
            );
        }
        if window.from.zip(window.to).is_some_and(|(from, to)| from >= to) {
            return invalid("`window.from` must be before `window.to`".into());
        }
        Ok(submission)
    }

    fn read_page(&mut self) {
        let record = &mut self.record;
        let Some(html) = record.html.take() else { return };
        match formats::read_page(&html, self.url.as_ref().map_or("", |url| &url.written)) {
            Ok(page) => {
                record.title = record.title.take().or(page.title);
                record.body = record.body.take().or(page.body);
                record.language = record.language.take().or(page.language);
                record.section = record.section.take().or(page.section);
                record.byline = record.byline.take().or(page.byline);
                record.published_at = record.published_at.or(page.published_at);
                record.updated_at = record.updated_at.or(page.updated_at);
                self.page_url = page.canonical_url.and_then(|url| Address::parse("html", url).ok());
            }
            Err(problem) => self.page_problem = Some(problem.to_string()),
        }
    }

    /// Its title or its body is that of the article, or an edit of it, or it was published at the same moment.
    pub fn resembles(&self, article: &Article) -> bool {
        let texts = [(&self.record.title, &article.title), (&self.record.body, &article.body)];
        // Midnight stands for a date alone, which many articles share.
        let time = self.record.published_at.filter(|time| time.time() != NaiveTime::MIN);
        texts
            .iter()
            .filter_map(|(given, kept)| given.as_ref().zip(kept.as_ref()))
            .any(|(given, kept)| resembles(given, kept))
            || (time.is_some() && time == article.published_at)
    }

    pub fn weight(&self) -> usize {
        let addresses = self.url.iter().chain(&self.aliases).map(|address| 2 * address.written.len());
        [&self.record.title, &self.record.body].into_iter().flatten().map(String::len).chain(addresses).sum()
    }

    /// Sets the fields that were given, apart from addresses. An empty text clears its field.
    pub fn apply_to(&self, article: &mut Article) {
        let record = &self.record;
        // A summary must not replace the whole text.
        let body = record.body.clone().filter(|body| !record.is_teaser || body.len() > article.body().len());
        if body.is_some() || (record.is_teaser && !article.has_text()) {
            article.is_teaser = record.is_teaser && self.fetch;
        }
        for (kept, given) in [
            (&mut article.section, &record.section),
            (&mut article.byline, &record.byline),
            (&mut article.title, &record.title),
            (&mut article.body, &body),
            (&mut article.language, &record.language),
        ] {
            if let Some(given) = given {
                *kept = Some(given.clone()).filter(|given| !given.is_empty());
            }
        }
        let EditorWords { require, exclude } = &mut article.words;
        for (kept, given) in [(require, &record.require), (exclude, &record.exclude)] {
            given.iter().for_each(|given| kept.clone_from(given));
        }
        // Postgres keeps microseconds, and sending the same again must change nothing.
        let stored = |time: Option<Time>| time.map(|time| time.trunc_subsecs(6));
        article.published_at = stored(record.published_at).or(article.published_at);
        article.updated_at = stored(record.updated_at).or(article.updated_at);
        if let Some(Period { from, to }) = record.window {
            article.chosen_window = Period { from: stored(from), to: stored(to) };
        }
        // Sending the same again does not fetch again a page that has failed.
        let is_same_page = self.url.as_ref().is_none_or(|url| url.written == article.url);
        let failure =
            article.text_problem.take().filter(|problem| is_same_page && problem.starts_with(FETCH_FAILED));
        (article.text_state, article.text_problem) = match &self.page_problem {
            _ if article.has_text() => (TextState::Present, failure.filter(|_| article.is_teaser)),
            Some(problem) => (TextState::Missing, Some(problem.clone())),
            None if self.fetch && failure.is_some() => (article.text_state, failure),
            None if self.fetch => (TextState::Pending, None),
            None => (
                TextState::Missing,
                Some("no text was given, and `fetch=false` forbade fetching the page".into()),
            ),
        };
    }
}

fn check_phrases(field: &str, phrases: &[String]) -> Result<()> {
    let invalid = |detail: String| Err(Error::new(codes::INVALID_FIELD, detail));
    if phrases.len() > MAX_PHRASES || phrases.iter().any(|phrase| phrase.len() > MAX_PHRASE_BYTES) {
        return invalid(format!(
            "`{field}` may hold {MAX_PHRASES} words or phrases, of {MAX_PHRASE_BYTES} bytes each"
        ));
    }
    let is_unusable =
        |phrase: &String| phrase.contains('\0') || EditorWords::words(phrase, Language::Other).is_empty();
    match phrases.iter().position(is_unusable) {
        Some(at) => {
            invalid(format!("`{field}[{at}]` must be a word or a phrase: links and signs are not matched"))
        }
        None => Ok(()),
    }
}

/// Starts the `text_problem` of an article whose page was tried.
pub const FETCH_FAILED: &str = "the page gave no text: ";
