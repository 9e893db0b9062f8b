"""A backtest of the forecast, on the links in a file of posts.

Each address with two posts in its first hour is an article, published with the first.
At each age it is forecast from what was known then, by the server and by log-linear
scaling of the early count (Szabo and Huberman, 2010).

benches/forecast.py tweets.jsonl.gz
"""

import argparse
import json
from datetime import datetime, timedelta
from math import exp, log
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple
from urllib.parse import quote

from server import Server

AGES = [1, 3, 6]
DAY = timedelta(hours=24)


class Article(NamedTuple):
    url: str
    times: list[datetime]

    def posts_at(self, age: timedelta) -> int:
        return sum(time < self.times[0] + age for time in self.times)


def listed(server: Server, path: str) -> list[Any]:
    page = server.call(f"{path}&limit=1000")
    items: list[Any] = page["items"]
    while cursor := page["next_cursor"]:
        page = server.call(f"{path}&limit=1000&cursor={cursor}")
        items += page["items"]
    return items


def shared(server: Server) -> list[Article]:
    """The addresses that have a second post within an hour of their first."""
    articles = []
    for link in listed(server, "/links?"):
        if link["tweets"] > 1:
            posts = listed(server, f"/tweets?sort=oldest&q={quote(link['url'])}")
            times = [datetime.fromisoformat(post["created_at"]) for post in posts]
            articles.append(Article(link["url"], times))
    early = [a for a in articles if a.times and a.posts_at(timedelta(hours=1)) > 1]
    return sorted(early, key=lambda article: article.times[0])


def backtest(server: Server, articles: list[Article], hours: int) -> str:
    age = timedelta(hours=hours)
    growths = [log(a.posts_at(DAY) / a.posts_at(age)) for a in articles]
    errors, held = [], []
    for number, article in enumerate(articles):
        now = article.times[0] + age
        path = f"/articles/{number}/outlook?at={quote(now.isoformat())}"
        if forecast := server.call(path)["forecast"]:
            ended = zip(articles, growths, strict=True)
            growth = fmean(g for past, g in ended if past.times[0] + DAY <= now)
            end = article.posts_at(DAY)
            early = article.posts_at(age)
            guesses = [forecast["posts"], early * exp(growth), early]
            errors.append([abs(guess - end) / end for guess in guesses])
            held.append(forecast["low"] <= end <= forecast["high"])
    ours, scaled, flat = map(fmean, zip(*errors, strict=True))
    return (
        f"{hours} h, {len(held)} articles: off by {ours:.1%}, scaling by {scaled:.1%}, "
        f"no growth by {flat:.1%}; {fmean(held):.1%} in the interval"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", type=Path)
    parser.add_argument("--program", default="target/release/newsecho")
    options = parser.parse_args()
    with Server(options.program) as server:
        server.load([("/tweets", options.posts.read_bytes())])
        articles = shared(server)
        records = [
            {"id": number, "url": url, "published_at": times[0].isoformat()}
            for number, (url, times) in enumerate(articles)
        ]
        server.load([("/articles/batch?fetch=false", json.dumps(records).encode())])
        for hours in AGES:
            print(backtest(server, articles, hours))


if __name__ == "__main__":
    main()
