"""How soon a server with a million tweets answers and counts. Needs wrk.

EMPTY_ROUTE names the program of `cargo build --release --example empty_route`.
"""

import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from statistics import median
from urllib.parse import quote

from measures import show, timed, wrk
from server import Server, free_port
from workload import Workload, batches, lines, parse_options

BIG = {
    "id": "big",
    "url": "https://daily.example/big",
    "title": "Night tram derails on Larkspur Viaduct",
}
SCORE = "/score?article=big&text=" + quote("A tram has derailed on the viaduct, I hear")
NUMBERS = count()


def new_tweets(how_many: int) -> list[tuple[str, bytes]]:
    """Each counts for the big article, so nothing about it can stay cached."""
    text = f"Look {BIG['url']}"
    tweets = [{"id": f"new{next(NUMBERS)}", "text": text} for _ in range(how_many)]
    return [("/tweets", lines(tweets))]


def pages(server: Server) -> None:
    deep = server.call("/articles/big/tweets?limit=1000")["next_cursor"]
    for name, path in {
        "an article's popularity": "/articles/big/popularity",
        "an article's tweets": f"/articles/big/tweets?cursor={deep}",
        "an article's tweets by score": "/articles/big/tweets?sort=score",
        "/popularity": "/popularity",
        "/popularity of a period": "/popularity?from=2000-01-01",
        "/links": "/links",
    }.items():
        after_a_change = []
        for _ in range(5):
            server.load(new_tweets(1))
            after_a_change.append(timed(server.call, path))
        show(f"{name}, first after a change, ms", 1e3 * median(after_a_change))
        show(f"{name}, p99, ms", wrk(server.port, path, 1, 2)[1])


def scoring(server: Server, workload: Workload) -> None:
    port = free_port()
    program = os.environ.get("EMPTY_ROUTE", "target/release/examples/empty_route")
    empty = subprocess.Popen([program, f"127.0.0.1:{port}"])
    try:
        time.sleep(0.5)
        turns = [
            (wrk(server.port, SCORE, 32, 2)[0], wrk(port, SCORE, 32, 2)[0])
            for _ in range(3)
        ]
    finally:
        empty.terminate()
    show("/score, requests a second", median(ours for ours, _ in turns))
    show("/score, share of an empty route's", median(a / b for a, b in turns))
    again = [t | {"id": f"again{t['id']}"} for t in workload.tweets[:500_000]]
    bodies = [("/tweets", body) for body in batches(again)]
    with ThreadPoolExecutor() as threads:
        upload = threads.submit(server.load, bodies)
        show("/score during a bulk upload, p99, ms", wrk(server.port, SCORE, 8, 4)[1])
        show("that upload, to settled counts, seconds", upload.result())


def main() -> None:
    options = parse_options(__doc__, times=10)
    workload = Workload(options)
    step = len(workload.tweets) // 100_000
    for tweet in workload.tweets[:: max(step, 1)][:100_000]:
        text = f"{BIG['title']} {tweet['id']}"
        tweet.update(urls=[BIG["url"]], text=text, retweet_of=None)
    with Server(options.program) as server:
        server.load(workload.bodies())
        late = server.load([("/articles", json.dumps(BIG).encode())])
        total = server.call("/articles/big/popularity")["total"]
        print(f"{len(workload.tweets)} tweets, {total} of them for one article")
        show("registering that article, to settled counts, seconds", late)
        pages(server)
        one_more = [server.load(new_tweets(1)) for _ in range(5)]
        show("one more tweet, to settled counts, seconds", median(one_more))
        server.stop()
        show("a restart, to the first answer, seconds", timed(server.start))
        show(
            "then to the first popularity, seconds",
            timed(server.call, "/articles/big/popularity"),
        )
        scoring(server, workload)


if __name__ == "__main__":
    main()
