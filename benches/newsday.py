"""A feed made of a workload's texts: dated articles, and posts of which a tenth echo them."""

import random
from datetime import datetime, timedelta
from itertools import count

from server import Server
from workload import Record, Workload, batches, lines

DAY = timedelta(days=1)

# An echo is mostly of one of the latest so many articles.
RECENT_ARTICLES = 100


class Feed:
    def __init__(self, workload: Workload) -> None:
        self.workload, self.chance = workload, random.Random(1)
        self.published: list[Record] = []
        self.latest_posts: list[Record] = []
        self.numbers = count()

    def articles(self, how_many: int, start: datetime, span: timedelta) -> list[Record]:
        for step in range(how_many):
            number = len(self.published)
            text = self.workload.articles[number % len(self.workload.articles)]
            own = {
                "id": f"a{number}",
                "url": f"https://outlet{number % 40}.example/{number}",
                "published_at": (start + span * step / how_many).isoformat(),
            }
            self.published.append(text | own)
        return self.published[len(self.published) - how_many :]

    def posts(self, how_many: int, start: datetime, span: timedelta) -> list[Record]:
        return [self.post(start + span * step / how_many) for step in range(how_many)]

    def post(self, at: datetime) -> Record:
        """Two halves of the workload's texts, so that few posts are copies."""
        chance, number = self.chance, next(self.numbers)
        head, tail = (chance.choice(self.workload.tweets)["text"].split() for _ in "ab")
        post: Record = {
            "id": str(10**12 + number),
            "text": " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :]) or "Hm",
            "author": f"user{chance.randrange(200_000)}",
            "created_at": at.isoformat(),
        }
        if self.published and chance.random() < 0.1:
            age = int(chance.expovariate(1 / RECENT_ARTICLES))
            article = self.published[-1 - age % len(self.published)]
            words = f"{article['title']} {article['body']}".split()[:30]
            post["text"] = " ".join(
                ["So", *(w for w in words if chance.random() < 0.6)]
            )
            post["urls"] = [article["url"]] if chance.random() < 0.5 else []
        return post

    def send(self, server: Server, posts: list[Record]) -> int:
        """With new like counts for 10% of the last batch. Returns how many of it were deleted, 2%."""
        liked = [post | {"likes": 5} for post in self.latest_posts[::10]]
        deleted = [post["id"] for post in self.latest_posts[5::50]]
        server.call("/tweets", lines(posts + liked))
        if deleted:
            server.call("/deletions", lines([{"ids": deleted}]))
        self.latest_posts = posts
        return len(deleted)


def load(server: Server, articles: list[Record], posts: list[Record]) -> None:
    """In bulk, to settled counts."""
    bodies = [("/articles/batch", body) for body in batches(articles)]
    server.load(bodies + [("/tweets", body) for body in batches(posts)])
