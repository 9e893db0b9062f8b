//! Fitting and measuring the judge of comments.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::story::{Article, key};
use crate::corpus::{Pool, TweetKey};
use crate::matching::second_stage::{
    CommentReading, CommentWeights, Context, Judge, Meanings, Means, Question, SecondStage, Text, Weights,
};
use crate::matching::{self, Evidence, Settings};
use crate::records::Tweet;
use crate::text::Language;

/// Remarks that would fit under any article, and then spam.
const WRITTEN: &str = include_str!("../../assets/matching/comments.txt");

/// What each written kind weighs, where a set's comments on their own articles weigh one.
const WRITTEN_WEIGHT: f32 = 0.15;

/// What each set weighs against the penalty on the weights.
const SET_WEIGHT: f32 = 1000.0;

const PARTS: usize = 5;

pub struct CommentSet {
    pub name: String,
    pub articles: Vec<Article>,
    pub comments: Vec<Tweet>,
    /// By the article's id.
    pub judged: BTreeMap<String, Vec<(TweetKey, bool)>>,
}

struct Example {
    /// The set's name, or the kind of written text.
    group: String,
    /// That of its article.
    part: usize,
    reading: CommentReading,
    is_on_article: bool,
    weight: f32,
}

/// For each set and written kind, the share of right answers with the encoder and on words alone.
pub type Accuracies = BTreeMap<String, [f32; 2]>;

/// The figures are by weights that were fitted without the article.
pub fn calibrate(sets: &[CommentSet], meanings: &Meanings) -> Result<(CommentWeights, Accuracies)> {
    let (reactions, spam) = WRITTEN.split_once("[spam]\n").context("the written comments lack their spam")?;
    let written = [Vec::from_iter(reactions.lines().skip(1)), Vec::from_iter(spam.lines())];
    let mut weights = CommentWeights::around(meanings, &written[0], &written[1]);
    let mut examples = Vec::new();
    for set in sets {
        examples.extend(set.examples(&weights, meanings, &written)?);
    }
    let fit = |weights: &mut CommentWeights, without: Option<usize>| {
        let kept = examples.iter().filter(|example| Some(example.part) != without);
        weights.fit(kept.map(|example| (&example.reading, example.is_on_article, example.weight)));
    };
    let mut sums = BTreeMap::<String, [f32; 3]>::new();
    for part in 0..PARTS {
        fit(&mut weights, Some(part));
        for Example { group, reading, is_on_article, weight, .. } in
            examples.iter().filter(|example| example.part == part)
        {
            let is_right = |reading| f32::from((weights.chance(reading) >= 0.5) == *is_on_article);
            let found = [is_right(reading), is_right(&reading.without_meaning()), 1.0];
            sums.entry(group.clone())
                .or_default()
                .iter_mut()
                .zip(found)
                .for_each(|(sum, found)| *sum += weight * found);
        }
    }
    fit(&mut weights, None);
    let shares = sums
        .into_iter()
        .map(|(group, [by_meaning, by_words, all])| (group, [by_meaning / all, by_words / all]));
    Ok((weights, shares.collect()))
}

impl CommentSet {
    fn examples(
        &self,
        weights: &CommentWeights,
        meanings: &Meanings,
        written: &[Vec<&str>; 2],
    ) -> Result<Vec<Example>> {
        let texts =
            FxHashMap::from_iter(self.comments.iter().map(|comment| (key(comment), comment.text.as_str())));
        let of_article = |(at, article): (usize, &Article)| {
            let judged = self.judged.get(article.id.as_str()).map_or(&[][..], Vec::as_slice);
            let judged_as = |answer: bool| {
                let wanted = judged.iter().filter(|judged| judged.1 == answer);
                Vec::from_iter(wanted.filter_map(|(comment, _)| texts.get(comment).copied()))
            };
            let mut groups =
                vec![(&*self.name, judged_as(true), true, 1.0), (&self.name, judged_as(false), false, 1.0)];
            if article.language() == Language::English {
                groups.push(("written reactions", written[0].clone(), true, 2.0 * WRITTEN_WEIGHT));
                groups.push(("written spam", written[1].clone(), false, 2.0 * WRITTEN_WEIGHT));
            }
            let (evidence, mut examples) = (cold(article), Vec::new());
            let means =
                Means { weights: Weights::built_in(), meanings: Some(meanings), texts: &|_| Vec::new() };
            let first = matching::fit(&Settings::default(), &evidence)?;
            let (stage, _) = SecondStage::fit(&first, &evidence, &Context::default(), means);
            for (group, texts, is_on_article, weight) in groups {
                let weight = SET_WEIGHT * weight / (2 * self.articles.len() * texts.len()) as f32;
                let text = |text| Text {
                    text,
                    language: Language::detect(text),
                    time: None,
                    question: Question::Score,
                };
                let readings = Judge::new(&first, &stage, means)
                    .read_comments(weights, &Vec::from_iter(texts.into_iter().map(text)));
                let example = |reading| Example {
                    group: group.into(),
                    part: at % PARTS,
                    reading,
                    is_on_article,
                    weight,
                };
                examples.extend(readings.into_iter().map(example));
            }
            Ok(examples)
        };
        let all: Result<Vec<_>> = self.articles.par_iter().enumerate().map(of_article).collect();
        Ok(all?.into_iter().flatten().collect())
    }
}

/// Before any tweet has come.
fn cold(article: &Article) -> Evidence<'_> {
    Evidence {
        title: &article.title,
        body: &article.body,
        language: article.language(),
        pool: Pool::default(),
        neighbours: Vec::new(),
        linking: Vec::new(),
        labels: Vec::new(),
    }
}
