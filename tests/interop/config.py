"""The Hadoop configuration of a small cluster on the loopback address."""

import functools
import random
import socket
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from tools import hadoop_jars

Properties = dict[str, str | int]

HOST = "127.0.0.1"
NODE_MB = 6144
NODE_VCORES = 8
SMALL_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Djava.net.preferIPv4Stack=true"
RM = "yarn.resourcemanager"
NM = "yarn.nodemanager"
RM_LISTENERS = ("", ".scheduler", ".resource-tracker", ".admin", ".webapp", ".webapp.https")
STORES = "org.apache.hadoop.yarn.server.resourcemanager.recovery"


@dataclass(frozen=True)
class Layout:
    """What a check needs of its cluster. Features that it does not need stay off."""

    nodes: int = 1
    labels: bool = False
    recovery: bool = False
    ha: bool = False
    hurried: bool = True

    def intervals(self, shortened: Properties) -> Properties:
        """Those that save a check time, unless Hadoop's defaults are wanted."""
        return shortened if self.hurried else {}

    @property
    def rm_ids(self) -> list[str]:
        return ["rm1", "rm2"] if self.ha else ["rm"]


@functools.cache
def _candidate_ports() -> Iterator[int]:
    # Above Hadoop's defaults; below the ephemeral range, where an outgoing connection could take a
    # port while its ResourceManager is down.
    return iter(random.sample(range(20000, 32000), 12000))


def free_port() -> int:
    for port in _candidate_ports():
        with socket.socket() as probe:
            try:
                probe.bind((HOST, port))
            except OSError:
                continue
        return port
    raise OSError("no free port")


def free_address() -> str:
    return f"{HOST}:{free_port()}"


def write_xml(path: Path, properties: Mapping[str, str | int]) -> None:
    root = ElementTree.Element("configuration")
    for name, value in properties.items():
        entry = ElementTree.SubElement(root, "property")
        ElementTree.SubElement(entry, "name").text = name
        ElementTree.SubElement(entry, "value").text = str(value)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def core_site(home: Path, layout: Layout) -> Properties:
    return {
        "fs.defaultFS": "file:///",
        "hadoop.tmp.dir": f"{home}/tmp",
        "hadoop.http.authentication.signature.secret.file": f"{home}/absent-so-random",
        **layout.intervals({"ipc.client.connect.retry.interval": 200}),
    }


def yarn_site(home: Path, layout: Layout) -> Properties:
    site: Properties = {
        f"{RM}.scheduler.class": "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler",
        f"{RM}.connect.max-wait.ms": 120_000,
        **layout.intervals({f"{RM}.connect.retry-interval.ms": 500, f"{RM}.nodemanagers.heartbeat-interval-ms": 250}),
        "yarn.scheduler.minimum-allocation-mb": 256,
        "yarn.scheduler.maximum-allocation-mb": 4096,
        "yarn.cluster.max-application-priority": 10,
    }
    for rm_id in layout.rm_ids:
        suffix = f".{rm_id}" if layout.ha else ""
        site[f"{RM}.hostname{suffix}"] = HOST
        site |= {f"{RM}{listener}.address{suffix}": free_address() for listener in RM_LISTENERS}
    if layout.labels:
        site["yarn.node-labels.enabled"] = "true"
        site["yarn.node-labels.fs-store.root-dir"] = (home / "labels").as_uri()
    if layout.recovery:
        site[f"{RM}.recovery.enabled"] = "true"
        site[f"{RM}.store.class"] = f"{STORES}.FileSystemRMStateStore"
        site[f"{RM}.fs.state-store.uri"] = (home / "state").as_uri()
    if layout.ha:
        site[f"{RM}.ha.enabled"] = "true"
        site[f"{RM}.ha.rm-ids"] = ",".join(layout.rm_ids)
        site[f"{RM}.cluster-id"] = "interop"
        site[f"{RM}.recovery.enabled"] = "true"
        site[f"{RM}.store.class"] = f"{STORES}.ZKRMStateStore"
        site[f"{RM}.zk-address"] = site["hadoop.zk.address"] = free_address()
    return site


def node_site(folder: Path) -> Properties:
    """What one NodeManager adds to yarn-site.xml."""
    return {
        f"{NM}.hostname": HOST,
        f"{NM}.address": free_address(),
        f"{NM}.localizer.address": free_address(),
        f"{NM}.webapp.address": free_address(),
        f"{NM}.local-dirs": f"{folder}/local",
        f"{NM}.log-dirs": f"{folder}/logs",
        f"{NM}.resource.memory-mb": NODE_MB,
        f"{NM}.resource.cpu-vcores": NODE_VCORES,
        f"{NM}.vmem-check-enabled": "false",
        f"{NM}.disk-health-checker.max-disk-utilization-per-disk-percentage": 100,
        f"{NM}.aux-services": "mapreduce_shuffle",
        f"{NM}.aux-services.mapreduce_shuffle.class": "org.apache.hadoop.mapred.ShuffleHandler",
    }


def mapred_site(home: Path, layout: Layout) -> Properties:
    polls = ("mapreduce.client.completion.pollinterval", "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms")
    return {
        "mapreduce.framework.name": "yarn",
        "mapreduce.application.classpath": f"{hadoop_jars()}/*",
        "mapreduce.jobhistory.address": free_address(),
        "mapreduce.jobhistory.webapp.address": free_address(),
        **layout.intervals(dict.fromkeys(polls, 250)),
        "mapreduce.job.reduce.slowstart.completedmaps": 1,
        "mapreduce.task.io.sort.mb": 8,
        "yarn.app.mapreduce.am.staging-dir": f"{home}/staging",
        "yarn.app.mapreduce.am.resource.mb": 1024,
        "yarn.app.mapreduce.am.command-opts": f"-Xmx384m {SMALL_JVM}",
        **{f"mapreduce.{task}.memory.mb": 512 for task in ("map", "reduce")},
        **{f"mapreduce.{task}.java.opts": f"-Xmx128m {SMALL_JVM}" for task in ("map", "reduce")},
        **{f"mapreduce.{task}.speculative": "false" for task in ("map", "reduce")},
    }


def capacity_scheduler(edits: Properties) -> Properties:
    """A small queue tree, with edits named from `root` on."""
    tree: Properties = {
        "maximum-am-resource-percent": "0.5",
        "root.queues": "default,analytics",
        "root.default.capacity": 40,
        "root.default.user-limit-factor": 3,
        "root.analytics.capacity": 60,
        "root.analytics.queues": "etl,adhoc",
        "root.analytics.etl.capacity": 75,
        "root.analytics.etl.maximum-capacity": 90,
        "root.analytics.etl.user-limit-factor": 2,
        "root.analytics.adhoc.capacity": 25,
    }
    return {f"yarn.scheduler.capacity.{name}": value for name, value in (tree | edits).items()}
