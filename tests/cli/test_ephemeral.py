import subprocess
import sys
from xml.etree import ElementTree

from servers import BOBBIN, PATIENCE, Case, until, write_xml


class Ephemeral(Case):
    def test_fifty_run_side_by_side(self) -> None:
        servers = [self.start(BOBBIN, "serve", "--simulated-nodes", f"{n}:1024,1", name=f"c{n}") for n in range(1, 51)]
        for nodes, server in enumerate(servers, start=1):
            self.assertEqual(server.ready().metric("activeNodes"), nodes)
            self.assertCountEqual(server.addresses, ["web", "thrift", "client", "scheduler", "tracker", "admin"])
        self.assertEqual(len({address for server in servers for address in server.addresses.values()}), 300)

    def test_site_has_the_real_addresses_and_the_settings_but_no_secrets(self) -> None:
        given = {
            "yarn.resourcemanager.hostname": "production.invalid",
            "yarn.resourcemanager.address": "production.invalid:8032",
            "yarn.nodemanager.local-dirs": "/a&amp;b",
            "ssl.server.keystore.password": "hunter2",
        }
        write_xml(self.tmp / "conf/yarn-site.xml", given)
        server = self.serve("--conf", self.tmp / "conf")
        properties = ElementTree.parse(server.folder / "yarn-site.xml").getroot()
        site = {entry.findtext("name"): entry.findtext("value") for entry in properties}
        self.assertRegex(server.addresses["client"], r"^127\.0\.0\.1:[1-9]\d{4}$")
        self.assertEqual(site["yarn.resourcemanager.address"], server.addresses["client"])
        self.assertEqual(site["yarn.resourcemanager.resource-tracker.address"], server.addresses["tracker"])
        self.assertEqual(site["yarn.nodemanager.local-dirs"], "/a&b")
        self.assertNotIn("ssl.server.keystore.password", site)

    def test_files_go_with_the_server(self) -> None:
        server = self.serve()
        self.assertEqual(server.stop(), 0)
        self.assertEqual(list(server.folder.iterdir()), [])

    def test_a_failed_start_clears_stale_files(self) -> None:
        server = self.serve()
        server.process.kill()
        server.process.wait()
        bad = "yarn.scheduler.minimum-allocation-mb=much"
        self.fails(1, "did not start", "serve", "--ephemeral", server.folder, "-D", bad)
        self.assertEqual(list(server.folder.iterdir()), [])

    def test_a_folder_in_use_is_refused(self) -> None:
        server = self.serve()
        self.fails(1, "another server is using it", "serve", "--ephemeral", server.folder)
        self.assertEqual(server.metric("activeNodes"), 0)

    def test_a_configuration_is_never_overwritten(self) -> None:
        (self.tmp / "yarn-site.xml").write_text("<configuration/>")
        self.fails(1, "would be overwritten", "serve", "--conf", self.tmp, "--ephemeral", self.tmp)
        self.assertEqual((self.tmp / "yarn-site.xml").read_text(), "<configuration/>")

    def test_it_outlives_its_parents_thread_but_not_its_parent(self) -> None:
        folder = self.tmp / "cluster"
        program = (
            "import subprocess, sys, threading;"
            "threading.Thread(target=subprocess.Popen, args=[sys.argv[1:]]).start(); sys.stdin.read()"
        )
        command = [sys.executable, "-c", program, str(BOBBIN), "serve", "--exit-with-parent", f"--ephemeral={folder}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
            self.succeeds(BOBBIN, "wait", "--conf", folder, "--timeout", str(PATIENCE))
            parent.kill()
        until(lambda: not any(folder.iterdir()))
