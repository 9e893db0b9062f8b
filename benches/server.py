"""A server on an empty data directory, on loopback."""

import http.client
import json
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Self


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Server:
    def __init__(self, program: str, *options: str, encoder: bool = False) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="newsecho-bench-")
        self.port = free_port()
        self.command = [program, "serve", *options]
        self.command += [] if encoder else ["--encoder", "none"]
        self.command += ["--listen", f"127.0.0.1:{self.port}"]
        self.command += ["--data-dir", self.folder.name]

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.folder.cleanup()

    def start(self) -> None:
        quiet = os.environ | {"DATABASE_URL": "", "RUST_LOG": "warn"}
        self.process = subprocess.Popen(self.command, env=quiet)
        while self.process.poll() is None:
            try:
                self.call("/health")
                return
            except ConnectionError:
                time.sleep(0.01)
        raise SystemExit("the server did not start")

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def call(self, path: str, body: bytes | None = None) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request("GET" if body is None else "POST", path, body)
        reply = connection.getresponse()
        answer = json.load(reply)
        connection.close()
        if reply.status >= 300 or answer.get("rejected"):
            raise SystemExit(f"{path}: {answer}")
        return answer

    def load(self, bodies: list[tuple[str, bytes]]) -> float:
        """Seconds from the first byte to settled counts."""
        start = time.monotonic()
        for path, body in bodies:
            self.call(path, body)
        while not self.call("/status")["settled"]:
            time.sleep(0.02)
        return time.monotonic() - start

    def database(self) -> str:
        """How libpq reaches the private Postgres."""
        return f"host={self.folder.name}/postgres user=newsecho dbname=postgres"

    def database_url(self) -> str:
        """How another server does."""
        return (
            f"postgres://newsecho@localhost/postgres?host={self.folder.name}/postgres"
        )

    def megabytes(self, kind: str) -> float:
        """`kind` is a line of /proc/PID/status, such as VmHWM for the peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{kind}:")[2].split()[0]) / 1024

    def index_bytes(self) -> int:
        files = Path(self.folder.name, "index").rglob("*")
        return sum(file.stat().st_size for file in files if file.is_file())

    def wait_until_idle(self) -> None:
        """Articles get their categories and vectors after the counts have settled."""
        while self.cpu_share(2) > 0.05:
            pass

    def cpu_share(self, seconds: float) -> float:
        before = sum(self.cpu_seconds())
        time.sleep(seconds)
        return (sum(self.cpu_seconds()) - before) / seconds

    def cpu_seconds(self) -> tuple[float, float]:
        """Of the server, and of its Postgres."""
        pid_file = Path(self.folder.name, "postgres/cluster/postmaster.pid")
        postmaster = pid_file.read_text().split()[0]
        backends = Path(f"/proc/{postmaster}/task/{postmaster}/children").read_text()
        postgres = sum(map(cpu_of, [postmaster, *backends.split()]))
        return cpu_of(str(self.process.pid)), postgres


def cpu_of(pid: str) -> float:
    """With that of its children that have ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return 0
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
