#!/usr/bin/env python3
"""Writes the dictionaries and the places in crates/core/assets/text from two extracts of Wiktionary (pip install wordfreq==3.1.1).

    dictionaries.py WIKTIONARY_DICT OMW_DATA

The arguments are checkouts of github.com/open-dsl-dict/wiktionary-dict and github.com/omwn/omw-data.
Each line of a dictionary is a word, then its likeliest translations into English.
"""

import gzip
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import wordfreq
from word_lists import ASSETS, words

DSL_CODES = {"ar": "arb", "hr": "sh", "zh": "cmn"}
# The languages that the first source lacks.
OMW_CODES = {
    "bn": "ben",
    "is": "isl",
    "lt": "lit",
    "lv": "lav",
    "mk": "mkd",
    "sk": "slk",
    "sl": "slv",
    "ta": "tam",
    "tl": "tgl",
    "uk": "ukr",
    "ur": "urd",
}
MOST_TRANSLATIONS = 3
RAREST_ENGLISH = 1e-6
RAREST_FOREIGN = 3e-7
PLACE = re.compile(
    r"<prop>.*(\( ?in |\b(country|states?|province|region|county|capital|city|town|island"
    r"|republic|kingdom|commonwealth|continent|place name)\b)",
    re.IGNORECASE,
)
# A word this common is no place for being in the name of one: States.
COMMON_PART = 1e-4
# Grammar, sounds and remarks.
NOTES = re.compile(r"\[(p|i|c)[] ].*?\[/\1]|/[^/]*/|\([^)]*\)|\\\[.*?\\]")


def dsl_text(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode("utf-16-le")


def dsl_pairs(path: Path) -> Iterator[tuple[str, str]]:
    text = dsl_text(path)
    for head, senses in re.findall(
        r"^(\S.*)\n\t.*\n\t\[m1](.*)\[/m]", text, re.MULTILINE
    ):
        for sense in re.split(r"[,;،]| or ", NOTES.sub("", senses)):
            yield head, re.sub(r"^to |する$|하다$", "", sense.strip())


def synsets(omw: Path, code: str) -> dict[str, list[str]]:
    lemmas = defaultdict(list)
    text = (omw / f"wns/wikt/wn-wikt-{code}.tab").read_text(encoding="utf-8")
    for synset, lemma in re.findall(r"^(\S+)\t\w+:lemma\t(.*)", text, re.MULTILINE):
        lemmas[synset].append(lemma)
    return lemmas


def pairs(language: str, dsl: Path, omw: Path) -> Iterator[tuple[str, str]]:
    """A word with a translation into English, once for each sense that they share."""
    if language in OMW_CODES:
        english = synsets(omw, "eng")
        for synset, lemmas in synsets(omw, OMW_CODES[language]).items():
            yield from ((word, other) for word in lemmas for other in english[synset])
        return
    code, folder = DSL_CODES.get(language, language), dsl / "dsl/oneway"
    from_english = dsl_pairs(folder / f"en-{code}-enwiktionary.dsl.dz")
    yield from ((word, other) for other, word in from_english)
    if (path := folder / f"{code}-en-enwiktionary.dsl.dz").exists():
        yield from dsl_pairs(path)


def bare(word: str) -> str:
    """Dictionaries mark stress and vowels, which nobody writes."""
    parts = unicodedata.normalize("NFD", word.casefold())
    return re.sub("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]", "", parts)


def write(language: str, dsl: Path, omw: Path) -> None:
    english, shares = wordfreq.get_frequency_dict("en"), words(language, RAREST_FOREIGN)
    spellings = {bare(word): word for word in sorted(shares, key=shares.__getitem__)}
    senses: dict[str, Counter[str]] = defaultdict(Counter)
    for written, other in pairs(language, dsl, omw):
        word = (
            written.lower()
            if written.lower() in shares
            else spellings.get(bare(written))
        )
        if word and other.isalpha() and english.get(other.lower(), 0) >= RAREST_ENGLISH:
            senses[word][other.lower()] += 1
    lines = []
    for word, counts in sorted(senses.items()):
        ranked = sorted(
            counts, key=lambda other: (-counts[other], -english[other], other)
        )
        lines.append(" ".join([word, *ranked[:MOST_TRANSLATIONS]]) + "\n")
    (ASSETS / f"dictionaries/{language}.txt").write_text(
        "".join(lines), encoding="utf-8"
    )


def write_places(dsl: Path) -> None:
    """The words in the English names of places, less those that are oftener something else: Nice, New."""
    as_place: Counter[str] = Counter()
    as_part: Counter[str] = Counter()
    as_other: Counter[str] = Counter()
    for path in (dsl / "dsl/oneway").glob("en-*.dsl.dz"):
        for head, sense in re.findall(r"^(\S.*)\n\t(.*)", dsl_text(path), re.MULTILINE):
            if PLACE.search(sense):
                parts = [word.lower() for word in head.split() if word[0].isupper()]
                (as_place if len(parts) == 1 else as_part).update(parts)
            elif head.islower() or "given name" in sense or "<adj>" in sense:
                as_other[head.lower()] += 1
    english = wordfreq.get_frequency_dict("en")
    names = {
        word for word, senses in as_place.items() if 3 * senses >= 2 * as_other[word]
    }
    parts_alone = {
        word
        for word in as_part
        if not as_other[word] and len(word) > 3 and english.get(word, 0) < COMMON_PART
    }
    places = sorted(
        word for word in names | parts_alone if word.isalpha() and word in english
    )
    (ASSETS / "places.txt").write_text("\n".join(places) + "\n", encoding="utf-8")


def main() -> None:
    dsl, omw = map(Path, sys.argv[1:])
    write_places(dsl)
    for path in sorted((ASSETS / "words").iterdir()):
        if path.stem != "en":
            write(path.stem, dsl, omw)


if __name__ == "__main__":
    main()
