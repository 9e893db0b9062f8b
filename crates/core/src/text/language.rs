//! The languages that have word lists.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::script::Script;

macro_rules! languages {
    ($($name:ident $code:literal $long_code:literal $script:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
        pub enum Language {
            #[serde(rename = "en")]
            English,
            $(#[serde(rename = $code)] $name,)*
            /// One without word lists.
            #[serde(rename = "other")]
            Other,
        }

        impl Language {
            pub const COUNT: usize = Self::Other as usize + 1;
            pub const ALL: [Self; Self::COUNT] = [Self::English, $(Self::$name,)* Self::Other];

            /// Its codes by ISO 639-1 and 639-3, and its English name.
            fn names(self) -> [&'static str; 3] {
                match self {
                    Self::English => ["en", "eng", "English"],
                    $(Self::$name => [$code, $long_code, stringify!($name)],)*
                    Self::Other => ["other"; 3],
                }
            }

            pub(super) fn script(self) -> Script {
                match self {
                    Self::English => Script::Latin,
                    $(Self::$name => Script::$script,)*
                    Self::Other => Script::Other,
                }
            }

            pub(super) fn word_list(self) -> &'static str {
                match self {
                    Self::English => include_str!("../../assets/text/words/en.txt"),
                    $(Self::$name => include_str!(concat!("../../assets/text/words/", $code, ".txt")),)*
                    Self::Other => "",
                }
            }

            pub(super) fn dictionary(self) -> &'static str {
                match self {
                    $(Self::$name => include_str!(concat!("../../assets/text/dictionaries/", $code, ".txt")),)*
                    Self::English | Self::Other => "",
                }
            }
        }
    };
}

languages! {
    Turkish "tr" "tur" Latin,
    Arabic "ar" "ara" Arabic,
    Bengali "bn" "ben" Bengali,
    Bulgarian "bg" "bul" Cyrillic,
    Catalan "ca" "cat" Latin,
    Chinese "zh" "zho" Han,
    Croatian "hr" "hrv" Latin,
    Czech "cs" "ces" Latin,
    Danish "da" "dan" Latin,
    Dutch "nl" "nld" Latin,
    Filipino "tl" "fil" Latin,
    Finnish "fi" "fin" Latin,
    French "fr" "fra" Latin,
    German "de" "deu" Latin,
    Greek "el" "ell" Greek,
    Hebrew "he" "heb" Hebrew,
    Hindi "hi" "hin" Devanagari,
    Hungarian "hu" "hun" Latin,
    Icelandic "is" "isl" Latin,
    Indonesian "id" "ind" Latin,
    Italian "it" "ita" Latin,
    Japanese "ja" "jpn" Kana,
    Korean "ko" "kor" Hangul,
    Latvian "lv" "lav" Latin,
    Lithuanian "lt" "lit" Latin,
    Macedonian "mk" "mkd" Cyrillic,
    Malay "ms" "msa" Latin,
    Norwegian "no" "nor" Latin,
    Persian "fa" "fas" Arabic,
    Polish "pl" "pol" Latin,
    Portuguese "pt" "por" Latin,
    Romanian "ro" "ron" Latin,
    Russian "ru" "rus" Cyrillic,
    Slovak "sk" "slk" Latin,
    Slovenian "sl" "slv" Latin,
    Spanish "es" "spa" Latin,
    Swedish "sv" "swe" Latin,
    Tamil "ta" "tam" Tamil,
    Ukrainian "uk" "ukr" Cyrillic,
    Urdu "ur" "urd" Arabic,
    Vietnamese "vi" "vie" Latin,
}

/// Codes that name no language: ISO 639's special ones, and those that Twitter gives to posts without prose.
const UNDETERMINED: [&str; 11] = ["", "und", "mul", "mis", "zxx", "art", "qam", "qct", "qht", "qme", "qst"];

/// Twitter's outdated codes, and the languages that share a word list.
const ALIASES: [(&str, Language); 8] = [
    ("in", Language::Indonesian),
    ("iw", Language::Hebrew),
    ("nb", Language::Norwegian),
    ("nn", Language::Norwegian),
    ("bs", Language::Croatian),
    ("sh", Language::Croatian),
    ("tgl", Language::Filipino),
    ("tagalog", Language::Filipino),
];

impl Language {
    /// Reads a tag such as `tr`, `en-GB` or `tr_TR`, or the language's name.
    pub fn from_code(code: &str) -> Self {
        let code = primary(code);
        let names = Self::ALL.into_iter().flat_map(|language| language.names().map(|name| (name, language)));
        let named = names.chain(ALIASES).find(|(name, _)| code.eq_ignore_ascii_case(name));
        named.map_or(Self::Other, |(_, language)| language)
    }

    pub fn code(self) -> &'static str {
        self.names()[0]
    }

    /// English and Turkish also have lemmas, spelling and word ratings. The others have only their lists.
    pub fn has_own_rules(self) -> bool {
        matches!(self, Self::English | Self::Turkish)
    }

    pub(super) fn named_by(code: Option<&str>) -> Option<Self> {
        code.filter(|code| !UNDETERMINED.iter().any(|none| primary(code).eq_ignore_ascii_case(none)))
            .map(Self::from_code)
    }
}

fn primary(code: &str) -> &str {
    code.trim().split(['-', '_']).next().unwrap_or_default()
}
