import re

from servers import BOBBIN, Case

HEARTBEAT = "bobbin::service::TrackerService::heartbeat(bobbin::service::Heartbeat const&)"


class MachineCode(Case):
    def test_the_compiler_keeps_prefetches(self) -> None:
        code = self.succeeds("objdump", "--demangle", "--no-show-raw-insn", f"--disassemble={HEARTBEAT}", BOBBIN)
        self.assertGreater(len(re.findall(r"\t(?:prefetch|prfm)", code)), 5)
