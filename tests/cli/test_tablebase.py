"""`kalah tablebase`, and what `solve` does with its cache."""

import csv
import json
import unittest
from pathlib import Path

from support import ProgramTest

SOLVE = ("solve", "--pits", 4, "--seeds", 3, "--rules", "standard", "--tablebase-seeds", 12)
BUILD_TABLE = ("tablebase", "build", "--pits", 4, "--rules", "standard", "--max-seeds")


class Tablebase(ProgramTest):
    def test_build_extend_list_and_verify(self):
        self.refused("tablebase", "verify", cause="no endgame tables", status=1)
        self.assertEqual(self.json(*BUILD_TABLE, 8)["max_seeds"], 8)
        table = self.json(*BUILD_TABLE, 12)
        self.assertAlmostEqual(Path(table["file"]).stat().st_size, table["bytes"], delta=256)
        self.kalah("tablebase", "build", "--pits", 3, "--max-seeds", 5)
        self.assertEqual(len(self.json_lines("tablebase", "info")), 2)
        self.assertEqual(self.json("tablebase", "info", "--pits", 4), table)
        self.assertEqual(
            self.json("tablebase", "verify", table["file"]), table | {"verified": True}
        )

    def test_a_damaged_table_fails_verification_and_is_rebuilt(self):
        file = Path(self.json(*BUILD_TABLE, 12)["file"])
        data = bytearray(file.read_bytes())
        data[len(data) // 2] ^= 1
        file.write_bytes(data)
        self.refused("tablebase", "verify", cause=file.name, status=1)
        done = self.kalah(*SOLVE)
        self.assertIn(file.name, done.stderr)
        self.assertIn("wins by 6", done.stdout)
        self.kalah("tablebase", "verify")

    def test_an_unwritable_cache_fails_only_a_build(self):
        (self.dir / "file").touch()
        done = self.kalah(*SOLVE, "--cache-dir", "file/cache")
        self.assertIn("warning", done.stderr)
        self.assertIn("wins by 6", done.stdout)
        self.refused(*BUILD_TABLE, 8, "--cache-dir", "file/cache", cause="file/cache", status=1)

    def test_no_cache_keeps_nothing(self):
        self.kalah(*SOLVE, "--no-cache")
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_two_runs_share_a_cache(self):
        for process in [self.start(*SOLVE) for _ in range(2)]:
            out, err = process.communicate()
            self.assertEqual(("wins by 6" in out, err), (True, ""))
        self.kalah("tablebase", "verify")

    def test_a_folder_name_stays_text(self):
        name = '=1+1,"x"'
        self.assertTrue(self.json(*BUILD_TABLE, 4, "--cache-dir", name)["file"].startswith(name))
        text = self.kalah("tablebase", "info", "--cache-dir", name, "--format", "csv").stdout
        (row,) = csv.DictReader(text.splitlines())
        self.assertTrue(row["file"].startswith("'" + name), row)

    def test_a_table_past_the_memory_is_refused(self):
        self.refused("tablebase", "build", "--max-seeds", 60, cause="memory")


class OnDisk(ProgramTest):
    GAME = ("--rules", "no-capture")
    BUILD = ("tablebase", "build", *GAME, "--max-seeds", 18)
    SOLVE = ("solve", *GAME, "--position", "2,2,2,1,1,2/2,2,2,1,1,2")
    PAGED = ("--on-disk", "--memory", "72M")

    def test_a_table_past_the_memory_is_the_same_table(self):
        self.refused(*self.BUILD, *self.PAGED[1:], cause="memory")
        on_disk = Path(self.json(*self.BUILD, *self.PAGED)["file"])
        in_memory = Path(self.json(*self.BUILD, "--cache-dir", "other")["file"])
        self.assertTrue(on_disk.read_bytes() == (self.dir / in_memory).read_bytes())

    def test_a_solve_builds_it_reads_it_and_rebuilds_it_if_damaged(self):
        moves = self.json(*self.SOLVE, "--no-cache", "--tablebase-seeds", 8)["moves"]

        def solve():
            options = (*self.PAGED, "--tablebase-seeds", 18, "--format", "json")
            done = self.kalah(*self.SOLVE, *options)
            answer = json.loads(done.stdout)
            self.assertEqual(answer["tablebase_seeds"], 18)
            self.assertEqual([m["value"] for m in answer["moves"]], [m["value"] for m in moves])
            return done.stderr

        solve()
        file = Path(self.json("tablebase", "info")["file"])
        made = file.stat()
        solve()
        self.assertEqual(file.stat().st_mtime_ns, made.st_mtime_ns)
        with file.open("r+b") as table:
            table.seek(made.st_size // 2)
            table.write(bytes(made.st_size // 3))
        self.assertIn("damaged", solve())
        self.kalah("tablebase", "verify")

    def test_a_stopped_build_leaves_the_earlier_table(self):
        table = self.json(*self.BUILD[:-1], 8)
        self.kalah(*self.BUILD, *self.PAGED, "--time", "1ms", status=3)
        self.assertEqual(self.json("tablebase", "info"), table)
        self.assertEqual(len(list(Path(table["file"]).parent.iterdir())), 1)

    def test_what_cannot_work_is_refused(self):
        for seeds in (90, 255):
            self.refused(*self.BUILD[:-1], seeds, "--on-disk", cause="of disk")
        self.refused(*self.BUILD[:-1], 22, *self.PAGED, cause="memory even on disk")
        self.refused(*self.BUILD, "--on-disk", "--no-cache", cause="--no-cache")
        self.refused(*self.SOLVE, "--on-disk", cause="its size")
        (self.dir / "file").touch()
        self.refused(*self.BUILD, *self.PAGED, "--cache-dir", "file/x", cause="file/x", status=1)


if __name__ == "__main__":
    unittest.main()
