//! The default method: each story is a topic.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Article, Group, TERMS_SHOWN};
use crate::audience::heaviest;
use crate::stories::Profile;
use crate::text::Term;

pub fn group(articles: &[Article]) -> Vec<Group> {
    let profiles = Profile::of_each(&Vec::from_iter(articles.iter().map(|article| &article.vocabulary)));
    let mut stories = BTreeMap::<_, Vec<_>>::new();
    for (at, (article, profile)) in articles.iter().zip(&profiles).enumerate() {
        // One that is not grouped yet stands alone.
        stories.entry(article.story.ok_or(at)).or_default().push((at, profile));
    }
    let mut stories = Vec::from_iter(stories.into_values());
    stories.sort_by_key(|members| members[0].0);
    stories.iter().map(|members| describe(members, articles)).collect()
}

fn describe(members: &[(usize, &Profile)], articles: &[Article]) -> Group {
    let mut totals = FxHashMap::<Term, (f32, usize)>::default();
    for &(at, profile) in members {
        profile.terms.iter().for_each(|&(term, weight)| totals.entry(term).or_insert((0.0, at)).0 += weight);
    }
    let typical = members.iter().map(|&(at, profile)| {
        let likeness_to_others =
            profile.terms.iter().map(|(term, weight)| weight * (totals[term].0 - weight)).sum();
        ((Reverse(articles[at].tweets.len()), at), likeness_to_others)
    });
    let story = articles[members[0].0].story;
    let articles = heaviest(typical, members.len()).into_iter().map(|((_, at), _)| at).collect();
    let terms =
        heaviest(totals.into_iter().map(|(term, (total, holder))| ((term, holder), total)), TERMS_SHOWN);
    Group { story, articles, terms: terms.into_iter().map(|(term, _)| term).collect(), tweets: Vec::new() }
}
