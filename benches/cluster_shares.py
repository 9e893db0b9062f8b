"""Each node's share of a day's load on Citus, and how many shards a request touches."""

import re
from datetime import UTC, datetime

from citus import Cluster
from measures import show, timed
from newsday import DAY, Feed, load
from server import Server, cpu_of
from workload import Record, Workload, lines, parse_options

ARTICLES, POSTS = 500, 200_000


def show_shares(cluster: Cluster, cpu: list[float]) -> None:
    """`cpu` has the coordinator's first."""
    size = "SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace"
    unhide = "SET citus.show_shards_for_app_name_prefixes = '*'"
    nodes = [cluster.coordinator, *cluster.workers]
    figures = {
        "CPU": cpu,
        "bytes": [float(node.sql(f"{unhide}; {size}").split()[-1]) for node in nodes],
    }
    for table in ("tweets", "matches"):
        counts = f"run_command_on_placements('{table}', 'SELECT count(*) FROM %s')"
        rows = f"SELECT coalesce(sum(result::bigint), 0) FROM {counts} WHERE nodeport ="
        figures[table] = [
            float(cluster.coordinator.sql(f"{rows} {node.port}")) for node in nodes
        ]
    for name, values in figures.items():
        shares = " ".join(f"{value / sum(values):.0%}" for value in values)
        print(f"  {name}, {sum(values):.1f} in all, the coordinator first: {shares}")


def show_reach(cluster: Cluster, server: Server, posts: list[Record]) -> None:
    for worker in cluster.workers:
        worker.sql("ALTER SYSTEM SET log_statement = 'all'")
        worker.sql("SELECT pg_reload_conf()")
    requests: list[tuple[str, bytes | None]] = [
        ("/score?article=a1&text=Hm", None),
        (f"/tweets/{posts[0]['id']}", None),
        ("/articles/a1/popularity", None),
        ("/articles/a1/tweets?limit=20", None),
        ("/popularity", None),
        ("/topics", None),
        ("/trends", None),
        ("/tweets", lines([posts[0] | {"id": "one more"}])),
        ("/deletions", lines([{"ids": [posts[1]["id"]]}])),
    ]
    for path, body in requests:
        # The first time fills what the server keeps in memory.
        if body is None:
            server.call(path)
        server.wait_until_idle()
        starts = {node.log: node.log.stat().st_size for node in cluster.workers}
        server.call(path, body)
        logged = b"".join(log.read_bytes()[start:] for log, start in starts.items())
        shards = set(re.findall(rb"\b(tweets|matches|counts)_(\d{6,})", logged))
        tables = sorted(table.decode() for table, _ in shards)
        print(f"  {path}:", {table: tables.count(table) for table in tables})


class ServerOn(Server):
    def __init__(self, cluster: Cluster) -> None:
        super().__init__(cluster.program, "--database-url", cluster.coordinator.url)
        self.nodes = [cluster.coordinator, *cluster.workers]

    def node_seconds(self) -> list[float]:
        return [node.cpu_seconds() for node in self.nodes]

    def cpu_seconds(self) -> tuple[float, float]:
        return cpu_of(str(self.process.pid)), sum(self.node_seconds())


def main() -> None:
    options = parse_options(__doc__, times=1)
    feed, start = Feed(Workload(options)), datetime.now(UTC) - DAY
    articles, posts = feed.articles(ARTICLES, start, DAY), feed.posts(POSTS, start, DAY)
    with Server(options.program) as single:
        before = single.cpu_seconds()[1]
        show("one Postgres: seconds to settle", timed(load, single, articles, posts))
        show("one Postgres: its CPU seconds", single.cpu_seconds()[1] - before)
    for workers in (1, 2, 4):
        with Cluster(options.program, workers) as cluster, ServerOn(cluster) as server:
            idle = server.node_seconds()
            seconds = timed(load, server, articles, posts)
            spent = [b - a for a, b in zip(idle, server.node_seconds(), strict=True)]
            show(f"{workers} workers: seconds to settle", seconds)
            show_shares(cluster, spent)
            if workers == 2:
                show_reach(cluster, server, posts)


if __name__ == "__main__":
    main()
