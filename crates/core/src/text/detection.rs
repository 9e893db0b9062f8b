//! Tells the language by naive Bayes over words. Diacritics are folded, so Turkish typed without them reads
//! as Turkish, and names have little say.

use super::cache::{self, Question};
use super::word::{LONGEST_WORD_BYTES, Word};
use super::word_evidence::Doubts;
use super::written::Written;
use super::{Language, Origin};

/// With this lead, in centibels, the rest of the text is not read.
const DECISIVE_LEAD: i32 = 1200;
const MOST_WORDS: usize = 400;

/// The doubt of a language before any word. The more of the world's posts it has, the less.
const fn prior(language: Language) -> i32 {
    use Language::*;
    match language {
        English => 0,
        Turkish => 30,
        Spanish | Portuguese | Russian | Arabic | Chinese => LEAST_FOREIGN_PRIOR,
        French | German | Italian | Indonesian | Japanese => 230,
        Other => 420,
        _ => 310,
    }
}

const LEAST_FOREIGN_PRIOR: i32 = 200;
const TURKISH_FAVOUR: i32 = 150;

pub fn detect<'a>(words: impl Iterator<Item = Written<'a>>) -> Language {
    use Language::{English, Other, Turkish};
    let [mut english, mut turkish, mut other] = [English, Turkish, Other].map(prior);
    // Each of the remaining languages is doubted by `rest` and its prior, less its lead.
    let (mut rest, mut leads, mut greatest_lead) = (0, [0; 64], 0);
    for word in words.take(MOST_WORDS).filter(|word| !word.is_name() && word.text.len() <= LONGEST_WORD_BYTES)
    {
        let packed =
            cache::remember(Question::Evidence, word.key, || Doubts::of(&Word::new(word.text)).packed());
        let doubts = Doubts::unpacked(packed);
        // Hashtags travel between languages.
        let doubts = if word.origin == Origin::Hashtag { doubts.divided(2) } else { doubts };
        english += i32::from(doubts.english);
        turkish += i32::from(doubts.turkish);
        other += i32::from(doubts.without_lists);
        rest += i32::from(doubts.rest);
        for (language, lead) in doubts.named {
            leads[usize::from(language)] += i32::from(lead);
            greatest_lead = greatest_lead.max(leads[usize::from(language)]);
        }
        let foreign = other.min(rest + LEAST_FOREIGN_PRIOR - greatest_lead);
        if english.max(turkish).min(foreign) >= english.min(turkish) + DECISIVE_LEAD {
            return if english < turkish { English } else { Turkish };
        }
    }
    let doubt = |&language: &Language| match language {
        English => english,
        Turkish => turkish,
        Other => other,
        _ => rest + prior(language) - leads[language as usize],
    };
    match Language::ALL.into_iter().min_by_key(doubt) {
        Some(English) | None => English,
        // Turkish is favoured against English alone.
        Some(_) => {
            let evened =
                |language: &Language| doubt(language) + if *language == Turkish { TURKISH_FAVOUR } else { 0 };
            Language::ALL.into_iter().skip(1).min_by_key(evened).unwrap_or(Other)
        }
    }
}

impl Language {
    /// The likeliest language. A text that gives no sign is English.
    pub fn detect(text: &str) -> Self {
        detect(Written::all_in(text))
    }

    /// The language that `code` names or, if it names none, the detected one.
    pub fn of(code: Option<&str>, text: &str) -> Self {
        Self::named_by(code).unwrap_or_else(|| Self::detect(text))
    }
}
