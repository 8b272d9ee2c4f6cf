"""Draws a random scenario. A profile and a seed always give the same text, so keep the order of draws."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

USERS = ["alice", "bob", "carol", "dave"]
DRF = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
ODDS = {"submit": 9, "ask": 16, "beat": 22, "complete": 12, "release": 4, "finish": 3, "kill": 1,
        "move": 1, "headroom": 3, "settle": 3, "refresh": 1, "node": 1, "drop": 0.5, "queues": 2}  # fmt: skip


@dataclass
class Queue:
    path: str
    children: list["Queue"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.path.rsplit(".", 1)[-1]

    def walk(self) -> list["Queue"]:
        return [self] + [queue for child in self.children for queue in child.walk()]


class Scenario:
    """A queue tree, some nodes and a random run of work. Subclasses add settings and actions."""

    NODE_SIZES: Sequence[str] = ["8192,8", "8192,4", "12288,12", "16384,8", "6144,6"]
    ASK_MB: Sequence[int] = [512, 1024, 1024, 1500, 2048, 3072, 5120]

    def __init__(self, profile: str, seed: str) -> None:
        self.rng = random.Random(f"{profile}/{seed}")
        self.profile = profile
        self.labels = ["x", "y"] if self.wants("labels") else []
        self.custom = self.wants("drf") and self.chance(0.6)
        self.locality = self.wants("locality")
        self.creates = self.wants("created")
        self.mode = profile if profile in ("weights", "absolute") else "percent"
        if profile in ("mixed", "created"):
            self.mode = self.rng.choice(["percent", "weights"])
        self.root = self.tree("root", depth=0)
        self.targets = [queue.path for queue in self.root.walk() if not queue.children]
        self.nodes: list[str] = []
        self.nodes_made = 0
        self.apps: list[str] = []
        self.live: list[str] = []
        self.lines = [f"# generate {profile} {seed}"]

    def wants(self, feature: str) -> bool:
        return self.profile == feature or (self.profile == "mixed" and self.chance(0.6))

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def maybe(self, odds: float, key: str, values: Sequence[object]) -> None:
        if self.chance(odds):
            self.lines.append(f"set {key}={self.rng.choice(values)}")

    def tree(self, path: str, depth: int) -> Queue:
        if depth == 3 or (depth > 0 and not self.chance(0.45 / depth)):
            return Queue(path)
        stem = path.rsplit(".", 1)[-1] if depth else ""
        names = "abc"[: self.rng.randint(2, 3)]
        return Queue(path, [self.tree(f"{path}.{stem}{name}", depth + 1) for name in names])

    def shares(self, count: int) -> list[int]:
        cuts = sorted(self.rng.sample(range(5, 100, 5), count - 1))
        return [high - low for low, high in zip([0, *cuts], [*cuts, 100], strict=True)]

    def divide(self, parent: Queue, memory: int = 40960) -> None:
        """Sets capacities and maximums for the whole subtree."""
        for child, share in zip(parent.children, self.shares(len(parent.children) or 1), strict=False):
            own = memory * share // 100
            capacity = {
                "percent": str(share),
                "weights": f"{share / 5:g}w",
                "absolute": f"[memory={own},vcores={own // 1024}]",
            }[self.mode]
            line = f"set {child.path}.capacity={capacity}"
            if self.mode != "absolute":
                line += f" {child.path}.maximum-capacity={self.rng.choice([100, 100, self.rng.randint(share, 100)])}"
            self.lines.append(line)
            self.divide(child, own)

    def divide_labels(self, parent: Queue) -> None:
        unit = "w" if self.mode == "weights" else ""
        for label in self.labels if parent.children else []:
            pairs = zip(parent.children, self.shares(len(parent.children)), strict=True)
            keys = [f"{q.path}.accessible-node-labels.{label}.capacity={share}{unit}" for q, share in pairs]
            self.lines.append("set " + " ".join(keys))
        for child in parent.children:
            self.divide_labels(child)

    def limit(self, leaf: str) -> None:
        self.maybe(0.6, f"{leaf}.user-limit-factor", [0.5, 1.5, 2, 4, 10, -1])
        self.maybe(0.5, f"{leaf}.minimum-user-limit-percent", [10, 25, 33, 50])
        self.maybe(0.3, f"{leaf}.ordering-policy", ["fair", "fifo"])
        self.maybe(0.3, f"{leaf}.maximum-am-resource-percent", [0.1, 0.3, 1])
        self.maybe(0.1, f"{leaf}.max-parallel-apps", [1, 2])
        self.maybe(0.1, f"{leaf}.user-settings.bob.weight", [0.5, 1])
        if self.labels:
            self.maybe(0.2, f"{leaf}.default-node-label-expression", [*self.labels])

    def allow_creation(self) -> list[str]:
        """Turns one leaf into a parent of auto-created queues, and returns where to submit for them."""
        parent = self.targets.pop(self.rng.randrange(len(self.targets)))
        if self.mode == "weights":
            self.lines.append(f"set {parent}.auto-queue-creation-v2.enabled=true")
            template = f"{parent}.auto-queue-creation-v2.template"
            self.maybe(0.5, f"{template}.capacity", ["2w", "0.5w"])
            targets = [f"{parent}.{name}" for name in ("alice", "bob", "carol", "team.dave")]
        else:
            self.lines.append(f"set {parent}.auto-create-child-queue.enabled=true")
            template = f"{parent}.leaf-queue-template"
            self.maybe(1, f"{template}.capacity", [20, 34, 50])
            # Legacy leaves are created only by a mapping, which takes what is sent to "default".
            self.lines.append(f"set queue-mappings=u:%user:{parent}.%user")
            targets = ["default"] * 4
        self.maybe(0.4, f"{template}.user-limit-factor", [1, 3])
        self.maybe(0.4, f"{template}.maximum-capacity", [60, 80])
        return targets

    def configure(self) -> None:
        self.lines.append("site yarn.cluster.max-application-priority=5")
        if self.custom:
            self.lines.append("resources res_1")
        if self.custom or self.profile == "drf" or self.chance(0.25):
            self.lines.append(f"set resource-calculator={DRF}")
        self.maybe(0.8, "maximum-am-resource-percent", [0.3, 0.5, 0.8])
        self.maybe(0.5, "per-node-heartbeat.maximum-offswitch-assignments", [2, 4, 100])
        self.maybe(0.15, "per-node-heartbeat.multiple-assignments-enabled", ["false"])
        if self.locality:
            self.maybe(0.8, "node-locality-delay", [0, 1, 2, 4])
            self.maybe(0.5, "rack-locality-additional-delay", [0, 2])
        for parent in (queue for queue in self.root.walk() if queue.children):
            names = ",".join(child.name for child in parent.children)
            self.lines.append(f"set {parent.path}.queues={names}")
        self.divide(self.root)
        for label in self.labels:
            self.lines.append(f"set root.accessible-node-labels.{label}.capacity=100")
        self.divide_labels(self.root)
        created = self.allow_creation() if self.creates else []
        for leaf in self.targets:
            self.limit(leaf)
        self.targets += created

    def add_node(self, label: str = "") -> None:
        self.nodes_made += 1
        self.nodes.append(f"n{self.nodes_made}")
        size = self.rng.choice(self.NODE_SIZES)
        line = f"node {self.nodes[-1]} size={size}"
        line += f",res_1:{self.rng.choice([0, 4, 16])}" if self.custom else ""
        line += f" rack=/r{self.rng.randint(1, 3)}" if self.locality else ""
        self.lines.append(line + (f" label={label}" if label else ""))

    def submit(self) -> None:
        app = f"a{len(self.apps) + 1}"
        self.apps.append(app)
        self.live.append(app)
        line = f"submit {app} user={self.rng.choice(USERS)} queue={self.rng.choice(self.targets)}"
        line += " size=2048,1" if self.chance(0.2) else ""
        line += f" priority={self.rng.randint(1, 5)}" if self.chance(0.2) else ""
        self.lines += [line + self.submit_options(), "beat"]
        self.ask(app)

    def submit_options(self) -> str:
        return ""

    def ask(self, app: str) -> None:
        """A priority always asks for the same thing, as it does in MapReduce and Spark."""
        priority = self.rng.randint(1, 3)
        shape = random.Random(f"{self.lines[0]}/{app}/{priority}")
        size = f"{shape.choice(self.ASK_MB)},{shape.choice([1, 1, 2, 3])}"
        size += f",res_1:{shape.randint(1, 3)}" if self.custom and shape.random() < 0.4 else ""
        line = f"ask {app} {self.rng.choice([1, 2, 3, 5, 8, 20])} size={size} priority={priority}"
        if self.labels and shape.random() < 0.4:
            line += f" label={shape.choice(self.labels)}"
        elif self.locality and shape.random() < 0.7:
            line += " on=" + ",".join(shape.sample(["n1", "n2", "n3", "n4"], shape.randint(1, 2)))
            line += " strict" if shape.random() < 0.2 else ""
        self.lines.append(line)

    def refresh(self) -> None:
        self.divide(self.root)
        self.lines.append("refresh")

    def act(self) -> None:
        action = self.rng.choices(list(ODDS), list(ODDS.values()))[0] if self.live else "submit"
        app = self.rng.choice(self.live) if self.live else ""
        if action == "submit":
            self.submit()
        elif action == "ask":
            self.ask(app)
        elif action == "beat":
            self.lines.append("beat " + " ".join(self.rng.choices(self.nodes, k=self.rng.randint(1, 4))))
        elif action in ("complete", "release"):
            self.lines.append(f"{action} {app} {self.rng.randint(1, 4)}")
        elif action in ("finish", "kill"):
            self.lines.append(f"{action} {app}")
            self.live.remove(app)
        elif action == "move":
            self.lines.append(f"move {app} {self.rng.choice(self.targets)}")
        elif action == "headroom":
            self.lines.append(f"headroom {app}")
        elif action == "refresh":
            self.refresh()
        elif action == "node":
            self.add_node()
        elif action == "drop" and len(self.nodes) > 3:
            self.lines.append(f"drop {self.nodes.pop(self.rng.randrange(len(self.nodes)))}")
        elif action in ("settle", "queues"):
            self.lines.append(action)

    def text(self) -> str:
        self.configure()
        self.lines.append("start")
        self.lines += [f"label {label}" + (" shared" if self.chance(0.5) else "") for label in self.labels]
        for label in [""] * self.rng.randint(4, 6) + self.labels:
            self.add_node(label)
        for _ in range(3):
            self.submit()
        for _ in range(70):
            self.act()
        self.lines += ["settle", "apps", "queues", *(f"queues partition={label}" for label in self.labels)]
        return "\n".join(self.lines)
