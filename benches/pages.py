"""How well pages are read, on the test pages of flairNLP/fundus.

git clone https://github.com/flairNLP/fundus
benches/pages.py fundus/tests/resources/parser/test_data
"""

import argparse
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from server import Server

# The least F1 of a right title, and of a right body.
STANDARDS = {"loose": (0.4, 0.8), "strict": (1.0, 0.9)}


class Case(NamedTuple):
    name: str
    url: str
    html: str
    expected: dict[str, Any]


def cases(folder: Path) -> Iterator[Case]:
    """A publisher has a page for each version of its parser, in the same order."""
    for truth in sorted(folder.glob("*/*.json")):
        crawls = json.loads((truth.parent / "meta.info").read_text())
        versions = json.loads(truth.read_text())
        pages = sorted(truth.parent.glob(f"{truth.stem}_2*.html.gz"))
        for page, version in zip(pages, sorted(versions), strict=True):
            html = gzip.decompress(page.read_bytes()).decode()
            yield Case(page.name, crawls[page.name]["url"], html, versions[version])


def letters(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()


def runs(text: str) -> Counter[str]:
    """Of letters and not of words, as some scripts have no spaces."""
    text = letters(text)
    return Counter(text[at : at + 8] for at in range(len(text)))


def f1(text: str, needed: str, optional: str = "") -> float:
    found, wanted = runs(text), runs(needed)
    shared = (found & wanted).total()
    extra = (found - wanted - runs(optional)).total()
    return 2 * shared / (shared + extra + wanted.total())


def body_f1(body: str, expected: dict[str, Any]) -> float:
    """The summary and the subheadings may be there or not."""
    sections = expected["sections"]
    optional = [*expected["summary"], *(h for s in sections for h in s["headline"])]
    needed = " ".join(p for s in sections for p in s["paragraphs"])
    return f1(body, needed, " ".join(optional))


def judge(article: dict[str, Any], case: Case, standard: str) -> dict[str, bool]:
    def time(text: str) -> datetime:
        written = datetime.fromisoformat(text)
        return written if written.tzinfo else written.replace(tzinfo=UTC)

    title, body = STANDARDS[standard]
    date, expected = article["published_at"], case.expected
    right = {
        "title": f1(article["title"] or "", expected["title"]) >= title,
        "date": bool(date)
        and abs(time(date) - time(expected["publishing_date"])) < timedelta(days=1),
        "body": body_f1(article["body"] or "", expected["body"]) >= body,
    }
    return right | {"all three": all(right.values())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--program", default="target/release/newsecho")
    options = parser.parse_args()
    read = []
    with Server(options.program) as server:
        for case in cases(options.folder):
            page = json.dumps({"url": case.url, "html": case.html}).encode()
            read.append((server.call("/articles", page), case))
    for standard in STANDARDS:
        verdicts = [judge(article, case, standard) for article, case in read]
        right = {part: sum(v[part] for v in verdicts) for part in verdicts[0]}
        print(f"{standard}, of {len(verdicts)}: {right}")


if __name__ == "__main__":
    main()
