"""Usage against quotas, in REST, in the metrics and on the page."""

import subprocess
import unittest
from urllib.request import ProxyHandler, Request, build_opener
from xml.etree import ElementTree

import jsonschema  # type: ignore[import-untyped]
import yaml  # type: ignore[import-untyped]
from browser import Browser
from stage import HERE, ROOT, Stage

SCHEDULER = "/ws/v1/cluster/scheduler"


class Quotas(unittest.TestCase):
    stage: Stage

    @classmethod
    def setUpClass(cls) -> None:
        cls.stage = Stage(cls, HERE / "quotas.scenario")

    def test_the_scheduler_view_has_them_where_they_are_set(self) -> None:
        root = self.stage.send("GET", SCHEDULER).json()["scheduler"]["schedulerInfo"]
        schemas = yaml.safe_load((ROOT / "docs/openapi.yaml").read_text())["components"]["schemas"]
        jsonschema.validate(root["quotas"], schemas["Quotas"])
        [ann] = root["quotas"]["quota"]
        self.assertEqual((ann["name"], ann["runningApplications"], ann["maxApplications"]), ("ann", 1, 1))
        memory, vcores = ann["resources"]
        self.assertEqual(memory, {"name": "memory-mb", "used": 3072, "maximum": 3072})
        self.assertEqual(vcores, {"name": "vcores", "used": 3})
        self.assertEqual(root["queues"]["queue"][0]["quotas"]["quota"][0]["kind"], "group")
        self.assertNotIn(b'"quotas"', Stage(type(self)).send("GET", SCHEDULER).body)

    def test_xml_has_them_too(self) -> None:
        request = Request(self.stage.url + SCHEDULER, headers={"Accept": "application/xml"})
        with build_opener(ProxyHandler({})).open(request) as reply:
            self.assertEqual(ElementTree.parse(reply).findtext("schedulerInfo/quotas/quota/resources/used"), "3072")

    def test_the_metrics_have_them(self) -> None:
        metrics = self.stage.send("GET", "/metrics").body
        ann = b'{queue="root",kind="user",name="ann"'
        self.assertIn(b"bobbin_quota_used_resource" + ann + b',resource="vcores"} 3\n', metrics)
        self.assertIn(b"bobbin_quota_maximum_resource" + ann + b',resource="memory-mb"} 3072\n', metrics)
        self.assertNotIn(b"bobbin_quota_maximum_resource" + ann + b',resource="vcores"}', metrics)
        self.assertIn(b"bobbin_quota_maximum_applications" + ann + b"} 1\n", metrics)
        subprocess.run(["promtool", "check", "metrics"], input=metrics, check=True)

    def test_the_page_has_them(self) -> None:
        browser = Browser(type(self))
        browser.open(f"{self.stage.url}/cluster/queue/root")
        browser.wait_for(r"/User ann\s+3 GB\s+3 GB\s+1\s+1/.test(document.body.innerText)")
        browser.wait_for("document.body.innerText.includes('Application quota')")
        self.assertEqual(browser.errors(), [])
