#!/usr/bin/env python3
"""Times how long a ResourceManager takes to serve again after `kill -9`, with many applications in its store.

The applications are submitted over REST and wait, because there are no nodes. The clock runs from the start of the
process until the clients' port is open and the web port reports every application as pending.
"""

import argparse
import http.client
import json
import shlex
import signal
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import config
from cluster import listens
from config import RM, Layout
from processes import Failure, Process
from tools import YARN

PATIENCE = 900
CLIENTS = 8
# About the size of a MapReduce master's launch context.
COMMAND = "sleep 1 # " + "x" * 2000
STORES = {"fs": "FileSystemRMStateStore", "leveldb": "LeveldbRMStateStore"}


class ResourceManager:
    def __init__(self, home: Path, command: str, store: str) -> None:
        self._home = home
        self._command = command
        layout = Layout(recovery=True)
        self._site = config.yarn_site(home, layout) | {
            f"{RM}.store.class": f"{config.STORES}.{STORES[store]}",
            f"{RM}.leveldb-state-store.path": str(home / "state"),
        }
        config.write_xml(home / "core-site.xml", config.core_site(home, layout))
        config.write_xml(home / "yarn-site.xml", self._site)
        config.write_xml(home / "capacity-scheduler.xml", config.capacity_scheduler({"maximum-applications": 10**7}))
        self._process: Process | None = None

    def start(self) -> None:
        env = {"HADOOP_CONF_DIR": str(self._home), "YARN_CONF_DIR": str(self._home)}
        self._process = Process(["sh", "-c", self._command], env, self._home / "daemon.log")

    def kill(self) -> None:
        if self._process and self._process.status is None:
            self._process.stop(signal.SIGKILL)

    def call(self, method: str, path: str, body: object = None) -> Any:
        connection = http.client.HTTPConnection(str(self._site[f"{RM}.webapp.address"]), timeout=PATIENCE)
        try:
            headers = {"Content-Type": "application/json", "Accept": "application/json"}
            text = None if body is None else json.dumps(body)
            connection.request(method, f"/ws/v1/cluster/{path}?user.name=alice", text, headers)
            reply = connection.getresponse()
            answer = reply.read()
        finally:
            connection.close()
        if reply.status >= 300:
            raise Failure(f"{method} {path}: {reply.status} {answer[:500]!r}")
        return json.loads(answer or "null")

    def submit(self) -> None:
        application = self.call("POST", "apps/new-application")["application-id"]
        master = {"resource": {"memory": 1024, "vCores": 1}, "am-container-spec": {"commands": {"command": COMMAND}}}
        self.call("POST", "apps", {"application-id": application, "queue": "default", **master})

    def serves(self, applications: int) -> bool:
        try:
            if not listens(str(self._site[f"{RM}.address"])):
                return False
            return bool(self.call("GET", "metrics")["clusterMetrics"]["appsPending"] == applications)
        except (OSError, http.client.HTTPException, Failure):
            return False

    def seconds_until(self, condition: Callable[[], bool]) -> float:
        start = time.monotonic()
        while not condition():
            waited = time.monotonic() - start
            if self._process and (self._process.status is not None or waited > PATIENCE):
                raise Failure(f"it does not serve:\n{self._process.output[-2000:]}")
            time.sleep(max(0.002, waited / 100))
        return time.monotonic() - start


def measure(rm: ResourceManager, applications: int, restarts: int) -> None:
    rm.start()
    print(f"first start: {rm.seconds_until(lambda: rm.serves(0)):.3f} s")
    start = time.monotonic()
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(lambda _: rm.submit(), range(applications)))
    rm.seconds_until(lambda: rm.serves(applications))
    print(f"storing {applications:,} applications: {time.monotonic() - start:.1f} s")
    times = []
    for _ in range(restarts):
        rm.kill()
        rm.start()
        times.append(rm.seconds_until(lambda: rm.serves(applications)))
    each = ", ".join(f"{seconds:.3f}" for seconds in times)
    print(f"serving again: {statistics.median(times):.3f} s (the median of {each})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rm", default=shlex.join([str(YARN), "resourcemanager"]), help="default: stock Hadoop's")
    parser.add_argument("--applications", type=int, default=10_000)
    parser.add_argument("--restarts", type=int, default=3)
    parser.add_argument("--store", choices=STORES, default="fs", help="which of Hadoop's stores to configure")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        rm = ResourceManager(Path(home), options.rm, options.store)
        try:
            measure(rm, options.applications, options.restarts)
        finally:
            rm.kill()


if __name__ == "__main__":
    main()
