"""Writes crates/core/assets/classify/en/valence.tsv: the single words of VADER's lexicon with their mean ratings.

pip install vaderSentiment==3.3.2 && python scripts/valence_lexicon.py
"""

from importlib.resources import files
from pathlib import Path

TARGET = (
    Path(__file__).parent.parent
    / "crates/core/assets"
    / "classify"
    / "en"
    / "valence.tsv"
)
# Weaker ratings are mostly words with an everyday sense too.
WEAKEST = 0.6
SHORTEST = 3


def main() -> None:
    lexicon = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text("utf-8")
    ratings = {
        word: float(mean)
        for word, mean, *_ in (line.split("\t") for line in lexicon.splitlines())
    }
    kept = (
        word
        for word in sorted(ratings)
        if word.isascii() and word.isalpha() and len(word) >= SHORTEST
    )
    lines = (
        f"{word}\t{ratings[word]}\n"
        for word in kept
        if word.islower() and abs(ratings[word]) >= WEAKEST
    )
    TARGET.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
