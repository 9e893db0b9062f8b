//! What an article's matchers are fitted on.

use newsecho_core::corpus::Corpus;
use newsecho_core::matching::second_stage::{Context, Rival, Summary, history_of};
use newsecho_core::matching::verdict::Criteria;
use newsecho_core::matching::{Evidence, Window};
use newsecho_core::records::Period;
use newsecho_core::text::Language;

use super::sql::{Spec, StoredRival};

pub struct Grounds<'a> {
    pub criteria: Criteria,
    /// What the window of `criteria` follows from.
    pub window: Window,
    pub evidence: Evidence<'a>,
    pub context: Context<'a>,
}

impl<'a> Grounds<'a> {
    pub fn of(spec: &'a Spec, corpus: &'a Corpus) -> Self {
        let article = &spec.article;
        let window = match (Window::of(article), spec.expiring) {
            // The tweets that dated it may be gone.
            (Window::ByLinks { .. }, Some(fit)) if fit.window.from.is_some() => Window::Fixed(fit.window),
            (window, _) => window,
        };
        let (links, labels) = (spec.links.clone(), spec.labels.iter().copied().collect());
        let mut criteria = Criteria { window: Period::ALWAYS, links, labels, words: article.words.clone() };
        criteria.window = window.period(|| criteria.linked_at(corpus));
        let neighbours =
            spec.rivals.iter().filter(|rival| !rival.is_same_story && article.language() == Language::Other);
        let evidence = Evidence {
            neighbours: neighbours.map(|rival| format!("{} {}", rival.title, rival.opening)).collect(),
            title: article.title(),
            body: spec.boilerplate.strip(article.body()),
            language: article.language(),
            pool: corpus.pool(criteria.window),
            linking: criteria.linking(corpus),
            labels: criteria
                .labelled(corpus)
                .into_iter()
                .filter(|(doc, _)| !spec.sampled.contains(&doc.key()))
                .collect(),
        };
        let context = Context {
            published_at: Window::news_time(article, criteria.window),
            history: history_of(corpus, criteria.window),
            rivals: spec.rivals.iter().map(rival).collect(),
        };
        Self { criteria, window, evidence, context }
    }
}

fn rival(stored: &StoredRival) -> Rival {
    let (title, body) = (&stored.title, stored.boilerplate.strip(&stored.opening));
    let language = Language::of(stored.language.as_deref(), &format!("{title} {body}"));
    Rival {
        article: stored.id.clone(),
        is_same_story: stored.is_same_story,
        published_at: stored.published_at,
        summary: Summary::of(title, body, language),
    }
}
