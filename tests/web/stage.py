"""Servers for the tests, on loopback, and plain requests to them."""

import http.client
import json
import os
import subprocess
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = Path(os.environ.get("BOBBIN_BUILD", ROOT / "build"))


@dataclass
class Reply:
    status: int
    content_type: str
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class Stage:
    """The web port of the cluster that a scenario leaves. It ends with the test class that made it."""

    def __init__(self, owner: type[unittest.TestCase], scenario: Path = HERE / "busy.scenario") -> None:
        self.process = subprocess.Popen([BUILD / "web_stage", scenario], stdout=subprocess.PIPE, text=True)
        owner.addClassCleanup(self.stop)
        assert self.process.stdout is not None
        self.url = self.process.stdout.readline().strip()
        assert self.url, "web_stage did not start"

    def stop(self) -> None:
        with self.process:
            self.process.terminate()

    def send(self, method: str, target: str, body: object = None) -> Reply:
        connection = http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=60)
        try:
            headers = {"Accept": "application/json", "Content-Type": "application/json"}
            connection.request(method, target, None if body is None else json.dumps(body), headers)
            reply = connection.getresponse()
            return Reply(reply.status, reply.getheader("Content-Type", "").split(";")[0], reply.read())
        finally:
            connection.close()

    def app_named(self, name: str) -> str:
        apps = self.send("GET", "/ws/v1/bobbin/apps").json()["apps"]
        return str(next(app["id"] for app in apps if app["name"] == name))
