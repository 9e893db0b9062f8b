"""From the first byte to settled counts, in turns with a tuned script and bare COPY."""

from statistics import median

import peer
import psycopg
from server import Server
from workload import Workload, parse_options


def one_round(program: str, workload: Workload) -> dict[str, float]:
    bodies, tweets = workload.bodies(), len(workload.tweets)
    with Server(program) as server:
        seconds = server.load(bodies)
        own_cpu, postgres_cpu = server.cpu_seconds()
        peak = server.megabytes("VmHWM")
        with psycopg.connect(server.database()) as connection:
            sizes = "SELECT pg_total_relation_size('tweets'), pg_total_relation_size('matches'), count(*) FROM matches"
            [(tweet_bytes, match_bytes, matches)] = connection.execute(sizes)
    # A server that takes no work only lends its Postgres, with the same settings.
    with Server(program, "--role", "api") as server:
        script = peer.script_seconds(server.database(), [body for _, body in bodies])
    with Server(program, "--role", "api") as server:
        floor = peer.floor_seconds(server.database(), workload.tweets)
    return {
        "newsecho, seconds": seconds,
        "the script, seconds": script,
        "bare COPY, seconds": floor,
        "times faster than the script": script / seconds,
        "times as long as bare COPY": seconds / floor,
        "peak memory of the server, MB": peak,
        "server CPU for each tweet, µs": 1e6 * own_cpu / tweets,
        "Postgres CPU for each tweet, µs": 1e6 * postgres_cpu / tweets,
        "stored bytes for each tweet": tweet_bytes / tweets,
        "stored bytes for each match": match_bytes / max(matches, 1),
        "matches for each tweet": matches / tweets,
    }


def main() -> None:
    options = parse_options(__doc__, times=1)
    workload = Workload(options)
    count = 5 if options.times == 1 else 1
    rounds = [one_round(options.program, workload) for _ in range(count)]
    print(f"{len(workload.articles)} articles, {len(workload.tweets)} tweets")
    for figure in rounds[0]:
        print(f"{figure:36}{median(r[figure] for r in rounds):10.2f}")


if __name__ == "__main__":
    main()
