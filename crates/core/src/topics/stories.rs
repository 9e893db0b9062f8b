//! The default method: articles grouped by their text, their time and the tweets that they share.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::profile::Profile;
use super::{Article, Group, TERMS_SHOWN, linkage};
use crate::audience::heaviest;
use crate::corpus::Corpus;
use crate::text::Term;

pub fn group(articles: &[Article], corpus: &Corpus) -> Vec<Group> {
    let mut by_time: Vec<_> = Profile::of_each(articles, corpus).into_iter().enumerate().collect();
    by_time.sort_by_key(|&(at, _)| articles[at].headline.published_at);
    let (positions, profiles): (Vec<usize>, Vec<Profile>) = by_time.into_iter().unzip();
    let times: Vec<_> = positions.iter().map(|&at| articles[at].headline.published_at).collect();
    let members =
        |story: Vec<usize>| story.into_iter().map(|at| (positions[at], &profiles[at])).collect::<Vec<_>>();
    linkage::cluster(&profiles, &times).into_iter().map(|story| describe(&members(story), articles)).collect()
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
    let articles = heaviest(typical, members.len()).into_iter().map(|((_, at), _)| at).collect();
    let terms =
        heaviest(totals.into_iter().map(|(term, (total, holder))| ((term, holder), total)), TERMS_SHOWN);
    Group { articles, terms: terms.into_iter().map(|(term, _)| term).collect(), tweets: Vec::new() }
}
