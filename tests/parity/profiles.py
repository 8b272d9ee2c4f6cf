"""The kinds of random scenario. Each subclass presses on one part of the scheduler."""

import json
from collections.abc import Sequence

from scenario import USERS, Queue, Scenario

GROUPS = ["staff", "ops", "data"]


class WithGroups(Scenario):
    def configure(self) -> None:
        self.mode = self.rng.choice(["percent", "weights"])
        super().configure()
        members = (f"{user}={','.join(self.rng.sample(GROUPS, self.rng.randint(1, 3)))}" for user in USERS)
        self.lines.append("groups " + " ".join(members))


class Acls(WithGroups):
    """Who may submit, kill, move and raise priorities, as the lists change."""

    def acl(self) -> str:
        users = ",".join(self.rng.sample(USERS, self.rng.randint(0, 3)))
        groups = ",".join(self.rng.sample(GROUPS, self.rng.randint(0, 1)))
        return '"*"' if self.chance(0.1) else f'"{users} {groups}"'

    def priority_acl(self) -> str:
        entries = []
        for priority in self.rng.sample(range(6), self.rng.randint(1, 3)):
            who = self.rng.choice([f"user={self.rng.choice(USERS)}", f"group={self.rng.choice(GROUPS)}", "user=*"])
            # Without a default, Hadoop crashes on a submission that names no priority.
            entries.append(f"[{who} max_priority={priority} default_priority={self.rng.randint(0, priority)}]")
        return '"' + "".join(entries) + '"'

    def guard(self) -> None:
        for queue in self.root.walk():
            for key in ("acl_submit_applications", "acl_administer_queue"):
                self.maybe(1 if queue is self.root else 0.5, f"{queue.path}.{key}", [self.acl()])
            if not queue.children:
                self.maybe(0.3, f"{queue.path}.acl_application_max_priority", [self.priority_acl()])

    def configure(self) -> None:
        super().configure()
        admins = self.rng.choice(["admin", "dave", '"admin ops"'])
        self.lines.append(f"site yarn.acl.enable=true yarn.admin.acl={admins}")
        self.guard()

    def refresh(self) -> None:
        self.guard()
        self.lines += [f"refresh user={self.rng.choice(USERS)}", "refresh"]

    def act(self) -> None:
        if not self.live or self.chance(0.6):
            super().act()
            return
        app, user = self.rng.choice(self.live), f"user={self.rng.choice(USERS)}"
        calls = ["acls", f"kill {app}", f"move {app} {self.rng.choice(self.targets)}"]
        calls.append(f"prioritize {app} {self.rng.randint(0, 6)}")
        self.lines.append(f"{self.rng.choice(calls)} {user}")
        self.submit()


class Mappings(WithGroups):
    """Placement by `u:`/`g:` mappings or JSON rules, in a tree whose short names are often ambiguous."""

    NAMES: Sequence[str] = [*USERS, *GROUPS, "etl"]

    def tree(self, path: str, depth: int) -> Queue:
        if depth == 3 or (depth > 0 and not self.chance(0.6 / depth)):
            return Queue(path)
        names = self.rng.sample(self.NAMES, self.rng.randint(2, 3)) + ([] if depth else ["default"])
        leaf_only = {"default": 3}
        return Queue(path, [self.tree(f"{path}.{name}", leaf_only.get(name, depth + 1)) for name in names])

    def configure(self) -> None:
        super().configure()
        self.leaves = list(self.targets)
        self.parents = [queue.path for queue in self.root.walk() if queue.children]
        self.makers = [parent for parent in self.parents if self.mode == "weights" and self.chance(0.6)]
        self.lines += [f"set {parent}.auto-queue-creation-v2.enabled=true" for parent in self.makers]
        self.targets += ["default"] * len(self.targets) + [*self.NAMES, *(f"{maker}.new" for maker in self.makers)]
        self.place()

    def mapping(self) -> str:
        who = self.rng.choice([f"u:{self.rng.choice(USERS)}", f"g:{self.rng.choice(GROUPS)}", "u:%user"])
        variable = self.rng.choice(["%user", "%primary_group", "%secondary_group", "%primary_group.%user"])
        targets = [self.rng.choice(self.leaves), variable, f"{self.rng.choice(self.makers or self.parents)}.{variable}"]
        return f"{who}:{self.rng.choice(targets)}"

    def rule(self) -> dict[str, object]:
        kind, matches = self.rng.choice([("user", [*USERS, "*"]), ("group", GROUPS), ("application", ["etl", "*"])])
        by_name = ["user", "primaryGroup", "secondaryGroup", "primaryGroupUser", "secondaryGroupUser"]
        by_name.append("applicationName")
        policy = self.rng.choice([*by_name, "specified", "defaultQueue", "custom", "setDefaultQueue", "reject"])
        rule: dict[str, object] = {"type": kind, "matches": self.rng.choice(matches), "policy": policy}
        if policy in by_name and self.chance(0.6):
            rule["parentQueue"] = self.rng.choice(self.makers or self.parents)
        if policy == "custom":
            rule["customPlacement"] = self.rng.choice([self.rng.choice(self.leaves), "root.%primary_group.%user"])
        if policy == "setDefaultQueue":
            rule["value"] = self.rng.choice(self.leaves)
        if self.chance(0.5):
            rule["create"] = self.chance(0.5)
        if self.chance(0.6):
            rule["fallbackResult"] = self.rng.choice(["skip", "skip", "placeDefault", "reject"])
        return rule

    def place(self) -> None:
        count = self.rng.randint(1, 4)
        if self.chance(0.5):
            rules = json.dumps({"rules": [self.rule() for _ in range(count)]}, separators=(",", ":"))
            self.lines.append(f"set mapping-rule-format=json 'mapping-rule-json={rules}'")
        else:
            mappings = ",".join(self.mapping() for _ in range(count))
            self.lines.append(f"set mapping-rule-format=legacy queue-mappings={mappings}")
        self.maybe(0.5, "queue-mappings-override.enable", ["true", "false"])

    def submit_options(self) -> str:
        return self.rng.choice(["", " name=etl", " name=ops"])

    def act(self) -> None:
        if self.chance(0.1):
            self.place()
            self.lines.append("refresh")
        elif self.chance(0.5):
            self.submit()
        else:
            super().act()


