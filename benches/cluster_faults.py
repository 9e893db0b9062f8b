"""Uploads to Citus while it grows and its nodes are killed. Fails if a post is lost or doubled."""

import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Event
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from citus import Cluster, Node
from measures import timed
from newsday import DAY, Feed
from server import Server
from workload import Record, Workload, lines, parse_options

KILLS = 20


def status_of(server: Server, path: str, body: bytes | None = None) -> int:
    url = f"http://127.0.0.1:{server.port}{path}"
    try:
        with build_opener(ProxyHandler({})).open(url, body) as reply:
            return int(reply.status)
    except HTTPError as refusal:
        return refusal.code


class Uploads:
    def __init__(self, feed: Feed) -> None:
        self.feed, self.is_over = feed, Event()
        self.acknowledged: list[Record] = []
        self.statuses: Counter[int] = Counter()
        self.health: set[int] = set()

    def run(self, server: Server) -> None:
        """A batch is sent until it is acknowledged, and never after."""
        while not self.is_over.is_set():
            posts = self.feed.posts(200, datetime.now(UTC), DAY / 1000)
            while (status := status_of(server, "/tweets", lines(posts))) != 200:
                self.statuses[status] += 1
                time.sleep(0.1)
            self.statuses[status] += 1
            self.acknowledged += posts

    def await_batches(self, how_many: int) -> float:
        start, wanted = time.monotonic(), self.statuses[200] + how_many
        while self.statuses[200] < wanted:
            time.sleep(0.02)
        return time.monotonic() - start

    def ask_health(self, server: Server) -> None:
        self.health.add(status_of(server, "/health"))

    def report(self, trial: str) -> None:
        print(f"{trial}: replies by status {dict(self.statuses)}", flush=True)
        self.statuses.clear()


def hang(node: Node, server: Server, uploads: Uploads) -> float:
    """Seconds until /health answers."""
    node.signal(signal.SIGSTOP)
    waited = timed(uploads.ask_health, server)
    node.signal(signal.SIGCONT)
    uploads.await_batches(4)
    return waited


def crash(node: Node, server: Server, uploads: Uploads) -> float:
    """Seconds from the node's return to the next acknowledged batch."""
    uploads.await_batches(4)
    node.kill()
    time.sleep(1)
    uploads.ask_health(server)
    node.start()
    return uploads.await_batches(1)


def check(cluster: Cluster, server: Server, posts: list[Record]) -> None:
    server.load([])
    status, sql = server.call("/status"), cluster.coordinator.sql
    sent = {"tweets": len(posts), "linked": sum(bool(p.get("urls")) for p in posts)}
    found = [
        ("tweets", status["tweets"]),
        ("tweets", int(sql("SELECT count(*) FROM tweets"))),
        ("linked", int(sql("SELECT count(*) FROM matches WHERE linked"))),
        ("linked", int(sql("SELECT sum(linked) FROM counts"))),
    ]
    print(f"acknowledged {sent}, found {found}, failures {status['failures']}")
    if status["failures"] or any(sent[what] != number for what, number in found):
        raise SystemExit("they differ")


def main() -> None:
    options = parse_options(__doc__, times=1)
    feed = Feed(Workload(options))
    with Cluster(options.program, 2) as cluster:
        database = (options.program, "--database-url", cluster.coordinator.url)
        with Server(*database) as one, Server(*database) as other:
            articles = feed.articles(100, datetime.now(UTC) - DAY, DAY)
            one.call("/articles/batch", lines(articles))
            uploads = Uploads(feed)
            with ThreadPoolExecutor() as pool:
                clients = [pool.submit(uploads.run, server) for server in (one, other)]
                uploads.await_batches(20)
                cluster.add_worker()
                cluster.coordinator.sql(
                    "SELECT rebalance_table_shards(shard_transfer_mode => 'block_writes')"
                )
                uploads.report("a third worker")
                waited = hang(cluster.workers[0], one, uploads)
                uploads.report(f"a worker hung, and /health answered in {waited:.0f} s")
                for name, node in [
                    ("a worker", cluster.workers[0]),
                    ("the coordinator", cluster.coordinator),
                ]:
                    longest = max(crash(node, one, uploads) for _ in range(KILLS))
                    uploads.report(f"{name} killed, back within {longest:.1f} s")
                uploads.is_over.set()
            for client in clients:
                client.result()
            for server in (one, other):
                check(cluster, server, uploads.acknowledged)
            if uploads.health != {503}:
                raise SystemExit(f"with a node away, /health gave {uploads.health}")


if __name__ == "__main__":
    main()
