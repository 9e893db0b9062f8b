#!/usr/bin/env python3
"""Writes crates/core/assets/text/roots-tr.txt from Debian's hunspell-tr and the `wordfreq` package.

The dictionary lists spellings, not roots: most of its entries are inflected already, and none has a part of
speech. So a root is recognised by the forms that it takes. Each line of the output is a root, its kind, its
rarity in centibels, its harmony, and the form that it takes before a vowel.
"""

import argparse
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import wordfreq

OUTPUT = (
    Path(__file__).resolve().parent.parent
    / "crates/core/assets"
    / "text"
    / "roots-tr.txt"
)
VOWELS = "aeıioöuü"
SOFT = {"p": "b", "ç": "c", "t": "d", "k": "ğ", "g": "ğ"}
UNCIRCUMFLEXED = str.maketrans("âîûÂÎÛ", "aiuAİU")
SHARES = wordfreq.get_frequency_dict("tr")

# Endings that mark a kind of root beyond much doubt. A is a or e, I is ı, i, u or ü, and D is d or t.
VERB_ENDINGS = [
    "mAk",
    "DI",
    "mIş",
    "DIğI",
    "DIm",
    "mAsI",
    "mAyA",
    "mAdI",
    "mAz",
    "sIn",
    "DIğInI",
    "Iyor",
]
NOUN_ENDINGS = ["lAr", "lArI", "lArIn", "DA", "DAn", "IndA", "InA"]
# These make a form of a verb, not a new word.
AUXILIARY = re.compile(
    r"y?(?:[ae]bil|[ae]m[ae]|[ıiuü]ver|[ae]dur|[ae]gel|[ae]kal|m[ae])(?:y?[ae]bil)?"
)
# A verb in another voice is a word of its own unless it is so much rarer than its base. Passives seldom are;
# reflexives and causatives often: düşün (think) is not düş (fall), nor kaldır (lift) kal (stay).
VOICES = {
    re.compile(r"[ıiuü]?l|n"): -20,
    re.compile(r"[ıiuü]n"): 60,
    re.compile(r"[dt][ıiuü]r|t"): 80,
}
VERBAL_NOUN = re.compile(
    r"m[ae]k?|y?[ıiuü]ş|y?[ae]n|y?[ae]c[ae]k|[dt][ıiuü]k?|m[ıiuü]ş|[aeıiuü]?r|m[ae]z|m[ae]l[ıi]|s[ıiuü]n"
)
INFLECTION = re.compile(
    r"l[ae]r|n?[dt][ae](?:n|ki)?|n?[ıiuü]nki|[dt][ıiuü]r|s?[ıiuü]|[ıiuü]?[mn]|y?[ae]"
)
POSSESSED = re.compile(r"[ıiuü]$|[aeıiuü](?:[mn]|[mn][ıiuü]z)$|l[ae]r$")
# A noun that also reads as a form of another root (bakan, minister or looking) must be this much likelier.
SECOND_READING = 90


def spellings(dictionary: Path) -> tuple[set[str], set[str]]:
    """The entries, and every form that they stand for. All the affix rules are plain suffixes."""
    rules = (
        line.split()
        for line in dictionary.with_suffix(".aff").read_text("utf-8").splitlines()
    )
    suffixes = {
        rule[1]: rule[3] for rule in rules if len(rule) == 5 and rule[0] == "SFX"
    }
    entries = set()
    forms: set[str] = set()
    text = dictionary.read_text("utf-8").translate(UNCIRCUMFLEXED)
    # The official spelling, which nobody uses.
    text = text.replace("hükumet", "hükümet")
    for line in text.splitlines()[1:]:
        entry, _, flags = line.partition("/")
        entries.add(entry)
        forms.update(entry + suffixes[flag] for flag in flags.split(",") if flag)
    return {entry for entry in entries if entry.isalpha()}, forms | entries


def last_vowel(word: str) -> str:
    return next((letter for letter in reversed(word) if letter in VOWELS), "e")


def attach(word: str, ending: str, front: bool = False) -> str:
    vowel = last_vowel(word)
    vowel = (
        {"a": "e", "ı": "i", "o": "ö", "u": "ü"}.get(vowel, vowel) if front else vowel
    )
    for letter in ending:
        if letter == "A":
            letter = vowel = "a" if vowel in "aıou" else "e"
        elif letter == "I":
            letter = vowel = "ııuuiiüü"["aıoueiöü".index(vowel)]
        elif letter == "D":
            letter = "t" if word[-1] in "çfhkpsşt" else "d"
        word += letter
    return word


def rarity(forms: Iterable[str]) -> int:
    return round(-100 * math.log10(sum(SHARES.get(form, 0) for form in forms) + 3e-7))


