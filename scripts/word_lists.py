#!/usr/bin/env python3
"""Writes the word frequencies in crates/core/assets/text from the `wordfreq` package (pip install wordfreq==3.1.1).

Each line of a list is a rarity in centibels (300 is one word in 10^3), then the words of that rarity.
"""

import math
from collections import defaultdict
from pathlib import Path

import wordfreq

ASSETS = Path(__file__).resolve().parent.parent / "crates/core/assets" / "text"
# Languages in Latin letters: the ones that could be mistaken for English or Turkish.
OTHERS = [
    "ca",
    "cs",
    "da",
    "de",
    "es",
    "fi",
    "fr",
    "hu",
    "id",
    "it",
    "nl",
    "pl",
    "pt",
    "ro",
    "sh",
    "sv",
]


def words(language: str, least: float) -> dict[str, float]:
    """Shares of running words. What follows an apostrophe is an ending, so "Ankara'da" counts for Ankara."""
    shares: dict[str, float] = defaultdict(float)
    for written, share in wordfreq.get_frequency_dict(language).items():
        word = written.replace("n't", "nt").split("'")[0]
        word = "usa" if word == "u.s" else word.replace(".", "")
        if word.isalpha() and word[0] < "\u0250":
            shares[word] += share
    return {word: share for word, share in shares.items() if share >= least}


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
    (ASSETS / f"words-{name}.txt").write_text(text, encoding="utf-8")


def main() -> None:
    write("en", words("en", 1e-7) | numbers("en"))
    write("tr", words("tr", 1e-6) | numbers("tr"))
    other: dict[str, float] = {}
    for language in OTHERS:
        for word, share in words(language, 4e-5).items():
            other[word] = max(share, other.get(word, 0))
    write("other", other | numbers("en"))


if __name__ == "__main__":
    main()
