"""scripts/job-parallel, with the real GNU parallel."""

import os
import shlex
import subprocess
import unittest

from drivers import AWKWARD, SMALL, DriverTest
from support import KALAH


class ParallelTest(DriverTest):
    def test_gnu_parallel(self) -> None:
        self.kalah("job", "split", AWKWARD, *SMALL)
        printed = self.drive("job-parallel", AWKWARD, "-j", 2, "--", "--cache-dir", "my 'cache'")
        self.assertIn("the value is +6.", printed)
        self.assertTrue((self.dir / "my 'cache'/standard-4.table").exists())

    def test_gnu_parallel_copies_units_to_a_login_and_results_back(self) -> None:
        # In place of ssh, a shell in another home folder. Like any login it sets SHELL, without
        # which GNU parallel silently runs nothing.
        (self.dir / "far").mkdir()
        ssh = self.dir / "ssh"
        ssh.write_text(
            '#!/bin/sh\nwhile [ "$1" != far ]; do shift; done\nshift\n[ "$1" = -- ] && shift\n'
            'export HOME="${0%/*}/far" SHELL=/bin/sh\n'
            'cd && unset XDG_CACHE_HOME && exec sh -c "$*"\n'
        )
        ssh.chmod(0o755)
        self.kalah("job", "split", AWKWARD, *SMALL[:-1], 2, "--at-least", 0, "--certify")
        printed = self.drive("job-parallel", AWKWARD, "--ssh", ssh, "-S", "2/far")
        self.assertIn("the value is at least 0.", printed)
        self.assertTrue((self.dir / "far/.cache/kalah/standard-4.table").exists())
        self.kalah("job", "merge", AWKWARD, "--certificate", "p")

    def test_a_driver_stops_when_no_unit_finishes(self) -> None:
        self.kalah("job", "split", "job", *SMALL[:-1], 1)
        self.env["KALAH_TRIES"] = "1"
        printed = self.drive("job-parallel", "job", "--", "--memory", "1M", status=1)
        self.assertIn("no unit was finished", printed)

    def test_it_keeps_to_a_cpu_quota_unless_told_otherwise(self) -> None:
        # The quota is a file in a mount namespace of the driver's own.
        (self.dir / "groups").mkdir()
        (self.dir / "groups/cpu.max").write_text("100000 100000\n")
        mount = 'mount --bind groups /sys/fs/cgroup && exec "$@"'
        limited = ("unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh")
        probe = [*limited, "grep", "-q", "^0::", "/proc/self/cgroup"]
        if len(os.sched_getaffinity(0)) < 2 or subprocess.run(probe, cwd=self.dir).returncode:
            self.skipTest("needs two cores, a mount namespace and cgroup v2")
        note_slot = f'echo $PARALLEL_JOBSLOT >>slots; exec {shlex.quote(str(KALAH))} "$@"'
        self.program.unlink()
        self.stand_in(self.program, note_slot)
        for folder, options, slots in (("a", (), {"1"}), ("b", ("-j", 2), {"1", "2"})):
            self.kalah("job", "split", folder, *SMALL)
            self.drive("job-parallel", folder, *options, under=limited)
            self.assertEqual(set((self.dir / "slots").read_text().split()), slots)


if __name__ == "__main__":
    unittest.main()
