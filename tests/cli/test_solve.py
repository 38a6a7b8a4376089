"""`solve` and `kalah perft` on one position: results, budgets, signals, output and bad input."""

import contextlib
import csv
import os
import pty
import resource
import signal
import subprocess
import time
import unittest

from support import BUILD, ProgramTest, reference

SMALL = ("--pits", 4, "--seeds", 3, "--rules", "standard")
ENDLESS = ("--pits", 8, "--seeds", 8, "--tablebase-seeds", 0, "--memory", "200M")


class Results(ProgramTest):
    def test_json(self):
        start = "3,3,3,3/3,3,3,3/0,0"
        result = self.json("solve", *SMALL)
        expected = {"schema": 1, "rules": "standard", "pits": 4, "position": start, "exact": True}
        expected |= {"value": 6, "lower": 6, "upper": 6, "best_move": 2}
        self.assertEqual({key: result[key] for key in expected}, expected)
        first = {"pit": 1, "value": -6, "lower": -6, "upper": -6, "extra_turn": False}
        self.assertEqual(result["moves"][0], first)
        self.assertEqual([m["pit"] for m in result["moves"] if m["extra_turn"]], [2])
        self.assertLessEqual({"nodes", "seconds", "threads", "tablebase_seeds"}, set(result))

        end = self.json("solve", *SMALL, "--moves", result["line"])
        self.assertEqual((abs(end["value"]), end["best_move"], end["moves"]), (6, None, []))

    def test_text_is_for_a_person(self):
        text = self.kalah("solve", *SMALL).stdout
        for part in ("standard rules", "the player to move wins by 6", "A perfect game:"):
            self.assertIn(part, text)
        self.assertRegex(text, r"\n +2-\d +\+6 +best, extra turn\n")
        board = self.kalah("solve", "--position", "1,2,3/4,5,6/7,8").stdout
        self.assertRegex(
            board, r"\[ 6\] \[ 5\] \[ 4\].*\n \[  8\] +\[  7\]\n +\[ 1\] \[ 2\] \[ 3\]"
        )

    def test_csv_keeps_a_short_game_from_becoming_a_date(self):
        text = self.kalah("solve", "--position", "2,1/1,0", "--format", "csv").stdout
        (row,) = csv.DictReader(text.splitlines())
        self.assertRegex(row["line"], r"^'\d-\d")
        end = self.json("solve", "--position", row["position"], "--moves", row["line"])
        self.assertEqual((abs(end["value"]), end["moves"]), (abs(int(row["value"])), []))

    def test_solve_is_kalah_solve(self):
        command = [BUILD / "solve", *map(str, SMALL), "--no-cache", "--format=json"]
        self.assertIn('"value":6,', subprocess.check_output(command, text=True))

    def test_best_only_and_ordering(self):
        for ordering in ("learned", "plain", "shuffled"):
            result = self.json("solve", *SMALL, "--best-only", "--ordering", ordering)
            self.assertEqual((result["value"], result["best_move"], result["line"]), (6, 2, ""))

    def test_at_least(self):
        for target, holds in ((-4, True), (6, True), (7, False)):
            result = self.json("solve", *SMALL, "--at-least", target)
            self.assertIs(result["holds"], holds)
            self.assertTrue(target <= result["lower"] <= 6 if holds else result["upper"] == 6)

    def test_pie(self):
        result = self.json("solve", *SMALL, "--pie")
        values = {}
        for opening in result["openings"]:
            after = self.json("solve", *SMALL, "--best-only", "--moves", opening["turn"])
            values[opening["turn"]] = -after["value"]
            self.assertEqual(opening["value"], -after["value"])
            self.assertEqual(opening["swap"], opening["value"] > 0)
        self.assertEqual(list(values), ["1", "2-1", "2-3", "2-4", "3", "4"])
        nearest = min(map(abs, values.values()))
        self.assertEqual(result["value"], -nearest)
        self.assertEqual(result["fairest"], [t for t, v in values.items() if abs(v) == nearest])
        self.assertRegex(self.kalah("solve", *SMALL, "--pie").stdout, r"2-4 +\+6 +swaps\n")

    def test_perft(self):
        for row in reference("perft.tsv")[::25]:
            options = [f"--{key}={row[key]}" for key in ("rules", "position", "depth")]
            self.assertEqual(self.kalah("perft", *options).stdout, row["count"] + "\n")
            self.assertEqual(self.json("perft", *options)["count"], int(row["count"]))


