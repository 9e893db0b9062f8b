"""What each of one and of two workers holds and does, beside a server that takes the uploads."""

import http.client
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

from aged import ARTICLES_A_DAY, POSTS_A_DAY
from measures import show
from newsday import DAY, Feed, load
from server import Server, cpu_of
from workload import Workload, parse_options

CLOSED_DAYS, OPEN_ARTICLES, BATCHES, POSTS_A_BATCH = 30, 4000, 60, 300


def metric(server: Server, name: str) -> float:
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", "/metrics")
    text = connection.getresponse().read().decode()
    return float(text.partition(f"\nnewsecho_{name} ")[2].split()[0])


def measure(program: str, workload: Workload, count: int) -> None:
    feed, today = Feed(workload), datetime.now(UTC) - DAY - timedelta(hours=1)
    first_day, span = today - (CLOSED_DAYS + 8) * DAY, CLOSED_DAYS * DAY
    with ExitStack() as stack:
        api = stack.enter_context(Server(program, "--role", "api"))
        options = ["--role", "worker", "--database-url", api.database_url()]
        workers = [stack.enter_context(Server(program, *options)) for _ in range(count)]
        closed = feed.articles(CLOSED_DAYS * ARTICLES_A_DAY, first_day, span)
        load(api, [], feed.posts(CLOSED_DAYS * POSTS_A_DAY, first_day, span))
        opened = feed.articles(OPEN_ARTICLES, today - DAY, DAY)
        load(api, closed + opened, feed.posts(POSTS_A_DAY, today - DAY, DAY))
        # A start leaves in memory only what the feed needs.
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.start()
        # They need a moment to see each other.
        time.sleep(10)
        idle = [worker.megabytes("RssAnon") for worker in workers]
        step = DAY / BATCHES
        for batch in range(BATCHES):
            feed.send(api, feed.posts(POSTS_A_BATCH, today + batch * step, step))
            api.load([])
            time.sleep(0.2)
        for number, worker in enumerate(workers, 1):
            print(f"worker {number} of {count}")
            show("  articles held", metric(worker, "articles_held"))
            show("  fits", metric(worker, "fits_total"))
            show("  CPU seconds", cpu_of(str(worker.process.pid)))
            show("  its own memory before the feed, MB", idle[number - 1])
            show("  its own memory, MB", worker.megabytes("RssAnon"))
            show("  mapped pages, MB", worker.megabytes("RssFile"))
            show("  index files, MB", worker.index_bytes() / 2**20)


def main() -> None:
    options = parse_options(__doc__, times=1)
    workload = Workload(options)
    for count in (1, 2):
        measure(options.program, workload, count)


if __name__ == "__main__":
    main()
