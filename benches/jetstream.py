"""A Jetstream on loopback that sends 1,000 events a second for ten minutes."""

import json
import random
import threading
import time
from collections import deque
from datetime import UTC, datetime, timedelta
from itertools import count

import psycopg
from measures import show
from newsday import DAY, Feed, load
from server import Server, free_port
from websockets.sync.server import ServerConnection, serve
from workload import Record, Workload, parse_options

RATE, MINUTES, ARTICLES = 1000, 10, 500
BURST = RATE // 20
POST = "app.bsky.feed.post"


class Jetstream:
    """Of its events, 30% are posts, 10% reposts, 58% likes and 2% deletions."""

    def __init__(self, feed: Feed) -> None:
        self.feed, self.chance = feed, random.Random(1)
        self.latest: deque[str] = deque(maxlen=2000)
        self.numbers, self.standing, self.is_done = count(), 0, threading.Event()

    def event(self) -> Record:
        now, kind = datetime.now(UTC), self.chance.random()
        did, key = f"did:plc:{self.chance.randrange(10**6):024}", next(self.numbers)
        commit: Record = {"operation": "create", "rkey": f"3l{key:011}"}
        record: Record = {"createdAt": now.isoformat()}
        if kind < 0.3 or len(self.latest) < BURST:
            post, collection = self.feed.post(now), POST
            record["text"] = post["text"]
            for url in post.get("urls", []):
                card = {"uri": url, "title": "", "description": ""}
                record["embed"] = {"$type": "app.bsky.embed.external", "external": card}
            self.latest.append(f"at://{did}/{POST}/{commit['rkey']}")
            self.standing += 1
        elif kind < 0.98:
            collection = "app.bsky.feed." + ("repost" if kind < 0.4 else "like")
            record["subject"] = {"uri": self.chance.choice(self.latest)}
        else:
            did, collection, gone = self.latest.pop()[5:].split("/")
            commit = {"operation": "delete", "rkey": gone}
            self.standing -= 1
        commit |= {"collection": collection, "record": record | {"$type": collection}}
        micros = int(now.timestamp() * 1e6)
        return {"did": did, "time_us": micros, "kind": "commit", "commit": commit}

    def send(self, connection: ServerConnection) -> None:
        if self.is_done.is_set():
            return
        start = time.monotonic()
        for burst in range(60 * MINUTES * RATE // BURST):
            time.sleep(max(0, start + burst * BURST / RATE - time.monotonic()))
            for _ in range(BURST):
                connection.send(json.dumps(self.event()))
        show("events a second", 60 * MINUTES * RATE / (time.monotonic() - start))
        self.is_done.set()


def watch(server: Server) -> None:
    start, cpu, lags = time.monotonic(), sum(server.cpu_seconds()), []
    for minute in range(1, MINUTES + 1):
        memory = []
        while time.monotonic() < start + 60 * minute:
            time.sleep(1)
            source, status = server.call("/sources/1"), server.call("/status")
            lags.append((source["lag_seconds"] or 0) + status["lag_seconds"])
            memory.append(server.megabytes("RssAnon"))
        show(f"the most own memory in minute {minute}, MB", max(memory))
    show("greatest lag from an event to its counts, seconds", max(lags))
    show("cores in use", (sum(server.cpu_seconds()) - cpu) / (60 * MINUTES))


def main() -> None:
    options = parse_options(__doc__, times=1)
    feed, port = Feed(Workload(options)), free_port()
    jetstream = Jetstream(feed)
    start = datetime.now(UTC) - DAY - timedelta(minutes=1)
    with (
        serve(jetstream.send, "127.0.0.1", port, compression=None) as sockets,
        Server(options.program, "--allow-private-hosts", "127.0.0.1") as server,
    ):
        threading.Thread(target=sockets.serve_forever, daemon=True).start()
        load(server, feed.articles(ARTICLES, start, DAY), [])
        source = {"kind": "bluesky", "url": f"ws://127.0.0.1:{port}/subscribe"}
        server.call("/sources", json.dumps(source).encode())
        watch(server)
        jetstream.is_done.wait()
        time.sleep(2)
        server.load([])
        with psycopg.connect(server.database()) as connection:
            query = """SELECT pg_database_size(current_database()), count(*),
                count(*) FILTER (WHERE id LIKE '%.post/%') FROM tweets"""
            [(size, stored, posts)] = connection.execute(query)
        show("posts missing", jetstream.standing - posts)
        show("Postgres's bytes for each post or repost", size / stored)
        show("the index's bytes for each", server.index_bytes() / stored)


if __name__ == "__main__":
    main()
