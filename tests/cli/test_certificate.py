"""The solver's certificates, confirmed by the checker and held against the naive solver."""

import json
import random
import re
import subprocess
import unittest

from support import BUILD, LONG_TESTS, ROOT, TIMEOUT, ProgramTest

START = ("--pits", 4, "--seeds", 4, "--rules", "standard", "--no-cache")
VERIFIED_START = ("standard", "4,4,4,4/4,4,4,4/0,0", 2, 2)


def verified(file, proof=None, memory="18G"):
    """Each claim that the checker confirms."""
    command = [BUILD / "kalah-check", "--memory", memory, file]
    done = subprocess.run(command, input=proof, capture_output=True, timeout=TIMEOUT)
    assert done.returncode == 0, done.stderr.decode()
    lines = [line.split() for line in done.stdout.decode().splitlines()]
    return [(w[1], w[2], int(w[3]), int(w[4])) for w in lines if w[:1] == ["verified"]]


def random_position(rng):
    pits = rng.randint(1, 10)
    counts = [0] * (2 * pits)
    for _ in range((50, 28, 16, 13, 11, 10, 9, 8, 8, 7)[pits - 1] - rng.randint(0, 3)):
        counts[rng.randrange(2 * pits)] += 1
    rows = (counts[:pits], counts[pits:], (rng.randint(0, 9), rng.randint(0, 9)))
    return "/".join(",".join(map(str, row)) for row in rows)