class Stopping(ProgramTest):
    def assert_unproven(self, result):
        self.assertEqual((result["exact"], result["value"]), (False, None))
        self.assertLess(result["lower"], result["upper"])

    def test_a_budget_gives_bounds_and_status_3(self):
        for budget in (("--time", "100ms"), ("--depth", 3)):
            result = self.json("solve", *ENDLESS, *budget, status=3)
            self.assert_unproven(result)
            self.assertIn(result["best_move"], range(1, 9))
        text = self.kalah("solve", *ENDLESS, "--depth", 3, status=3).stdout
        self.assertIn("not exact", text)
        self.assertNotIn("wins", text)

    def test_a_small_depth_means_little_work(self):
        result = self.json("solve", *ENDLESS, "--depth", 4, "--threads", 1, status=3)
        self.assertLess(result["nodes"], 100_000)

    def test_a_signal_ends_live_progress_and_prints_what_is_known(self):
        self.env["TERM"] = "xterm"
        for number in (signal.SIGINT, signal.SIGTERM):
            screen, terminal = pty.openpty()
            process = self.start("solve", *ENDLESS, "--time", 60, stderr=terminal)
            os.close(terminal)
            shown = os.read(screen, 1000)
            process.send_signal(number)
            self.assertIn("Interrupted", process.communicate(timeout=20)[0])
            self.assertEqual(process.returncode, 130)
            with contextlib.suppress(OSError):
                shown += os.read(screen, 100_000)
            os.close(screen)
            self.assertRegex(shown, rb"^[^\n]*\d%[^\n]*\r\x1b\[K$")


class Writing(ProgramTest):
    def test_a_failed_write_keeps_the_earlier_file(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

        file = self.dir / "out.txt"
        self.assertEqual(self.kalah("solve", *SMALL, "--no-cache", "--output", file).stdout, "")
        earlier = file.read_text()
        self.assertIn("wins by 6", earlier)
        command = ("solve", "--pits", 2, "--no-cache", "--output", file)
        self.refused(*command, cause="out.txt", status=1, preexec_fn=limit)
        self.assertEqual((file.read_text(), list(self.dir.iterdir())), (earlier, [file]))

    def test_a_bad_output_path_fails_before_the_work(self):
        self.refused("solve", *ENDLESS, "--output", "no/such", cause="no/such", status=1)

    def test_a_failed_write_to_standard_output(self):
        unread, closed = os.pipe()
        os.close(unread)
        with open("/dev/full", "w") as full, open(closed, "w") as broken:
            for out in (full, broken):
                for command in (("solve", *SMALL), ("--help",)):
                    done = self.kalah(*command, stdout=out, status=1)
                    self.assertIn("cannot write to standard output", done.stderr)


class BadInput(ProgramTest):
    def test_each_is_refused_at_once_with_its_cause(self):
        started = time.monotonic()
        for arguments, cause in {
            "--position 4,4/4": "differ in length",
            "--position 4,x/4,4": "'x'",
            "--position 200,0/0,56": "255",
            "--pits 11": "1 to 10",
            "--pits 0x4": "not a whole number",
            "--seeds 22": "255",
            "--seeds 99999999999999999999": "limit",
            "--moves 3-3": "move 2",
            "--rules wari": "--rules: unknown rules 'wari': choose from empty-capture",
            "--format xml": "json",
            "--position 1/1 --seeds 2": "--seeds",
            "--position 1/1 --pits 2": "contradicts",
            "--input a --position 1/1": "--position",
            "--input a --checkpoint b": "--checkpoint",
            "--pie --moves 1": "--pie",
            "--no-cache --cache-dir a": "--no-cache",
            "--checkpoint-interval 1s": "--checkpoint",
            "--checkpoint a --output ./a": "would replace",
            "--seeds 2 --seeds 3": "--seeds",
            "--threads 0": "--threads",
            "--time 0": "more than zero",
            "--time nan": "--time",
            "--time 3x": "30s",
            "--depth -1": "--depth",
            "--memory 4Q": "4G",
            "--memory 1K": "memory",
            "--bogus": "--bogus",
        }.items():
            with self.subTest(arguments):
                self.refused("solve", *arguments.split(), cause=cause)
        self.assertLess(time.monotonic() - started, 30)
        self.refused(cause="solve")
        self.refused("tablebase", cause="build, info, verify")
        self.refused("perft", cause="--depth")


if __name__ == "__main__":
    unittest.main()
