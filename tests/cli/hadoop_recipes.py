"""What the manual promises of stock Hadoop. `scripts/test --hadoop recipes` runs these."""

import re
from pathlib import Path

from servers import ROOT, Case, recipe, until

JARS = ROOT / "tests/hadoop/jars"


class Recipes(Case):
    def test_the_junit_recipe_passes(self) -> None:
        hadoop, junit = (self.succeeds(JARS, *which, timeout=900).strip() for which in ([], ["--junit"]))
        source = self.tmp / "ClusterTest.java"
        source.write_text(recipe("java"))
        java = ["-cp", f"{junit}:{hadoop}/*:{self.tmp}"]
        self.succeeds("javac", "-proc:none", *java, source)
        launch = ["org.junit.platform.console.ConsoleLauncher", "execute", "--select-class", "ClusterTest"]
        self.assertIn(" 1 tests successful", self.succeeds("java", "-XX:TieredStopAtLevel=1", *java, *launch))

    def test_the_job_that_is_printed_runs_on_the_stock_node_manager(self) -> None:
        self.succeeds(JARS, timeout=900)
        cluster = self.start(ROOT / "scripts/accompany", "--with-nodemanager").ready()
        job = until(lambda: re.search(r"^  export .*\n.*CountWords.*\n", cluster.log.read_text(), re.MULTILINE)).group()
        output = self.succeeds("env", f"TMPDIR={self.tmp}", "bash", "-c", job, cwd=self.tmp, timeout=600)
        counts = Path(output.split("The counts are in ")[1].strip(), "part-r-00000").read_text().splitlines()
        self.assertIn(f"Apache\t{(ROOT / 'LICENSE').read_text().split().count('Apache')}", counts)
        self.assertEqual(cluster.stop(), 0)
        self.assertIn("is SHUTDOWN", cluster.log.read_text())
