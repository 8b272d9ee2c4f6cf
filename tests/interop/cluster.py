"""A ResourceManager under test, the stock NodeManagers around it, and stock clients."""

import itertools
import json
import re
import signal
import socket
import time
import urllib.parse
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import config
from config import HOST, NM, RM, SMALL_JVM, Layout, Properties
from processes import Failure, Process
from tools import YARN, java_home

T = TypeVar("T")


def expect(actual: T, expected: T, what: str) -> None:
    if actual != expected:
        raise Failure(f"{what}: expected {expected!r}, got {actual!r}")


def expect_in(part: str, text: str, what: str) -> None:
    if part not in text:
        raise Failure(f"{what}: expected {part!r} in {text[:2000]!r}")


def numeric(url: str) -> str:
    """Hadoop turns the configured address into a name in the URLs that it hands out."""
    for name in ("localhost", socket.getfqdn(HOST)):
        url = url.replace(f"//{name}:", f"//{HOST}:")
    return url


def listens(address: str) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, int(address.rpartition(":")[2]))) == 0


@dataclass(frozen=True)
class Node:
    name: str
    id: str
    http_address: str


class Cluster:
    """Each daemon has a folder under `home`, which holds its configuration and its log."""

    def __init__(self, home: Path, rm_command: str, layout: Layout) -> None:
        self.home = home
        self.layout = layout
        self.nodes: list[Node] = []
        self._rm_command = rm_command
        self._site = config.yarn_site(home, layout)
        self._mapred_site = config.mapred_site(home, layout)
        self._daemons: dict[str, Process] = {}
        self._client_numbers = itertools.count(1)
        for name in ("clients", "tmp"):
            (home / name).mkdir()

    # Daemons

    def start(self) -> None:
        self._write_conf("conf", {})
        for rm_id in self.layout.rm_ids:
            self._write_conf(rm_id, {f"{RM}.ha.id": rm_id} if self.layout.ha else {})
        self.write_queues({})
        if self.layout.ha:
            self._start_zookeeper()
        for rm_id in self.layout.rm_ids:
            self.start_rm(rm_id)
        sites = {f"nm{n}": config.node_site(self.home / f"nm{n}") for n in range(1, self.layout.nodes + 1)}
        for name, site in sites.items():
            self._write_conf(name, site)
            self._start_daemon(name, [str(YARN), "nodemanager"])
        self.nodes = [self._registered_node(name, site) for name, site in sites.items()]

    def start_rm(self, rm_id: str = "rm") -> None:
        self._start_daemon(rm_id, ["sh", "-c", self._rm_command])
        address = self.rm_address(".admin" if self.layout.ha else "", rm_id)  # A standby has no client port.
        self.wait_for(f"{rm_id} to listen on {address}", lambda: listens(address))

    def stop(self, daemon: str, how: signal.Signals) -> None:
        self._daemons.pop(daemon).stop(how)

    def write_queues(self, edits: Properties) -> None:
        for rm_id in self.layout.rm_ids:
            config.write_xml(self.home / rm_id / "capacity-scheduler.xml", config.capacity_scheduler(edits))

    def rm_address(self, listener: str, rm_id: str = "rm") -> str:
        return str(self._site[f"{RM}{listener}.address" + (f".{rm_id}" if self.layout.ha else "")])

    def containers(self, app: str) -> dict[str, Node]:
        """Where the application's containers ran, by the NodeManagers' own log folders."""
        return {
            folder.name: node for node in self.nodes for folder in self.home.glob(f"{node.name}/logs/{app}/container_*")
        }

    def _write_conf(self, name: str, extra: Properties) -> None:
        folder = self.home / name
        folder.mkdir()
        config.write_xml(folder / "core-site.xml", config.core_site(self.home, self.layout))
        config.write_xml(folder / "yarn-site.xml", self._site | extra)
        # In yarn-site.xml this port would lose to mapred-default.xml, which is loaded later.
        shuffle = {"mapreduce.shuffle.port": config.free_port()}
        config.write_xml(folder / "mapred-site.xml", self._mapred_site | shuffle)

    def _env(self, conf: str, options: str = "") -> dict[str, str]:
        return {
            "HADOOP_CONF_DIR": str(self.home / conf),
            "YARN_CONF_DIR": str(self.home / conf),
            "HADOOP_OPTS": f"-Xmx512m {SMALL_JVM} -Djava.io.tmpdir={self.home}/tmp {options}",
            "JAVA_HOME": str(java_home()),
        }

    def _start_daemon(self, name: str, argv: list[str]) -> None:
        env = self._env(name, "-Dlog.level=INFO")
        self._daemons[name] = Process(argv, env, self.home / name / "daemon.log")

    def _start_zookeeper(self) -> None:
        address = str(self._site["hadoop.zk.address"])
        settings = self.home / "zookeeper" / "zoo.cfg"
        settings.parent.mkdir()
        settings.write_text(
            f"dataDir={settings.parent}\nclientPortAddress={HOST}\nclientPort={address.rpartition(':')[2]}\n"
            "tickTime=500\nadmin.enableServer=false\n"
        )
        main = "org.apache.zookeeper.server.ZooKeeperServerMain"
        self._start_daemon("zookeeper", [str(YARN), main, str(settings)])
        self.wait_for("ZooKeeper to listen", lambda: listens(address))

    def _registered_node(self, name: str, site: Properties) -> Node:
        pattern = re.compile(r"Registered with ResourceManager as (\S+):(\d+)")
        host, port = self.wait_for(f"{name} to register", lambda: pattern.search(self._daemons[name].output)).groups()
        http_port = str(site[f"{NM}.webapp.address"]).rpartition(":")[2]
        return Node(name, f"{host}:{port}", f"{host}:{http_port}")

    def wait_for(self, what: str, probe: Callable[[], T | None], seconds: int = 120) -> T:
        """Returns the probe's first true result. Gives up at once if a daemon has died."""
        deadline = time.monotonic() + seconds
        while not (result := probe()):
            for name, daemon in self._daemons.items():
                if daemon.status is not None:
                    raise Failure(f"{name} exited with status {daemon.status} while waiting for {what}")
            if time.monotonic() > deadline:
                raise Failure(f"waited {seconds} s for {what}")
            time.sleep(0.1)
        return result

    # Clients

    def launch(self, name: str, argv: list[str], env: dict[str, str] | None = None) -> Process:
        log = self.home / "clients" / f"{next(self._client_numbers):02}-{name}.log"
        return Process(argv, self._env("conf") | (env or {}), log, cwd=self.home)

    def finish(self, client: Process, *, succeeds: bool = True, seconds: int = 240) -> str:
        """Waits for a client to exit as expected, and returns what it printed."""
        self.wait_for(f"{client.log.stem} to exit", lambda: client.status is not None, seconds)
        if (client.status == 0) != succeeds:
            expected = "success" if succeeds else "a refusal"
            raise Failure(f"{client.log.stem}: expected {expected}, got exit status {client.status}")
        return client.output

    def yarn(self, *args: str, succeeds: bool = True) -> str:
        client = self.launch("".join(args[:2]), [str(YARN), *args])
        return self.finish(client, succeeds=succeeds, seconds=60)

    def report(self, *args: str) -> dict[str, str]:
        """The `Name : value` lines of a `yarn … -status` command."""
        return dict(re.findall(r"^\t(.+?) : *(.*?) *$", self.yarn(*args), re.MULTILINE))

    def table(self, *args: str) -> dict[str, dict[str, str]]:
        """The rows of a `yarn … -list` command by their first cell, each keyed by the headings."""
        lines = [line for line in self.yarn(*args).splitlines() if "\t" in line.strip()]
        headings, *rows = [[cell.strip() for cell in line.split("\t")] for line in lines]
        return {row[0]: dict(zip(headings, row, strict=False)) for row in rows}

    def get(self, path: str, rm_id: str = "rm") -> tuple[int, str]:
        """The status and body of a page, or the target of a redirect that leaves the ResourceManager."""
        origin = f"http://{self.rm_address('.webapp', rm_id)}"
        opener = urllib.request.OpenerDirector()
        opener.add_handler(urllib.request.HTTPHandler())
        url = origin + path
        for _ in range(5):
            with opener.open(url, timeout=60) as reply:
                if "Location" not in reply.headers:
                    return reply.status, reply.read().decode()
                url = urllib.parse.urljoin(url, reply.headers["Location"])
            if not numeric(url).startswith(origin + "/"):
                return reply.status, url
        raise Failure(f"GET {path}: too many redirects")

    def get_json(self, path: str, rm_id: str = "rm") -> Any:
        status, body = self.get(path, rm_id)
        expect(status, 200, f"status of GET {path}")
        return json.loads(body)
