"""One week on a new server, and on one that also holds a year: 100,000 articles and 10 million posts."""

import time
from datetime import UTC, datetime, timedelta
from statistics import median
from urllib.parse import quote

from measures import show, timed
from newsday import DAY, Feed, load
from server import Server
from workload import Record, Workload, batches, lines, parse_options

ARTICLES_A_DAY, POSTS_A_DAY = 274, 27_400
OPEN_DAYS, BATCHES_A_DAY = 9, 100


def fill(server: Server, feed: Feed, start: datetime, days: int) -> None:
    """The posts go first, so that each article is fitted once."""
    articles: list[Record] = []
    for day in range(days):
        articles += feed.articles(ARTICLES_A_DAY, start + day * DAY, DAY)
        for body in batches(feed.posts(POSTS_A_DAY, start + day * DAY, DAY)):
            server.call("/tweets", body)
    load(server, articles, [])
    server.wait_until_idle()


def restart(server: Server, article: str) -> float:
    server.stop()
    start = time.monotonic()
    server.start()
    server.call(f"/articles/{article}/popularity")
    return time.monotonic() - start


def live_day(server: Server, feed: Feed, start: datetime) -> float:
    """CPU seconds."""
    before, step = sum(server.cpu_seconds()), DAY / BATCHES_A_DAY
    for at in (start + batch * step for batch in range(BATCHES_A_DAY)):
        server.call("/articles/batch", lines(feed.articles(3, at, step)))
        feed.send(server, feed.posts(POSTS_A_DAY // BATCHES_A_DAY, at, step))
        server.load([])
    return sum(server.cpu_seconds()) - before


def late_article(server: Server, feed: Feed) -> None:
    """A second report of the oldest day's last news."""
    first = feed.published[ARTICLES_A_DAY - 1]
    late = first | {"id": "late", "url": "https://late.example/news"}
    show(
        "a late article, to settled counts, seconds",
        server.load([("/articles", lines([late]))]),
    )
    show(
        "  the posts that count for it",
        server.call("/articles/late/popularity")["total"],
    )


def measure(program: str, workload: Workload, days: int) -> None:
    feed, today = Feed(workload), datetime.now(UTC) - DAY - timedelta(hours=1)
    with Server(program) as server:
        fill(server, feed, today - days * DAY, days)
        print(
            f"{len(feed.published)} articles, {server.call('/status')['tweets']} posts"
        )
        newest = feed.published[-ARTICLES_A_DAY]["id"]
        show(
            "a restart, to the first popularity, seconds",
            median(restart(server, newest) for _ in range(3)),
        )
        server.wait_until_idle()
        show(
            "CPU for a new post, µs", 1e6 * live_day(server, feed, today) / POSTS_A_DAY
        )
        show("the server's own memory, MB", server.megabytes("RssAnon"))
        show(
            "mapped pages of the index and the program, MB", server.megabytes("RssFile")
        )
        hours = (today + timedelta(minutes=minute) for minute in range(5))
        topics = [
            timed(server.call, f"/topics?from={quote(at.isoformat())}") for at in hours
        ]
        show("/topics of a day, ms", 1e3 * median(topics))
        show("/topics of all time, ms", 1e3 * timed(server.call, "/topics"))
        by_id: list[Record] = [{"ids": [str(10**12 + 1000 + n)]} for n in range(5)]
        by_author: list[Record] = [{"author": f"user{n}"} for n in range(5)]
        for name, requests in {"id": by_id, "author": by_author}.items():
            took = [timed(server.call, "/deletions", lines([one])) for one in requests]
            show(f"a deletion by {name}, ms", 1e3 * median(took))
        server.load([])
        late_article(server, feed)


def main() -> None:
    options = parse_options(__doc__, times=1)
    workload = Workload(options)
    for days in [OPEN_DAYS, OPEN_DAYS + 365]:
        measure(options.program, workload, days)


if __name__ == "__main__":
    main()
