from servers import BOBBIN, QUICK, ROOT, Case, Server, until

GPUS = (
    "-Dyarn.resource-types=yarn.io/gpu",
    "-Dyarn.scheduler.capacity.resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
)


def submit(server: Server) -> str:
    application = str(server.rest("apps/new-application", "POST")["application-id"])
    submission = {
        "application-id": application,
        "am-container-spec": {"commands": {"command": "false"}},
        "resource": {"memory": 1024, "vCores": 1},
    }
    server.rest("apps", "POST", submission)
    return application


class SimulatedNodes(Case):
    def test_groups_have_their_sizes_and_labels_and_are_marked(self) -> None:
        groups = ["--simulated-nodes=2:4096,4", "--simulated-nodes=1:8192, 8, yarn.io/gpu:2 @gpu"]
        for labelling in ("centralized", "distributed"):
            server = self.serve(*groups, *GPUS, f"-Dyarn.node-labels.configuration-type={labelling}")
            nodes = sorted(server.rest("nodes")["nodes"]["node"], key=lambda node: node["id"])
            self.assertEqual(
                [(node["id"], node["availMemoryMB"], node.get("nodeLabels"), node["simulated"]) for node in nodes],
                [
                    ("simulated-1.invalid:8041", 4096, None, True),
                    ("simulated-2.invalid:8041", 4096, None, True),
                    ("simulated-3.invalid:8041", 8192, ["gpu"], True),
                ],
            )
            amounts = nodes[2]["totalResource"]["resourceInformations"]["resourceInformation"]
            self.assertEqual({amount["name"]: amount["value"] for amount in amounts}["yarn.io/gpu"], 2)
            self.succeeds(BOBBIN, "wait", "--conf", server.folder, "--nodes", "3")
            server.stop()

    def test_ten_thousand_are_there_at_once_and_do_not_fill_the_log(self) -> None:
        server = self.serve("--simulated-nodes", "10000:8192,8")
        self.assertEqual(server.metric("activeNodes"), 10_000)
        self.assertLess(len(server.log.read_text().splitlines()), 10)

    def test_a_managed_master_runs_until_it_is_killed(self) -> None:
        server = self.serve("--simulated-nodes", "1:1024,1", *QUICK)
        first, second = submit(server), submit(server)
        until(lambda: server.rest(f"apps/{first}/state")["state"] == "RUNNING")
        self.assertEqual(server.rest(f"apps/{second}/state")["state"], "ACCEPTED")
        server.rest(f"apps/{first}/state", "PUT", {"state": "KILLED"})
        until(lambda: server.rest(f"apps/{second}/state")["state"] == "RUNNING")

    def test_a_signal_ends_a_container(self) -> None:
        server = self.serve("--simulated-nodes", "1:1024,1", *QUICK, "-Dyarn.resourcemanager.am.max-attempts=1")
        application = submit(server)
        until(lambda: server.rest(f"apps/{application}/state")["state"] == "RUNNING")
        container = server.rest(f"apps/{application}/appattempts")["appAttempts"]["appAttempt"][0]["containerId"]
        server.rest(f"containers/{container}/signal/FORCEFUL_SHUTDOWN", "POST")
        until(lambda: server.rest(f"apps/{application}/state")["state"] == "FAILED")
        self.assertIn("137", server.rest(f"apps/{application}")["app"]["diagnostics"])

    def test_mistakes_are_named(self) -> None:
        for nodes, status, message in [
            ("4", 2, "no COUNT"),
            ("4:1024", 2, "no VCORES"),
            ("0:1024,1", 2, "COUNT must be a whole number of at least 1"),
            ("1:8G,1", 2, "MB must be a whole number"),
            ("1:1024,99999999999999999999", 2, "VCORES is too large"),
            ("1:1024,1,gpu", 2, "'gpu' is not TYPE:N"),
            ("1:1024,1,gpu:1,gpu:2", 2, "given twice"),
            ("1:1024,1@", 2, "no label"),
            ("100001:1024,1", 2, "the limit is 100,000"),
            ("1:1024,1,gpu:1", 1, "yarn.resource-types"),
            ("1:1024,1@a b", 1, "cannot be a node label"),
            ("1:512,1", 1, "the smallest container"),
        ]:
            with self.subTest(nodes):
                self.fails(status, message, "serve", "--ephemeral", self.tmp, "--simulated-nodes", nodes)
                self.assertEqual(list(self.tmp.iterdir()), [])

    def test_the_demo_fills_both_partitions_and_stops_with_its_script(self) -> None:
        demo = self.start(ROOT / "scripts/accompany", "--demo").ready()

        def busy_labels() -> set[str]:
            nodes = demo.rest("nodes")["nodes"]["node"]
            return {"".join(node.get("nodeLabels", [])) for node in nodes if node["numContainers"]}

        until(lambda: busy_labels() == {"", "gpu"})
        self.assertIn("training", self.succeeds(BOBBIN, "queues", "--conf", demo.folder))
        self.assertEqual(demo.stop(), 0)
        self.assertEqual(list(demo.folder.iterdir()), [])
        self.assertNotIn("warning:", demo.log.read_text())
