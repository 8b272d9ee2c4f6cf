"""Keeps a changing workload on the queues of conf/examples/demo, as unmanaged masters. `scripts/run --demo` runs it."""

import itertools
import math
import random
import sys
import time
from dataclasses import dataclass

from bobbin import ResourceManager
from bobbin import ttypes as t
from example import connect
from thrift.transport.TTransport import TTransportException

TIDE_SECONDS = 120
MAX_JOBS_PER_TEAM = 8


@dataclass(frozen=True)
class Team:
    queue: str
    users: tuple[str, ...]
    jobs: tuple[str, ...]
    size: t.Resource
    most_tasks: int
    label: str = ""


TEAMS = (
    Team("etl", ("airflow",), ("load-orders", "compact-logs", "build-index"), t.Resource(4096, 2), 40),
    Team("reports", ("bianca", "chen"), ("daily-revenue", "churn"), t.Resource(2048, 1), 30),
    Team("adhoc", ("amara", "dmitri", "eve"), ("notebook", "query"), t.Resource(2048, 1), 40),
    Team("training", ("farid", "grace"), ("ranker", "embeddings"), t.Resource(8192, 4, {"yarn.io/gpu": 1}), 8, "gpu"),
    Team("default", ("hana",), ("smoke-test",), t.Resource(1024, 1), 10),
)


class Job:
    """Asks for a container for each task, and holds it for a while. A task that is preempted runs again."""

    def __init__(self, rm: ResourceManager.Client, team: Team) -> None:
        self.rm, self.team = rm, team
        self.user = random.choice(team.users)
        self.tasks = random.randint(team.most_tasks // 4, team.most_tasks)
        self.done = self.response_id = 0
        self.ends: dict[str, float] = {}
        self.secret = ""
        self.id = rm.begin_application().id
        name = random.choice(team.jobs)
        rm.submit_application(self.user, t.Submission(id=self.id, name=name, queue=team.queue, unmanaged=True))

    def step(self) -> bool:
        """False once the job is over, also if a visitor has killed it."""
        try:
            return self.work() if self.secret else self.register()
        except (t.AccessDenied, t.NotFound, t.Refused):
            return False

    def register(self) -> bool:
        report = self.rm.get_application(self.user, self.id)
        if report.secret:
            self.secret = report.secret
            self.rm.register_master(self.secret, t.MasterRegistration())
        return not report.finished

    def work(self) -> bool:
        now = time.monotonic()
        finished = [container for container, end in self.ends.items() if end <= now]
        for container in finished:
            del self.ends[container]
        self.done += len(finished)
        if self.done >= self.tasks:
            self.rm.finish_master(self.secret, t.FinalStatus.SUCCEEDED, "", "")
            return False
        ask = t.Ask(count=max(self.tasks - self.done - len(self.ends), 0), size=self.team.size, label=self.team.label)
        request = t.AllocateRequest(self.response_id, [ask], finished, progress=self.done / self.tasks)
        reply = self.rm.allocate(self.secret, request)
        self.response_id, self.secret = reply.response_id, reply.next_secret or self.secret
        self.ends |= {container.id: now + random.uniform(8, 30) for container in reply.allocated}
        for ended in reply.completed:
            self.ends.pop(ended.id, None)
        return True


def main(address: str) -> None:
    rm = connect(address)
    jobs = [Job(rm, team) for team in TEAMS]
    for second in itertools.count():
        jobs = [job for job in jobs if job.step()]
        for turn, team in enumerate(TEAMS):
            # The teams are busy in turn, so that queues borrow from each other and give back.
            tide = (1 + math.sin(2 * math.pi * (second / TIDE_SECONDS + turn / len(TEAMS)))) / 2
            if random.random() < 0.01 + 0.15 * tide**2 and sum(job.team is team for job in jobs) < MAX_JOBS_PER_TEAM:
                jobs.append(Job(rm, team))
        time.sleep(1)


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except (TTransportException, KeyboardInterrupt):
        pass  # The server has stopped.
