"""The articles and tweets that the benchmarks load: from a folder, or made up."""

import argparse
import gzip
import json
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate, product
from pathlib import Path
from typing import Any

Record = dict[str, Any]

BATCH = 10_000
START = datetime(2024, 1, 1, tzinfo=UTC)


class Workload:
    """Takes `--data` and `--times` from a benchmark's command line."""

    def __init__(self, options: argparse.Namespace) -> None:
        if options.data:
            self.articles = read(options.data, "articles")
            tweets = read(options.data, "tweets")
        else:
            self.articles, tweets = invent(10_000, 100_000)
        self.tweets = tweets + list(recombined(tweets, options.times - 1))

    def bodies(self) -> list[tuple[str, bytes]]:
        """Each request's path and body."""
        return [("/articles/batch", lines(self.articles))] + [
            ("/tweets", body) for body in batches(self.tweets)
        ]


def parse_options(description: str | None, times: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--program", default="target/release/newsecho")
    parser.add_argument(
        "--data", type=Path, help="a folder with articles.jsonl and tweets.jsonl[.gz]"
    )
    parser.add_argument(
        "--times", type=int, default=times, help="multiplies the tweets"
    )
    return parser.parse_args()


def lines(records: list[Record]) -> bytes:
    return "\n".join(json.dumps(r, ensure_ascii=False) for r in records).encode()


def batches(records: list[Record]) -> list[bytes]:
    return [lines(records[at : at + BATCH]) for at in range(0, len(records), BATCH)]


def read(folder: Path, name: str) -> list[Record]:
    path = next(folder.glob(f"{name}.jsonl*"))
    content = path.read_bytes()
    content = gzip.decompress(content) if path.suffix == ".gz" else content
    return [json.loads(line) for line in content.splitlines()]


def recombined(tweets: list[Record], copies: int) -> Iterator[Record]:
    """More tweets with the same words and times, but few of the same texts."""
    chance = random.Random(2)
    for copy, tweet in product(range(copies), tweets):
        own, other = tweet["text"].split(), chance.choice(tweets)["text"].split()
        text = " ".join(own[: len(own) // 2] + other[len(other) // 2 :])
        original = tweet.get("retweet_of") and f"{tweet['retweet_of']}-{copy}"
        yield tweet | {
            "id": f"{tweet['id']}-{copy}",
            "text": text,
            "retweet_of": original,
        }


def invent(articles: int, tweets: int) -> tuple[list[Record], list[Record]]:
    """Words follow Zipf's law. Of the tweets, 3% link an article and 3% echo one."""
    chance = random.Random(1)
    syllables = [c + v for c, v in product("bdfglmnprstv", "aeiou")]
    words = ["".join(parts) for parts in product(syllables, repeat=3)]
    words = chance.sample(words, 50_000)
    weights = list(accumulate(1 / (rank + 50) for rank in range(len(words))))

    def say(count: int) -> str:
        return " ".join(chance.choices(words, cum_weights=weights, k=count))

    news: list[Record] = [
        {
            "id": f"a{n}",
            "url": f"https://outlet{n % 40}.example/{n}",
            "title": say(9),
            "body": say(25),
            "language": "en",
        }
        for n in range(articles)
    ]
    posts: list[Record] = []
    for n in range(tweets):
        article, kind = chance.choice(news), chance.random()
        post: Record = {
            "id": str(10**18 + n),
            "text": say(11),
            "language": "en",
            "author": f"user{chance.randrange(tweets // 5)}",
            "created_at": (START + timedelta(seconds=20 * n)).isoformat(),
        }
        if kind < 0.03:
            post["urls"] = [article["url"]]
        elif kind < 0.06:
            post["text"] = f"{article['title']} {say(3)}"
        elif kind < 0.25 and posts:
            original = chance.choice(posts)
            post |= {"text": original["text"], "retweet_of": original["id"]}
        elif kind < 0.6:
            post["urls"] = [f"https://blog.example/{chance.randrange(tweets)}"]
        posts.append(post)
    return news, posts
