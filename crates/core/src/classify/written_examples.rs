//! The model-labelled examples that the built-in classifiers learn from: text files, in a folder for each language.
//!
//! A line in brackets, such as `[category=sports good-bad=good]`, labels the lines below it for the classifiers
//! that it names.

use super::{InvalidTraining, TrainingSet};
use crate::records::Example;
use crate::text::Language;

pub struct WrittenExamples {
    pub language: Language,
    /// The text of each.
    pub files: Vec<String>,
}

impl WrittenExamples {
    pub fn set(all: &[&Self], classifier: &str) -> Result<TrainingSet, InvalidTraining> {
        let files = all.iter().flat_map(|written| &written.files);
        let examples: Vec<_> = files.flat_map(|file| labelled(file, classifier)).collect();
        // Of several languages, each example's is detected.
        TrainingSet::new(&examples, if let [only] = all { Some(only.language.code()) } else { None })
    }
}

fn labelled(file: &str, classifier: &str) -> Vec<Example> {
    let (mut examples, mut label) = (Vec::new(), None);
    for line in file.lines().filter(|line| !line.is_empty()) {
        if let Some(heading) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            label = heading.split(' ').find_map(|pair| pair.strip_prefix(classifier)?.strip_prefix('='));
        } else if let Some(label) = label {
            examples.push(Example { text: line.to_owned(), label: label.to_owned() });
        }
    }
    examples
}
