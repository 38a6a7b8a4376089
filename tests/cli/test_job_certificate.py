"""Jobs whose units have a budget of nodes, and write the parts of a certificate."""

import random
import shutil
import subprocess
import time
import unittest

from support import BUILD, DATA, LONG_TESTS, TIMEOUT, ProgramTest
from test_certificate import START, VERIFIED_START, random_position, verified

GAME = (*START[:-1], "--tablebase-seeds", 6)


class CertifiedJobs(ProgramTest):
    def finish(self, folder="j"):
        self.kalah("job", "run", folder, "--until-done", "--threads", 1)

    def certified(self, folder="j"):
        result = self.json("job", "merge", folder, "--certificate", "p")
        self.assertEqual(result["certificate"]["bytes"], (self.dir / "p").stat().st_size)
        return result, verified(self.dir / "p")

    def test_what_a_job_prints_is_certified_and_true(self):
        rng = random.Random(3)
        every = [n for n in self.kalah("rules", "--list").stdout.split() if "beach" not in n]
        for job, rules in enumerate(every * 5 if LONG_TESTS else every[:4] + rng.sample(every, 12)):
            position = random_position(rng)
            options = ("--units", rng.randint(1, 6), "--tablebase-seeds", rng.randint(0, 8))
            options += rng.choice([(), (), (f"--at-least={rng.randint(-9, 9)}",)])
            with self.subTest(rules=rules, position=position, options=options):
                game = ("--rules", rules, "--position", position)
                self.kalah("job", "split", job, *game, *options, "--certify")
                self.finish(job)
                result, claims = self.certified(job)
                self.assertEqual(claims[0], (rules, position, result["lower"], result["upper"]))
                naive = subprocess.check_output([BUILD / "naive", rules, *(c[1] for c in claims)])
                for claim, value in zip(claims, naive.split(), strict=True):
                    self.assertTrue(claim[2] <= int(value) <= claim[3], claim)

    def test_a_unit_that_passes_its_budget_is_divided(self):
        game = ("--pits", 4, "--seeds", 4, "--rules", "standard", "--tablebase-seeds", 0)
        largest = {}
        for budget in (0, 20_000):
            self.kalah("job", "split", budget, *game, "--units", 1, "--unit-nodes", budget)
            while not (status := self.json("job", "merge", budget))["job"]["done"]:
                self.kalah("job", "run", budget, "--threads", 1)
            self.assertEqual((status["value"], status["job"]["unit_nodes"]), (2, budget))
            largest[budget] = status["job"]["largest_unit_nodes"]
        self.assertLess(largest[20_000], 40_000)
        self.assertGreater(largest[0], 40_000)
        self.assertGreater(self.json("job", "split", "j", *game)["job"]["unit_nodes"], 0)

    def test_workers_share_a_job_and_survive_kills(self):
        self.kalah("job", "split", "j", *GAME, "--units", 24, "--unit-nodes", 9000, "--certify")
        run = ("job", "run", "j", "--until-done", "--threads", 1)
        deadline = time.monotonic() + TIMEOUT
        for results in (2, 6, 12):
            workers = [self.start(*run) for _ in range(2)]
            while len(list(self.dir.glob("j/units/*.result"))) < results:
                self.assertLess(time.monotonic(), deadline)
            for worker in workers:
                worker.kill()
                worker.wait()
        for worker in [self.start(*run) for _ in range(3)]:
            _, messages = worker.communicate(timeout=TIMEOUT)
            self.assertEqual(worker.returncode, 0, messages)
        self.assertEqual(self.certified()[1][0], VERIFIED_START)

    def test_lost_and_damaged_parts_are_named_and_written_again(self):
        self.kalah("job", "split", "j", *GAME, "--units", 4, "--certify")
        self.finish()
        for damage in (lambda old: b"", lambda old: old[:-1], lambda old: old[:-1] + b"\xa5"):
            parts = list(self.dir.glob("j/units/*.parts"))
            for file in parts:
                file.write_bytes(damage(file.read_bytes()))
            refused = self.kalah("job", "merge", "j", "--certificate", "new", status=3)
            self.assertIn(".parts is missing, damaged", refused.stderr)
            self.assertFalse((self.dir / "new").exists())
            self.assertFalse(self.json("job", "merge", "j")["job"]["done"])
            self.finish()
            self.assertEqual(self.certified()[1][0], VERIFIED_START)

    def test_a_unit_that_fails_leaves_the_others_to_run(self):
        self.kalah("job", "split", "j", *GAME, "--units", 6, "--certify")
        self.assertTrue(self.json("job", "split", "j", *GAME, "--units", 6)["job"]["certify"])
        queue = (self.dir / "j/queue.txt").read_text().split()
        blocked = (self.dir / "j" / queue[0]).with_suffix(".parts")
        blocked.mkdir()
        (self.dir / "j" / queue[1]).write_text("garbled")
        self.refused("job", "run", "j", "--until-done", cause=blocked.name, status=1)
        self.assertGreaterEqual(len(list(self.dir.glob("j/units/*.result"))), len(queue) - 1)
        blocked.rmdir()
        self.finish()
        self.assertEqual(self.certified()[1][0], VERIFIED_START)

    def test_only_written_proofs_count(self):
        self.kalah("solve", *GAME, "--checkpoint", "c")
        self.kalah("job", "split", "j", *GAME, "--units", 4, "--checkpoint", "c")
        self.finish()
        self.refused("job", "merge", "j", "--certificate", "p", cause="--certify")
        again = self.json("job", "split", "j", *GAME, "--units", 4, "--certify")
        self.assertIsNone(again["value"])
        self.finish()
        self.assertEqual(self.certified()[1][0], VERIFIED_START)

    def test_a_job_of_format_version_3(self):
        shutil.copytree(DATA / "formats/job-v3", self.dir / "j")
        self.assertEqual(self.json("job", "status", "j")["job"]["units_finished"], 2)
        kept = {file: file.read_bytes() for file in self.dir.glob("j/units/*.parts")}
        self.finish()
        self.assertEqual(self.certified()[1][0], ("standard", "3,3,3/3,3,3/0,0", 2, 2))
        self.assertEqual({file: file.read_bytes() for file in kept}, kept)

    def test_refusals(self):
        self.refused("job", "split", "j", "--turns", 2, "--certify", cause="--certify")
        self.kalah("job", "split", "j", *GAME, "--certify")
        self.refused("job", "merge", "j", "--certificate", "j/plan", cause="FOLDER")
        self.refused("job", "merge", "j", "--certificate", "j/units/a.parts", cause="FOLDER")
        self.refused("job", "run", "j/plan", "--until-done", cause="one job's folder")


if __name__ == "__main__":
    unittest.main()
