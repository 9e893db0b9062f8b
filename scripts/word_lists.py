#!/usr/bin/env python3
"""Writes the word frequencies and stop words in crates/core/assets/text.

    pip install wordfreq==3.1.1 stopwordsiso==0.7.1

Each line of a list is a rarity in centibels (300 is one word in 10^3), then the words of that rarity.
"""

import math
import unicodedata
from collections import defaultdict
from pathlib import Path

import stopwordsiso
import wordfreq

ASSETS = Path(__file__).resolve().parent.parent / "crates/core/assets" / "text"
# The languages that are not written in Latin letters.
OTHER_SCRIPTS = "ar bg bn el fa he hi ja ko mk ru ta uk ur zh"
# Where wordfreq has another code than ISO 639-1.
WORDFREQ_CODES = {"hr": "sh", "no": "nb", "tl": "fil"}
# Stop words are all that we have of these.
UNLISTED = "af et eu ga gl gu ha hy ku mr so sw th yo zu"


def words(language: str, least: float) -> dict[str, float]:
    """Shares of running words. What follows an apostrophe is an ending, so "Ankara'da" counts for Ankara."""
    shares: dict[str, float] = defaultdict(float)
    listed = wordfreq.get_frequency_dict(WORDFREQ_CODES.get(language, language))
    for written, share in listed.items():
        word = written.replace("n't", "nt").split("'")[0]
        word = "usa" if word == "u.s" else word.replace(".", "")
        is_latin = word < "\u0250" or "\u1e00" <= word < "\u1f00"
        # The vowel signs of Indian scripts are marks.
        kinds = "L" if is_latin else "LM"
        is_word = word and all(unicodedata.category(c)[0] in kinds for c in word)
        if is_word and is_latin != (language in OTHER_SCRIPTS.split()):
            shares[word] += share
    return {word: share for word, share in shares.items() if share >= least}


def stop_words(language: str, shares: dict[str, float]) -> list[str]:
    """The published lists hold rare words too, and some of those have a meaning."""
    published = stopwordsiso.stopwords(language)
    return sorted(
        word
        for word, share in shares.items()
        if share >= (1e-4 if word in published else 3e-3 if published else 1e-3)
    )


def numbers(language: str) -> dict[str, float]:
    """wordfreq lists numbers by shape alone, and estimates each from its digits."""
    whole = [*range(2101), *range(2500, 10_000, 500), *range(10_000, 100_001, 5000)]
    written = [*map(str, whole), *(f"{tenths / 10:.1f}" for tenths in range(200))]
    return {
        number: share
        for number in written
        if (share := wordfreq.word_frequency(number, language))
    }


def write(name: str, shares: dict[str, float]) -> None:
    lines = defaultdict(list)
    for word, share in sorted(shares.items()):
        lines[round(-100 * math.log10(share))].append(word)
    text = "".join(f"{rarity} {' '.join(lines[rarity])}\n" for rarity in sorted(lines))
    (ASSETS / f"words/{name}.txt").write_text(text, encoding="utf-8")


def main() -> None:
    write("en", words("en", 1e-7) | numbers("en"))
    write("tr", words("tr", 1e-6) | numbers("tr"))
    codes = {code: ours for ours, code in WORDFREQ_CODES.items()}
    stops = {"other": sorted(stopwordsiso.stopwords(UNLISTED.split()))}
    for code in sorted(set(wordfreq.available_languages()) - {"en", "tr"}):
        language = codes.get(code, code)
        shares = words(language, 5e-6)
        write(language, shares)
        stops[language] = stop_words(language, shares)
    lines = (
        " ".join([language, *(word for word in listed if " " not in word)]) + "\n"
        for language, listed in stops.items()
    )
    (ASSETS / "stopwords.txt").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