class Vectors(Scenario):
    """Percentages, weights and amounts mixed among siblings and within one queue, outside legacy mode."""

    def wants(self, feature: str) -> bool:
        return feature == "drf" and self.chance(0.6)

    def configure(self) -> None:
        super().configure()
        self.lines.append("set legacy-queue-mode.enabled=false")

    def vector(self, memory: Sequence[str], count: Sequence[str]) -> str:
        custom = f",res_1={self.rng.choice(count)}" if self.custom else ""
        return f"[memory={self.rng.choice(memory)},vcores={self.rng.choice(count)}{custom}]"

    def divide(self, parent: Queue, memory: int = 40960) -> None:
        for child, share in zip(parent.children, self.shares(len(parent.children) or 1), strict=False):
            own = memory * share // 100
            relative = [f"{share}%", f"{share / 5:g}w"]
            mixed = self.vector([str(own), *relative], [str(own // 1024), *relative])
            capacity = self.rng.choice([share, relative[1], self.vector([str(own)], [str(own // 1024)]), mixed, mixed])
            self.lines.append(f"set {child.path}.capacity={capacity}")
            ceiling = self.vector([str(own * 2), "80%"], [str(own // 512 + 1), "90%"])
            self.maybe(0.4, f"{child.path}.maximum-capacity", [self.rng.randint(share, 100), ceiling])
            self.divide(child, own)


class Labelled(Scenario):
    def wants(self, feature: str) -> bool:
        return feature == "labels" or (feature == "drf" and self.chance(0.3))

    def submit_options(self) -> str:
        label = self.rng.choice(self.labels)
        return self.rng.choice(["", "", "", f" label={label}", f" master-label={label}"])


class Relabelling(Labelled):
    """Nodes change partition while containers run and reservations wait on them."""

    def act(self) -> None:
        if self.chance(0.12):
            label = self.rng.choice(["", *(f" label={label}" for label in self.labels)])
            self.lines += [f"relabel {self.rng.choice(self.nodes)}{label}", "beat"]
        else:
            super().act()


class LabelLimits(Labelled):
    """Maximums and master limits for each partition."""

    def divide_labels(self, parent: Queue) -> None:
        super().divide_labels(parent)
        for child in parent.children:
            for label in self.labels:
                prefix = f"{child.path}.accessible-node-labels.{label}"
                setting = next(word for word in " ".join(self.lines).split() if word.startswith(f"{prefix}.capacity="))
                share = int(setting.split("=")[1])
                self.maybe(0.7, f"{prefix}.maximum-capacity", [share, self.rng.randint(share, 100)])
                self.maybe(0.3, f"{prefix}.maximum-am-resource-percent", [0.1, 0.5, 1])

    def add_node(self, label: str = "") -> None:
        super().add_node(label)
        if label:
            super().add_node(label)


class Reservations(Scenario):
    """Large containers on small, full nodes."""

    NODE_SIZES = ("8192,8", "8192,4", "6144,6", "7168,8")
    ASK_MB = (1024, 2048, 3072, 4096, 4096, 5120, 6144)

    def wants(self, feature: str) -> bool:
        return feature in ("drf", "locality") and self.chance(0.3)

    def configure(self) -> None:
        super().configure()
        self.maybe(0.25, "reservations-continue-look-all-nodes", ["false"])
        self.lines.append("set maximum-am-resource-percent=1")
        for leaf in self.targets:
            self.maybe(0.6, f"{leaf}.user-limit-factor", [3, 10])


class Churn(Scenario):
    """Masters that crash and are retried, and nodes that sicken, shrink or are blacklisted."""

    def configure(self) -> None:
        super().configure()
        self.lines.append("site yarn.resourcemanager.am.max-attempts=3")

    def submit_options(self) -> str:
        return self.rng.choice(["", " attempts=3", " attempts=3", " attempts=3 keep", " unmanaged"])

    def act(self) -> None:
        if not self.live or self.chance(0.75):
            super().act()
            return
        app, node = self.rng.choice(self.live), self.rng.choice(self.nodes)
        actions = [
            [f"crash {app}", "beat"],
            [f"blacklist {app} {node}"],
            [f"prioritize {app} {self.rng.randint(0, 5)}"],
            [f"resize {node} size={self.rng.choice(self.NODE_SIZES)}"],
            [f"sicken {node}", "beat", f"heal {node}", "beat"],
        ]
        self.lines += self.rng.choice(actions)


PROFILES: dict[str, type[Scenario]] = {
    **dict.fromkeys(["plain", "drf", "labels", "weights", "absolute", "created", "locality", "mixed"], Scenario),
    "acls": Acls,
    "mappings": Mappings,
    "vectors": Vectors,
    "relabel": Relabelling,
    "labelmax": LabelLimits,
    "reserve": Reservations,
    "churn": Churn,
}
