"""What a post costs in small batches for 24 days, beside one bulk load of the same."""

from datetime import UTC, datetime

from measures import show
from newsday import DAY, Feed, load
from server import Server
from workload import Record, Workload, lines, parse_options

DAYS, BATCHES_A_DAY, ARTICLES, POSTS = 24, 8, 25, 1250


def main() -> None:
    options = parse_options(__doc__, times=1)
    feed, step = Feed(Workload(options)), DAY / BATCHES_A_DAY
    start, spent = datetime.now(UTC) - DAYS * DAY, []
    posts: list[Record] = []
    with Server(options.program) as server:
        for batch in range(DAYS * BATCHES_A_DAY):
            spent.append(sum(server.cpu_seconds()))
            at = start + batch * step
            server.call("/articles/batch", lines(feed.articles(ARTICLES, at, step)))
            posts += feed.posts(POSTS, at, step)
            feed.send(server, posts[-POSTS:])
            server.load([])
            server.call("/popularity?limit=20")
        spent.append(sum(server.cpu_seconds()))
        idle = min(server.cpu_share(10) for _ in range(3))
    with Server(options.program) as server:
        load(server, feed.published, posts)
        bulk = sum(server.cpu_seconds())
    days = spent[::BATCHES_A_DAY]
    late, early = days[-1] - days[-5], days[12] - days[8]
    show(
        "CPU for a post in the last four days, µs",
        1e6 * late / (4 * BATCHES_A_DAY * POSTS),
    )
    show("times the CPU of a bulk load", spent[-1] / bulk)
    show("the last four days against days 9 to 12", late / early)
    show("idle, percent of a core", 100 * idle)


if __name__ == "__main__":
    main()
