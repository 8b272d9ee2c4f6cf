"""The web port as tools see it: held against the OpenAPI file, read by promtool, and listed by the commands."""

import json
import subprocess
import unittest
from typing import Any
from urllib.parse import urlencode

import jsonschema  # type: ignore[import-untyped]
import yaml  # type: ignore[import-untyped]
from stage import BUILD, ROOT, Stage


class OpenApi(unittest.TestCase):
    def resolve(self, item: Any) -> Any:
        if "$ref" not in item:
            return item
        section, name = item["$ref"].split("/")[-2:]
        return self.api["components"][section][name]

    def validate(self, value: object, schema: dict[str, Any]) -> None:
        jsonschema.Draft202012Validator({**schema, "components": self.api["components"]}).validate(value)

    def check_operation(self, target: str, method: str, operation: Any) -> None:
        """Sends the operation's examples. It must succeed, unless it only documents a refusal."""
        query = {each["name"]: each.get("example", "") for each in map(self.resolve, operation.get("parameters", []))}
        body = operation.get("requestBody", {}).get("content", {}).get("application/json")
        if body:
            self.validate(body["example"], body["schema"])
        reply = self.stage.send(method.upper(), f"{target}?{urlencode(query)}", body and body["example"])

        responses = operation["responses"]
        if len(responses) > 1:
            self.assertIn(str(reply.status), responses, reply.body)
        content = self.resolve(responses.get(str(reply.status), responses["default"])).get("content")
        if content:
            self.assertIn(reply.content_type, content)
            if reply.content_type == "application/json":
                self.validate(reply.json(), content[reply.content_type]["schema"])

    def test_every_operation_answers_as_described(self) -> None:
        self.api = yaml.safe_load((ROOT / "docs/openapi.yaml").read_text())
        self.stage = Stage(type(self))
        values = {name: each.get("example") for name, each in self.api["components"]["parameters"].items()}
        values["app"] = app = self.stage.app_named("Click stream")
        values["attempt"] = app.replace("application", "appattempt") + "_000001"
        values["container"] = app.replace("application", "container") + "_01_000001"
        values["node"] = self.stage.send("GET", "/ws/v1/bobbin/nodes").json()["nodes"][0]["id"]
        for path, item in self.api["paths"].items():
            for method, operation in item.items():
                if method != "parameters":
                    with self.subTest(f"{method} {path}"):
                        self.check_operation(path.format(**values), method, operation)


class Tools(unittest.TestCase):
    stage: Stage

    @classmethod
    def setUpClass(cls) -> None:
        cls.stage = Stage(cls)

    def bobbin(self, *arguments: str, status: int = 0) -> str:
        run = subprocess.run([BUILD / "bobbin", *arguments, "--url", self.stage.url], capture_output=True, text=True)
        self.assertEqual(run.returncode, status, run.stderr)
        return run.stdout + run.stderr

    def test_promtool_accepts_the_metrics(self) -> None:
        metrics = self.stage.send("GET", "/metrics").body
        self.assertIn(b'cause="user_limit"', metrics)
        self.assertIn(b"bobbin_heartbeat_duration_seconds_bucket", metrics)
        subprocess.run(["promtool", "check", "metrics"], input=metrics, check=True)

    def test_queues_command(self) -> None:
        self.assertRegex(self.bobbin("queues"), r"\n    notebooks +RUNNING +\[#.*\] +8 GB .* master limit \(1\)\n")
        gpu = self.bobbin("queues", "--partition", "gpu", "--resource", "vcores")
        self.assertRegex(gpu, r"\n  ml +RUNNING +\[#+-+\] +4 +16 +16 ")
        self.assertEqual(json.loads(self.bobbin("queues", "--json"))["queues"][0]["path"], "root")
        self.assertIn("'gpu'", self.bobbin("queues", "--partition", "typo", status=1))

    def test_apps_command(self) -> None:
        self.assertRegex(self.bobbin("apps", "--user", "frank"), r"^ID .*\n.* Churn notebook .* master limit\n$")
        self.assertNotIn("Hourly ingest", self.bobbin("apps"))
        self.assertRegex(self.bobbin("apps", "--state", "all"), r"Hourly ingest .* SUCCEEDED")
        self.assertIn("There is no queue 'typo'", self.bobbin("apps", "--queue", "typo", status=1))

    def test_names_cannot_steer_the_terminal(self) -> None:
        app = {"application-id": "application_1_1", "application-name": "a\x1b[2J\x9b\nb", "unmanaged-AM": True}
        reply = self.stage.send("POST", "/ws/v1/cluster/apps?user.name=eve", {**app, "queue": "ml"})
        self.assertEqual(reply.status, 202)
        self.assertIn(" a?[2J???b ", self.bobbin("apps", "--user", "eve"))
