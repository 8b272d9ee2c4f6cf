import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from servers import BOBBIN, ENVIRONMENT, PATIENCE, Case, recipe, write_xml


class SickCluster(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        node = {"id": "worker2:1", "state": "UNHEALTHY", "healthReport": "1/1 local-dirs are bad\n" + "x" * 500 + "!"}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"clusterMetrics": {"activeNodes": 1}, "nodes": {"node": [node]}}).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


class Clients(Case):
    def test_wait_may_start_before_the_server(self) -> None:
        command = [str(BOBBIN), "wait", f"--conf={self.tmp}/cluster", "--nodes=2", f"--timeout={PATIENCE}"]
        with subprocess.Popen(command, env=ENVIRONMENT) as waiting:
            self.serve("--simulated-nodes", "2:1024,1")
            self.assertEqual(waiting.wait(), 0)

    def test_wait_says_what_is_missing(self) -> None:
        self.fails(1, "names no server", "wait", "--conf", self.tmp, "--timeout", "0")
        server = self.serve("--simulated-nodes", "2:1024,1")
        self.fails(1, "2 of 3 nodes are healthy", "wait", "--conf", server.folder, "--nodes", "3", "--timeout", "1")
        for misuse in ("--nodes=-1", "--timeout=nan", "--timeout=-1"):
            self.fails(2, misuse.split("=")[0], "wait", "--conf", server.folder, misuse)

    def test_wait_gives_health_reports_whole(self) -> None:
        with HTTPServer(("127.0.0.1", 0), SickCluster) as cluster:
            threading.Thread(target=cluster.serve_forever, daemon=True).start()
            self.addCleanup(cluster.shutdown)
            line = "worker2:1 is UNHEALTHY: 1/1 local-dirs are bad " + "x" * 500 + "!"
            self.fails(1, line, "wait", "--url", f"127.0.0.1:{cluster.server_port}", "--nodes", "2", "--timeout", "1")

    def test_every_client_finds_its_server_by_folder_and_by_url(self) -> None:
        queues = self.tmp / "conf/capacity-scheduler.xml"
        names = ["default"]

        def write_queues() -> None:
            weights = {f"yarn.scheduler.capacity.root.{name}.capacity": "1w" for name in names}
            write_xml(queues, {"yarn.scheduler.capacity.root.queues": ",".join(names)} | weights)

        write_queues()
        server = self.serve("--conf", queues.parent)
        for way in (f"--conf={server.folder}", f"--url=http://{server.addresses['web']}"):
            names.append(f"added{len(names)}")
            write_queues()
            for command in ("wait", "apps", "reload"):
                self.succeeds(BOBBIN, command, way)
            self.assertIn(names[-1], self.succeeds(BOBBIN, "queues", way))

    def test_the_pytest_recipe_passes(self) -> None:
        (self.tmp / "test_recipe.py").write_text(recipe("python"))
        output = self.succeeds(sys.executable, "-m", "pytest", f"--basetemp={self.tmp}/base", cwd=self.tmp)
        self.assertIn("1 passed", output)