class Certificates(ProgramTest):
    def test_a_damaged_table_is_rebuilt_whenever_the_damage_shows(self):
        game = ("--pits", 4, "--rules", "standard", "--cache-dir", "d")
        # A table this large is checked only as it is read, and the solve needs none of this part.
        self.kalah("tablebase", "build", *game, "--max-seeds", 31)
        table = self.dir / "d/standard-4.table"
        damaged = bytearray(table.read_bytes())
        damaged[16 << 10] ^= 1
        for target in ("p", "/dev/stdout"):
            table.write_bytes(damaged)
            solve = ("solve", *game, "--seeds", 4, "--best-only", "--output", "out")
            process = self.start(*solve, "--certificate", target, text=False)
            piped, notices = process.communicate(timeout=TIMEOUT)
            self.assertEqual(process.returncode, 0, notices)
            self.assertIn(b"rebuilding it", notices)
            self.assertEqual(
                verified("-", piped or (self.dir / "p").read_bytes())[0], VERIFIED_START
            )
            self.kalah("tablebase", "verify", table)

    def test_every_printed_bound_is_certified_and_true(self):
        rng = random.Random(1)
        every = [
            name for name in self.kalah("rules", "--list").stdout.split() if "beach" not in name
        ]
        steps = 0
        for rules in (every + every[:4] * 6) * (20 if LONG_TESTS else 1):
            position = random_position(rng)
            asked = rng.choice(
                [(), ("--best-only",), (f"--at-least={rng.randint(-9, 9)}",), ("--depth", 3)]
            )
            tables = rng.choice(
                [(), ("--tablebase-seeds", rng.randint(0, 5))] * 2 + [("--tablebase-seeds", 0)]
            )
            options = (*asked, *tables, "--threads", rng.choice((1, 2, 8)), "--no-cache")
            options += rng.choice([(), ("--checker-memory", "32M")])
            with self.subTest(rules=rules, position=position, options=options):
                game = ("--rules", rules, "--position", position, "--certificate", "p")
                result = self.json("solve", *game, *options, status=None)
                claims = verified(self.dir / "p")
                self.assertEqual(claims[0], (rules, position, result["lower"], result["upper"]))
                alone = asked and asked[0] != "--depth"
                moves = [m for m in result["moves"] if not alone or m["pit"] == result["best_move"]]
                self.assertEqual(len(claims), 1 + len(moves))
                for move, claim in zip(moves, claims[1:], strict=True):
                    bounds = (move["lower"], move["upper"])
                    self.assertEqual(
                        claim[2:], bounds if move["extra_turn"] else (-bounds[1], -bounds[0])
                    )
                naive = [BUILD / "naive", rules, *(claim[1] for claim in claims)]
                for claim, value in zip(
                    claims, subprocess.check_output(naive).split(), strict=True
                ):
                    self.assertTrue(claim[2] <= int(value) <= claim[3], claim)
                steps += result["certificate"]["steps"]
        self.assertGreater(steps, 5000)

    def test_the_pie_rule_is_certified_in_one_file(self):
        rng = random.Random(2)
        every = [
            name for name in self.kalah("rules", "--list").stdout.split() if "beach" not in name
        ]
        for rules in every * (5 if LONG_TESTS else 1):
            pits, seeds = rng.choice(
                [(1, 1), (1, 7), (2, 1), (2, 2), (2, 5), (3, 2), (3, 3), (4, 1)]
            )
            pie = rng.choice(["turn", "move"])
            asked = rng.choice([(), (), ("--best-only",), ("--at-least", 1), ("--depth", 2)])
            options = (*asked, "--tablebase-seeds", rng.randint(0, 3), "--no-cache")
            options += rng.choice([(), ("--checker-memory", "18M")])
            game = ("--rules", rules, "--pits", pits, "--seeds", seeds, "--pie-after", pie)
            with self.subTest(game=game, options=options):
                result = self.json("solve", *game, *options, "--certificate", "p", status=None)
                lower, upper = result["lower"], result["upper"]
                claim = (f"{rules}+pie-{pie}", result["position"], lower, upper)
                self.assertEqual(verified(self.dir / "p"), [claim])
                exact = self.json("solve", *game, "--no-cache")["value"]
                self.assertTrue(lower <= exact <= upper)
                self.assertTrue(lower == upper or "--depth" in asked)

    def test_a_pie_certificate_says_what_it_leaves_out(self):
        game = ("solve", "--pits", 4, "--seeds", 3, "--pie", "--no-cache", "--tablebase-seeds", 3)
        self.kalah(*game, "--checkpoint", "c")
        text = self.kalah(*game, "--checkpoint", "c", "--certificate", "p").stdout
        self.assertIn("but not the best move", text)
        self.assertIn("rests on the checkpoint", text)
        done = self.kalah(*game, "--depth", 2, "--certificate", "p", status=3)
        self.assertIn("upper bound is weaker", done.stderr)

    def test_the_first_turns_spill_into_parts_for_a_small_checker(self):
        game = ("--rules", "avalanche", "--pits", 6, "--seeds", 2, "--pie", "--tablebase-seeds", 2)
        options = ("--no-cache", "--certificate", "p", "--checker-memory", "17M")
        result = self.json("solve", *game, *options)
        self.assertGreater((self.dir / "p").read_bytes().count(b"lemma "), 5)
        self.assertEqual(verified(self.dir / "p", memory="17M")[0][2:], (result["value"],) * 2)

    def test_saved_bounds_guide_a_proof_but_are_no_leaves(self):
        self.kalah("solve", *START, "--checkpoint", "c")
        self.kalah("book", "build", *START, "--turns", 3, "--output", "b")
        for saved in (("--checkpoint", "c"), ("--book", "b")):
            for parts in ((), ("--checker-memory", "17M")):
                result = self.json("solve", *START, *saved, "--certificate", "p", *parts)
                self.assertTrue(result["sources"])
                self.assertEqual(verified(self.dir / "p")[0], VERIFIED_START)

    def test_a_merged_job_is_certified(self):
        self.kalah("job", "split", "j", *START[:-1], "--units", 4)
        while not self.json("job", "merge", "j", status=None)["job"]["done"]:
            self.kalah("job", "run", "j")
        self.kalah("job", "merge", "j", "--checkpoint", "c")
        resumed = ("solve", *START, "--best-only", "--checkpoint", "c")
        self.assertEqual(self.json(*resumed)["nodes"], 0)
        self.kalah(*resumed, "--certificate", "p")
        self.assertEqual(verified(self.dir / "p")[0], VERIFIED_START)

    def test_large_proofs_in_little_memory_and_with_solitaire_bounds(self):
        for game in (
            ("--pits", 4, "--seeds", 6),
            ("--pits", 5, "--seeds", 2, "--rules", "no-capture"),
        ):
            small = ("--memory", "26M", "--threads", 1, "--no-cache", "--certificate", "p")
            result = self.json("solve", *game, *small)
            self.assertEqual(verified(self.dir / "p")[0][2:], (result["value"],) * 2)
        self.assertNotIn(b"solitaire 0\n", (self.dir / "p").read_bytes())

    def test_a_proof_is_cut_to_fit_the_checker(self):
        for game, threads in (
            (("--pits", 4, "--seeds", 6), 1),
            (("--pits", 4, "--seeds", 6, "--best-only"), 16),
            (("--pits", 5, "--seeds", 4, "--at-least", 1, "--tablebase-seeds", 0), 64),
            (("--pits", 4, "--seeds", 4, "--rules", "no-capture", "--best-only"), 2),
            (
                ("--position", "0,0,0,1,0,1,0,1,2,1/80,1,0,1,0,2,0,1,1,1", "--tablebase-seeds", 2),
                64,
            ),
        ):
            with self.subTest(game=game):
                solve = ("solve", *game, "--no-cache", "--threads", threads, "--certificate", "p")
                result = self.json(*solve, "--checker-memory", "17M")
                proof = (self.dir / "p").read_bytes()
                steps = [int(n) for n in re.findall(rb"\nsteps (\d+) \d+\n", proof)]
                self.assertGreater(len(steps), 1)
                self.assertEqual(sum(steps), result["certificate"]["steps"])
                self.assertEqual(len(proof), result["certificate"]["bytes"])
                claim = verified("-", proof, "17M")[0]
                self.assertEqual(claim[2:], (result["lower"], result["upper"]))

    def test_too_little_memory_for_the_checker_is_refused_with_the_least(self):
        for tables in ((), ("--tablebase-seeds", 20)):
            solve = ("solve", *START, *tables, "--certificate", "p", "--checker-memory")
            refusal = self.kalah(*solve, "1M", status=2).stderr
            least = int(re.search(r"at least (\d+)M", refusal)[1])
            self.refused(*solve, f"{least - 1}M", cause=f"at least {least}M")
            self.kalah(*solve, f"{least}M")
            self.assertEqual(verified(self.dir / "p", memory=f"{least}M")[0], VERIFIED_START)
        self.refused("solve", "--checker-memory", "1G", cause="--certificate")

    def test_parts_end_with_the_pipe_that_takes_them(self):
        solve = ("solve", "--pits", 4, "--seeds", 6, "--no-cache", "--threads", 4)
        process = self.start(*solve, "--certificate", "-", "--checker-memory", "17M", text=False)
        process.stdout.close()
        self.assertNotEqual(process.wait(timeout=TIMEOUT), 0)

    def test_interrupted_parts_confirm_nothing(self):
        game = ("--pits", 4, "--seeds", 4, "--rules", "no-capture", "--tablebase-seeds", 6)
        parts = ("--certificate", "-", "--checker-memory", "17M", "--threads", 3)
        process = self.start("solve", *game, "--no-cache", *parts, text=False, bufsize=0)
        first = process.stdout.read(1)  # The rest is far more than a pipe holds.
        process.terminate()
        rest, notices = process.communicate(timeout=TIMEOUT)
        self.assertIn(b"stopped before the certificate was complete", notices)
        with self.assertRaisesRegex(AssertionError, "cut short"):
            verified("-", first + rest)

    def test_a_killed_writer_goes_on_from_its_parts(self):
        game = ("--pits", 4, "--seeds", 4, "--rules", "no-capture", "--tablebase-seeds", 6)
        solve = ("solve", *game, "--no-cache", "--best-only", "--threads", 1)
        solve += ("--certificate", "p", "--checker-memory", "17M")
        process = self.start(*solve)
        while sum(draft.stat().st_size for draft in self.dir.glob(".p.parts.*")) < 200_000:
            self.assertIsNone(process.poll())
        process.kill()
        process.wait()
        (draft,) = self.dir.glob(".p.parts.*")
        draft.write_bytes(draft.read_bytes()[:-1])  # The last part is torn.
        saved = draft.read_bytes()
        done = self.kalah(*solve, "--format", "json")
        self.assertIn("going on from the parts", done.stderr)
        result = json.loads(done.stdout)
        self.assertEqual(verified(self.dir / "p", memory="17M")[0][2:], (result["value"],) * 2)
        self.assertEqual([file.name for file in self.dir.iterdir()], ["p"])

        draft.write_bytes(saved)
        self.assertIn("do not suit", self.kalah(*solve[:-1], "18M").stderr)
        self.assertEqual(verified(self.dir / "p")[0][2:], (result["value"],) * 2)

    def test_bulk_proofs_are_written_under_every_rule_that_has_them(self):
        for rules in ("empty-capture+skip-origin", "standard+seed-stays+play-on", "standard"):
            game = ("--rules", rules, "--pits", 6, "--seeds", 3, "--best-only", "--no-cache")
            for options in (("--tablebase-seeds", 10), ("--checker-memory", "18M")):
                result = self.json("solve", *game, *options, "--certificate", "p")
                self.assertEqual(verified(self.dir / "p")[0][2:], (result["value"],) * 2)

    def test_boards_too_wide_for_a_key(self):
        for position in (
            "0,0,0,0,0,0,1,1,2,1/2,1,0,0,1,0,0,0,0,170",
            "0,0,0,0,1,0,2,1/1,1,0,1,0,0,0,90",
            "0,0,0,1,0,1,0,1,2,1/80,1,0,1,0,2,0,1,1,1",
        ):
            solve = ("solve", "--position", position, "--best-only", "--tablebase-seeds", 2)
            value = self.json(*solve, "--certificate", "p")["value"]
            self.assertEqual(verified(self.dir / "p")[0][2:], (value, value))

    def test_a_proof_goes_down_a_pipe(self):
        process = self.start("solve", *START, "--certificate", "-", text=False)
        proof, report = process.communicate(timeout=TIMEOUT)
        self.assertEqual(verified("-", proof)[0], VERIFIED_START)
        self.assertIn(b"Value +2", report)

    def test_an_interrupted_solve_leaves_the_earlier_file(self):
        (self.dir / "p").write_text("earlier")
        process = self.start("solve", "--seeds", 6, "--no-cache", "--certificate", "p")
        while not list(self.dir.glob("*.draft")):
            self.assertIsNone(process.poll())
        process.terminate()
        process.communicate(timeout=TIMEOUT)
        self.assertEqual([(f.name, f.read_text()) for f in self.dir.iterdir()], [("p", "earlier")])

    def test_what_cannot_be_certified_is_refused(self):
        self.refused("solve", "--rules", "beach", "--certificate", "p", cause="can cycle")
        late = ("--position", "1,2/2,2", "--pie", "--certificate", "p")
        self.refused("solve", *late, cause="only to a start")
        self.refused("solve", "--certificate", "no/p", cause="cannot write no/p", status=1)
        self.refused("solve", "--certificate", "p", "--checkpoint", "p", cause="would replace")

    def test_the_published_certificates_hold(self):
        boards = {"6x4-empty-capture": 10, "6x4-standard": 8}
        if LONG_TESTS:
            boards |= {"6x5-empty-capture": 12, "6x5-standard": 10}
        for board, value in boards.items():
            row = ",".join(board[2] * 6)
            claim = (board[4:], f"{row}/{row}/0,0", value, value)
            self.assertEqual(
                verified(ROOT / "results" / "certificates" / f"{board}.proof")[0], claim
            )


if __name__ == "__main__":
    unittest.main()
