"""Plays a node, a client and a master against Bobbin's Thrift port, until their application has finished."""

import argparse
import getpass
import random
import sys
import time
from collections.abc import Callable
from typing import TypeVar

from bobbin import ResourceManager
from bobbin import ttypes as t
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.Thrift import TException
from thrift.transport.TSocket import TSocket
from thrift.transport.TTransport import TFramedTransport

PATIENCE_SECONDS = 60
CONTAINER = t.Resource(memory_mb=1024, vcores=1)
Value = TypeVar("Value")


def connect(address: str) -> ResourceManager.Client:
    host, _, port = address.rpartition(":")
    socket = TSocket(host.strip("[]"), int(port))
    socket.setTimeout(PATIENCE_SECONDS * 1000)
    transport = TFramedTransport(socket)
    transport.open()
    return ResourceManager.Client(TBinaryProtocol(transport))


class Node:
    """Holds containers, and runs nothing."""

    def __init__(self, rm: ResourceManager.Client) -> None:
        self.rm = rm
        # The host is only a name. With one of its own, the node can be told from all others.
        self.host = ".".join(map(str, [127, *random.sample(range(1, 255), 3)]))
        self.id = f"{self.host}:1"
        self.running: set[str] = set()
        self.completed: list[t.ContainerExit] = []
        self.secrets: dict[str, str] = {}
        self.response_id = 0
        reply = rm.register_node(t.NodeRegistration(id=self.id, size=t.Resource(memory_mb=16384, vcores=16)))
        if reply.action != t.NodeAction.NORMAL:
            sys.exit(f"The node was turned away: {reply.diagnostics}")
        self.rack: str = rm.get_node(self.id).rack

    def beat(self) -> None:
        status = t.NodeStatus(running=sorted(self.running), completed=self.completed)
        reply = self.rm.heartbeat(t.Heartbeat(id=self.id, response_id=self.response_id, status=status))
        if reply.action != t.NodeAction.NORMAL:
            sys.exit(f"The node was sent away: {reply.diagnostics}")
        self.response_id, self.completed = reply.response_id, []
        for launch in reply.masters_to_start:
            print(f"node: starting the master {launch.container}")
            self.running.add(launch.container)
            self.secrets[launch.application] = launch.secret
        for container in self.running.intersection(reply.containers_to_stop):
            self.end(container, exit_status=-106)

    def end(self, container: str, exit_status: int = 0) -> None:
        self.running.remove(container)
        self.completed.append(t.ContainerExit(id=container, exit_status=exit_status))

    def asks(self, count: int) -> list[t.Ask]:
        """Asks for containers on this node and no other."""
        return [
            t.Ask(count=count, size=CONTAINER, place=self.host),
            t.Ask(count=count, size=CONTAINER, place=self.rack, strict=True),
            t.Ask(count=count, size=CONTAINER, place="*", strict=True),
        ]


class Master:
    def __init__(self, rm: ResourceManager.Client, secret: str) -> None:
        self.rm, self.secret, self.response_id = rm, secret, 0
        print(f"master: registered in {rm.register_master(secret, t.MasterRegistration()).queue}")

    def allocate(self, asks: list[t.Ask] | None = None) -> t.AllocateReply:
        reply = self.rm.allocate(self.secret, t.AllocateRequest(response_id=self.response_id, asks=asks))
        self.response_id, self.secret = reply.response_id, reply.next_secret or self.secret
        return reply


def run_application(rm: ResourceManager.Client, node: Node, user: str, application: str) -> None:
    def wait_for(poll: Callable[[], Value | None]) -> Value:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            node.beat()
            report = rm.get_application(user, application)
            if report.finished or time.monotonic() > deadline:
                sys.exit(f"{application} is {t.ApplicationState._VALUES_TO_NAMES[report.state]}. {report.diagnostics}")
            if found := poll():
                return found
            time.sleep(0.02)

    master = Master(rm, wait_for(lambda: node.secrets.get(application)))
    worker = (master.allocate(node.asks(1)).allocated or wait_for(lambda: master.allocate().allocated))[0]
    print(f"master: got {worker.id} on {worker.node}")

    # How a master starts a container is between it and the node.
    node.running.add(worker.id)
    node.beat()
    node.end(worker.id)
    ended = wait_for(lambda: master.allocate().completed)[0]
    print(f"master: {ended.id} exited with {ended.exit_status}")

    rm.finish_master(master.secret, t.FinalStatus.SUCCEEDED, "", "")
    node.end(rm.list_attempts(user, application)[-1].master_container)
    node.beat()


def main(address: str, queue: str) -> int:
    rm, user = connect(address), getpass.getuser()
    node = Node(rm)
    print(f"node: registered as {node.id}")
    try:
        application = rm.begin_application().id
        submission = t.Submission(id=application, name="thrift-example", queue=queue, master_asks=node.asks(1))
        rm.submit_application(user, submission)
        print(f"client: submitted {application}")
        try:
            run_application(rm, node, user, application)
        except BaseException:
            rm.kill_application(user, application, "The example gave up.")
            raise
    finally:
        rm.unregister_node(node.id)
    report = rm.get_application(user, application)
    print(f"client: {application} is {t.ApplicationState._VALUES_TO_NAMES[report.state]}")
    return 0 if report.final_status == t.FinalStatus.SUCCEEDED else 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="thrift-example", description=__doc__)
    parser.add_argument("address", metavar="HOST:PORT")
    parser.add_argument("queue", metavar="QUEUE", nargs="?", default="default")
    arguments = parser.parse_args()
    if not arguments.address.rpartition(":")[2].isdecimal():
        parser.error(f"{arguments.address!r} is not HOST:PORT")
    try:
        sys.exit(main(arguments.address, arguments.queue))
    except (TException, OSError) as error:
        sys.exit(f"thrift-example: {error}")
