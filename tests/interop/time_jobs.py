#!/usr/bin/env python3
"""Times what a test suite waits for: from starting a ResourceManager, and then one NodeManager, to the end of a job.

Heartbeats, retries and polls keep Hadoop's default intervals. Each run has a new cluster, and checks the job's output.
"""

import argparse
import shlex
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from cluster import Cluster
from config import Layout
from processes import Process, adopt_orphans, kill_descendants
from tools import YARN, word_count_jar
from workloads import WordCount, spark_environment, spark_word_count

JOBS: dict[str, Callable[[Cluster], None]] = {
    "MapReduce": lambda cluster: WordCount(cluster, "wordcount").finish(),
    "Spark": lambda cluster: spark_word_count(cluster, "cluster"),
}


class TimedCluster(Cluster):
    """Notes when its first client ends. Later ones only check the result."""

    job_ended = 0.0

    def finish(self, client: Process, *, succeeds: bool = True, seconds: int = 240) -> str:
        output = super().finish(client, succeeds=succeeds, seconds=seconds)
        self.job_ended = self.job_ended or time.monotonic()
        return output


def seconds_to_finish(job: Callable[[Cluster], None], rm_command: str) -> float:
    with tempfile.TemporaryDirectory() as home:
        try:
            cluster = TimedCluster(Path(home), rm_command, Layout(hurried=False))
            started = time.monotonic()
            cluster.start()
            job(cluster)
            return cluster.job_ended - started
        finally:
            kill_descendants()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rm", required=True, help="the command to compare with stock Hadoop's ResourceManager")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    adopt_orphans()
    # What is built or downloaded once must not be timed.
    word_count_jar()
    spark_environment()
    commands = {"hadoop": shlex.join([str(YARN), "resourcemanager"]), "rm": options.rm}
    for name, job in JOBS.items():
        runs = [{rm: seconds_to_finish(job, commands[rm]) for rm in commands} for _ in range(options.runs)]
        for rm in commands:
            times = [run[rm] for run in runs]
            each = ", ".join(f"{seconds:.1f}" for seconds in times)
            print(f"{name:<10}{rm:<7}{statistics.median(times):5.1f} s (the median of {each})", flush=True)


if __name__ == "__main__":
    main()