def before_vowel(noun: str, forms: set[str], front: bool) -> str:
    """kitap gives kitab, renk reng, ağız ağz, kayıp kayb and hak hakk: whichever takes the endings."""
    if noun[-1] in VOWELS:
        return noun
    soft = noun[:-1] + ("g" if noun.endswith("nk") else SOFT.get(noun[-1], noun[-1]))
    changed = [soft, noun + noun[-1], soft + soft[-1]]
    if len(noun) > 3 and noun[-2] in "ıiuü" and noun[-3] not in VOWELS:
        changed += [noun[:-2] + noun[-1], noun[:-2] + soft[-1]]

    def inflected(stem: str) -> list[str]:
        return [
            stem + attach(noun, ending, front)[len(noun) :]
            for ending in ["I", "InI", "InA"]
        ]

    def is_anothers(stem: str) -> bool:
        """kalbi is of kalp, not of kalıp."""
        return stem != soft and (stem in forms or stem[:-1] + noun[-1] in forms)

    stems = [stem for stem in changed if not is_anothers(stem)] + [noun]
    fitting = [stem for stem in stems if forms.issuperset(inflected(stem)[:2])]
    return min(fitting, key=lambda stem: rarity(inflected(stem)[1:]), default=noun)


def softened(verb: str, forms: set[str]) -> str:
    """git gives gid, as in gidiyor; at stays."""
    soft = verb[:-1] + "d"
    return (
        soft
        if verb[-1] == "t"
        and attach(verb, "Iyor") not in forms
        and attach(soft, "Iyor") in forms
        else verb
    )


def bases(word: str, roots: dict[str, int], ending: re.Pattern[str]) -> list[int]:
    """The rarities of the roots from which `word` is made by `ending`."""
    return [
        roots[word[:cut]]
        for cut in range(2, len(word))
        if word[:cut] in roots and ending.fullmatch(word[cut:])
    ]


def verb_stems(forms: set[str]) -> dict[str, int]:
    """Everything that is conjugated, with voices and auxiliaries."""
    stems = {
        form[:-3]
        for form in forms
        if form.endswith(("mak", "mek")) and form.islower() and len(form) > 4
    }
    return {
        stem: rarity(attach(stem, ending) for ending in VERB_ENDINGS)
        for stem in stems
        if stem.isalpha()
        and sum(attach(stem, ending) in forms for ending in VERB_ENDINGS) >= 4
    }


def verbs(
    stems: dict[str, int], shapes: dict[str, int], forms: set[str]
) -> Iterator[str]:
    for stem, rare in stems.items():
        is_own_word = all(
            rare < base + gap
            for voice, gap in VOICES.items()
            for base in bases(stem, shapes, voice)
        )
        if is_own_word and not bases(stem, shapes, AUXILIARY):
            yield f"{stem} verb {rare} regular {softened(stem, forms)}"


def declined(entries: set[str], forms: set[str]) -> Iterator[tuple[str, bool]]:
    """Everything that takes a noun's endings, and whether it takes front vowels against the rule."""
    for word in filter(str.islower, entries):
        # kitabın takes -dan too, but no plural.
        endings = ["lArI", "lArIn", "lArlA", "lIk"] + (
            [] if POSSESSED.search(word) else ["DAn", "IndAn"]
        )
        regular, front = (
            sum(attach(word, end, front) in forms for end in endings)
            for front in (False, True)
        )
        if (
            len(word) > 1
            and regular + front > 0
            and any(letter in VOWELS for letter in word)
        ):
            yield word, front > regular


def nouns(
    entries: set[str], forms: set[str], verb_shapes: dict[str, int]
) -> Iterator[str]:
    found = dict(declined(entries, forms))
    rarities = {}
    for word, front in found.items():
        inflected = [attach(word, ending, front) for ending in NOUN_ENDINGS]
        # A short bare form may be another word: de is a particle far more often than a letter's name.
        rarities[word] = max(
            rarity([word, *inflected]), rarity(inflected) - 130 if len(word) < 4 else 0
        )
    for word, front in found.items():
        # kitabi (bookish) is nearly always kitabı, typed plainly.
        if word.endswith("i") and rarity([word[:-1] + "ı"]) < rarity([word]) - 70:
            continue
        rare = rarities[word]
        others = bases(word, verb_shapes, VERBAL_NOUN)
        if attach(word, "lArI", front) not in forms:
            others += bases(word, rarities, INFLECTION)
        if others:
            derived = sum(
                attach(word, ending) in forms
                for ending in ["lIk", "sIz", "cI", "çI", "sAl", "lArI"]
            )
            if derived < 2 and rare > min(others) - 30:
                continue
            rare += SECOND_READING if derived < 3 else 0
        yield f"{word} noun {rare} {'front' if front else 'regular'} {before_vowel(word, forms, front)}"


def names(entries: set[str]) -> Iterator[str]:
    for name in {
        entry.replace("İ", "i").replace("I", "ı").lower()
        for entry in entries
        if entry.istitle()
    }:
        if len(name) > 2:
            yield f"{name} name {rarity([name])} regular {name}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "dictionary",
        nargs="?",
        type=Path,
        default=Path("/usr/share/hunspell/tr_TR.dic"),
    )
    entries, forms = spellings(parser.parse_args().dictionary)
    stems = verb_stems(forms)
    shapes = (
        {softened(stem, forms): rare for stem, rare in stems.items()}
        | stems
        | {"diy": 0, "yiy": 0}
    )
    lines = sorted(
        [*verbs(stems, shapes, forms), *nouns(entries, forms, shapes), *names(entries)]
    )
    OUTPUT.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    main()
