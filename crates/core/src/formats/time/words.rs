//! The words of a date, in English and Turkish, in lower case and without accents.

const MONTHS: [[&str; 2]; 12] = [
    ["january", "ocak"],
    ["february", "subat"],
    ["march", "mart"],
    ["april", "nisan"],
    ["may", "mayis"],
    ["june", "haziran"],
    ["july", "temmuz"],
    ["august", "agustos"],
    ["september", "eylul"],
    ["october", "ekim"],
    ["november", "kasim"],
    ["december", "aralik"],
];

const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday \
                        pazartesi pzt sali carsamba persembe cuma cumartesi cmt pazar";

/// From 1. Three letters are enough.
pub fn month(word: &str) -> Option<u32> {
    let found =
        MONTHS.iter().position(|names| word.len() >= 3 && names.iter().any(|name| name.starts_with(word)));
    found.map(|index| index as u32 + 1)
}

/// A word that adds nothing to the date.
pub fn is_filler(word: &str) -> bool {
    matches!(word, "t" | "at" | "of" | "on" | "st" | "nd" | "rd" | "th" | "saat")
        || (word.len() >= 3 && WEEKDAYS.split_whitespace().any(|name| name.starts_with(word)))
}

/// Hours east of UTC. The American names are those of RFC 5322; `IST` and the like mean several zones.
pub fn zone_hours(word: &str) -> Option<i64> {
    Some(match word {
        "z" | "ut" | "utc" | "gmt" | "wet" => 0,
        "cet" | "west" | "bst" => 1,
        "cest" | "eet" => 2,
        "eest" | "trt" | "tsi" | "msk" => 3,
        "jst" | "kst" => 9,
        "aest" => 10,
        "aedt" => 11,
        "edt" => -4,
        "est" | "cdt" => -5,
        "cst" | "mdt" => -6,
        "mst" | "pdt" => -7,
        "pst" => -8,
        _ => return None,
    })
}
