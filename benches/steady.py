"""Steady feeds beside 5,000 open articles: their lag, and what they leave for /score. Needs wrk."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from statistics import median

from measures import show, wrk
from newsday import DAY, Feed, load
from server import Server
from workload import Workload, lines, parse_options

OPEN_ARTICLES, EARLIER_POSTS, SCORED_ARTICLES = 5000, 100_000, 2000
BATCHES_A_SECOND, SECONDS_AN_ARTICLE = 10, 5

# Each request asks about another article, with its title and a number, so that no vector is cached.
REQUESTS = """
bodies = {}
for line in io.lines("%s") do bodies[#bodies + 1] = line:sub(1, -4) end
math.randomseed(os.time())
request = function()
  local body = bodies[math.random(#bodies)] .. " " .. math.random(1000) .. '"]}'
  return wrk.format("POST", "/score", {}, body)
end
"""


def run(server: Server, feed: Feed, rate: int, seconds: int) -> dict[str, float]:
    size, step = rate // BATCHES_A_SECOND, timedelta(seconds=1 / BATCHES_A_SECOND)
    start, cpu, lags = time.monotonic(), sum(server.cpu_seconds()), []
    stored = server.call("/status")["tweets"]
    for batch in range(seconds * BATCHES_A_SECOND):
        now = datetime.now(UTC)
        if batch % (SECONDS_AN_ARTICLE * BATCHES_A_SECOND) == 0:
            server.call("/articles", lines(feed.articles(1, now, step)))
        stored += size - feed.send(server, feed.posts(size, now - step, step))
        lags.append(server.call("/status")["lag_seconds"])
        time.sleep(max(0, start + (batch + 1) / BATCHES_A_SECOND - time.monotonic()))
    took = time.monotonic() - start
    return {
        "posts a second": rate * seconds / took,
        "median lag, seconds": median(lags),
        "greatest lag, seconds": max(lags),
        "cores in use": (sum(server.cpu_seconds()) - cpu) / took,
        "posts missing": stored - server.call("/status")["tweets"],
    }


def report(title: str, figures: dict[str, float]) -> None:
    for figure, value in figures.items():
        show(f"{title}: {figure}", value)


def scoring(server: Server, feed: Feed, title: str) -> None:
    with (
        tempfile.NamedTemporaryFile() as bodies,
        tempfile.NamedTemporaryFile() as script,
    ):
        latest = feed.published[-SCORED_ARTICLES:]
        bodies.write(
            lines([{"article": a["id"], "texts": [a["title"]]} for a in latest])
        )
        script.write((REQUESTS % bodies.name).encode())
        bodies.flush()
        script.flush()

        def rate(seconds: int) -> float:
            options = ["--script", script.name, "--timeout", "30"]
            return wrk(server.port, "/score", 32, seconds, *options)[0]

        for article in latest:
            warming = {"article": article["id"], "texts": [article["title"]]}
            server.call("/score", lines([warming]))
        server.wait_until_idle()
        quiet = rate(5)
        with ThreadPoolExecutor() as threads:
            feeding = threads.submit(run, server, feed, 200, 15)
            beside = rate(15)
            lag = feeding.result()["greatest lag, seconds"]
    figures = {
        "requests a second": quiet,
        "share kept beside 200 posts a second": beside / quiet,
    }
    report(f"{title}, /score", figures | {"greatest lag then, seconds": lag})


def main() -> None:
    options = parse_options(__doc__, times=1)
    workload = Workload(options)
    for title, encoder, rate in [("words", False, 3000), ("encoder", True, 200)]:
        feed, start = Feed(workload), datetime.now(UTC) - 6 * DAY
        articles, posts = [], []
        for day in range(6):
            articles += feed.articles(OPEN_ARTICLES // 6 + 1, start + day * DAY, DAY)
            posts += feed.posts(EARLIER_POSTS // 6, start + day * DAY, DAY)
        with Server(options.program, encoder=encoder) as server:
            load(server, articles, posts)
            scoring(server, feed, title)
            report(title, run(server, feed, rate, 120))
            if encoder:
                report("encoder, too fast", run(server, feed, 10 * rate, 10))
            show(f"{title}: then to settled counts, seconds", server.load([]))
            show(f"{title}: peak memory, MB", server.megabytes("VmHWM"))


if __name__ == "__main__":
    main()
