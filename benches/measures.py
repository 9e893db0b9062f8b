"""Taking figures, and printing them."""

import re
import subprocess
import time
from collections.abc import Callable


def show(figure: str, value: float) -> None:
    print(f"{figure:60}{value:10.2f}", flush=True)


def timed(action: Callable[..., object], *arguments: object) -> float:
    start = time.monotonic()
    action(*arguments)
    return time.monotonic() - start


def wrk(
    port: int, path: str, connections: int, seconds: int, *options: str
) -> tuple[float, float]:
    """Requests a second, and the 99th percentile in milliseconds."""
    command = ["wrk", "--latency", "-t1", f"-c{connections}", f"-d{seconds}"]
    report = subprocess.check_output(
        [*command, *options, f"http://127.0.0.1:{port}{path}"], text=True
    )
    if "Non-2xx" in report or "Socket errors" in report:
        raise SystemExit(report)
    [rate] = re.findall(r"Requests/sec:\s+(\S+)", report)
    [(slow, unit)] = re.findall(r"99%\s+([\d.]+)(\w+)", report)
    return float(rate), float(slow) * {"us": 1e-3, "ms": 1, "s": 1e3}[unit]
