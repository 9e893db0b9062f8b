"""A Citus cluster on loopback. Postgres must have the extension installed."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from server import cpu_of, free_port

PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin"))
USER = "postgres" if os.getuid() == 0 else None


class Node:
    def __init__(self, parent: Path) -> None:
        self.port = free_port()
        self.folder, self.log = parent / str(self.port), parent / f"{self.port}.log"
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.run("initdb", "--auth=trust", "--encoding=UTF8", "--username=postgres")
        with (self.folder / "postgresql.conf").open("a") as settings:
            print(f"port = {self.port}", "wal_level = logical", sep="\n", file=settings)
            print("unix_socket_directories = ''", file=settings)
            print("shared_preload_libraries = citus", file=settings)
        self.start()
        self.sql("CREATE EXTENSION citus")

    def run(self, program: str, *arguments: str) -> None:
        command = [str(PROGRAMS / program), "-D", str(self.folder), *arguments]
        subprocess.run(
            command,
            user=USER,
            env={"HOME": str(self.folder)},
            cwd="/",
            check=True,
            stdout=subprocess.DEVNULL,
        )

    def start(self) -> None:
        self.run("pg_ctl", "start", "--log", str(self.log))

    def sql(self, query: str) -> str:
        command = ["psql", self.url, "--no-align", "--tuples-only", "--command", query]
        return subprocess.check_output(command, text=True).strip()

    def processes(self) -> list[str]:
        first = (self.folder / "postmaster.pid").read_text().split()[0]
        children = Path(f"/proc/{first}/task/{first}/children").read_text()
        return [first, *children.split()]

    def signal(self, number: int) -> list[str]:
        processes = self.processes()
        for process in processes:
            with suppress(ProcessLookupError):
                os.kill(int(process), number)
        return processes

    def kill(self) -> None:
        processes = self.signal(signal.SIGKILL)
        # Postgres does not start again while the old one's id is taken.
        while any(Path("/proc", process).exists() for process in processes):
            time.sleep(0.05)

    def cpu_seconds(self) -> float:
        return sum(map(cpu_of, self.processes()))


class Cluster:
    def __init__(self, program: str, workers: int) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="newsecho-cluster-"))
        if USER:
            shutil.chown(self.folder, USER)
        self.program, self.size = program, workers
        self.workers: list[Node] = []

    def __enter__(self) -> Self:
        first = self.coordinator = Node(self.folder)
        first.sql(f"SELECT citus_set_coordinator_host('127.0.0.1', {first.port})")
        for _ in range(self.size):
            self.add_worker()
        command = [self.program, "distribute", "--database-url", first.url]
        subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
        return self

    def __exit__(self, *_: object) -> None:
        for node in [self.coordinator, *self.workers]:
            node.run("pg_ctl", "stop", "--mode=immediate")
        shutil.rmtree(self.folder)

    def add_worker(self) -> None:
        self.workers.append(Node(self.folder))
        port = self.workers[-1].port
        self.coordinator.sql(f"SELECT citus_add_node('127.0.0.1', {port})")
