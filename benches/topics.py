"""How soon /topics and /trends answer, with the tweets as they are and multiplied."""

import time
from argparse import Namespace

from server import Server
from workload import Workload, parse_options

PATHS = [
    "/topics?method=stories",
    "/topics?method=term_graph",
    "/trends",
    "/trends?from=2000-01-01",
]


def measure(options: Namespace, times: int) -> list[tuple[float, float]]:
    """For each path, the seconds and CPU seconds of a first answer: nothing is cached."""
    workload = Workload(Namespace(data=options.data, times=times))
    print(f"{len(workload.articles)} articles, {len(workload.tweets)} tweets")
    figures = []
    with Server(options.program) as server:
        server.load(workload.bodies())
        server.wait_until_idle()
        for path in PATHS:
            start, cpu = time.monotonic(), sum(server.cpu_seconds())
            items = len(server.call(path)["items"])
            seconds, cpu = time.monotonic() - start, sum(server.cpu_seconds()) - cpu
            print(f"  {path:28}{items:4} items{seconds:7.2f} s{cpu:7.2f} CPU s")
            figures.append((seconds, cpu))
    return figures


def main() -> None:
    options = parse_options(__doc__, times=10)
    few, many = measure(options, 1), measure(options, options.times)
    print(f"{options.times} times the tweets cost")
    for path, (seconds, _), (longer, _) in zip(PATHS, few, many, strict=True):
        print(f"  {path:28}{longer / seconds:5.1f} times the time")


if __name__ == "__main__":
    main()
