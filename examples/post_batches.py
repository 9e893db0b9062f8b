#!/usr/bin/env python3
"""Post tweets to newsecho in batches, from JSON Lines on standard input.

NEWSECHO_SERVER names the server, and NEWSECHO_KEY holds a `write` key if it asks for one.
"""

import argparse
import json
import os
import sys
import time
from collections import Counter
from http.client import HTTPException
from itertools import islice
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ATTEMPTS = 8


def post(request: Request) -> Any:
    """The upload's report. Sending a batch twice changes nothing, so trying again is always safe."""
    for attempt in range(1, ATTEMPTS + 1):
        pause = 2**attempt
        try:
            with urlopen(request, timeout=120) as reply:
                return json.load(reply)
        except HTTPError as refusal:
            cause = refusal.read().decode(errors="replace")
            if refusal.code != 429 and refusal.code < 500:
                break
            pause = int(refusal.headers.get("Retry-After", pause))
        except (OSError, HTTPException) as error:
            cause = str(error)
        if attempt < ATTEMPTS:
            print(f"trying again in {pause} s: {cause}", file=sys.stderr)
            time.sleep(pause)
    sys.exit(f"a batch was not taken, and the ones before it were: {cause}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=5000, help="lines in a batch")
    size = max(1, parser.parse_args().size)
    server = os.environ.get("NEWSECHO_SERVER", "http://127.0.0.1:8080").rstrip("/")
    headers = {"Content-Type": "application/x-ndjson"}
    if key := os.environ.get("NEWSECHO_KEY"):
        headers["Authorization"] = f"Bearer {key}"

    totals = Counter(inserted=0, updated=0, duplicates=0, rejected=0)
    lines_before = 0
    while batch := list(islice(sys.stdin.buffer, size)):
        if (body := b"".join(batch)).strip():
            report = post(Request(f"{server}/tweets", body, headers))
            totals.update({name: report[name] for name in totals})
            for error in report["errors"]:
                line = lines_before + error["line"]
                print(f"line {line}: {error['detail']}", file=sys.stderr)
        lines_before += len(batch)
    print(json.dumps(totals))


if __name__ == "__main__":
    main()
