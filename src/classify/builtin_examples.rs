//! The model-labelled examples that the built-in classifiers learn from.
//!
//! A line in brackets, such as `[category=sports good-bad=good]`, labels the lines below it for the classifiers
//! that it names.

use crate::records::Example;
use crate::text::Language;

const ENGLISH: [&str; 4] = [
    include_str!("../../assets/classify/en/reports.txt"),
    include_str!("../../assets/classify/en/comments.txt"),
    include_str!("../../assets/classify/en/posts.txt"),
    include_str!("../../assets/classify/en/keywords.txt"),
];
const TURKISH: [&str; 4] = [
    include_str!("../../assets/classify/tr/reports.txt"),
    include_str!("../../assets/classify/tr/comments.txt"),
    include_str!("../../assets/classify/tr/posts.txt"),
    include_str!("../../assets/classify/tr/keywords.txt"),
];

pub fn of(classifier: &str, language: Language) -> Vec<Example> {
    let files = if language == Language::Turkish { TURKISH } else { ENGLISH };
    let (mut examples, mut label) = (Vec::new(), None);
    for line in files.iter().flat_map(|file| file.lines()).filter(|line| !line.is_empty()) {
        if let Some(heading) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            label = heading.split(' ').find_map(|pair| pair.strip_prefix(classifier)?.strip_prefix('='));
        } else if let Some(label) = label {
            examples.push(Example { text: line.to_owned(), label: label.to_owned() });
        }
    }
    examples
}
