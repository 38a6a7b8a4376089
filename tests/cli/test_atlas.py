"""The atlas: its pages match its data, its quick rows reproduce, and its checks can fail."""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KALAH_BUILD", ROOT / "build"))
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "scripts"))

from atlas_tools.certificates import certified_move, confirms_value  # noqa: E402
from atlas_tools.table import Atlas  # noqa: E402


def atlas(*arguments):
    command = [sys.executable, ROOT / "scripts/atlas", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def rows(folder):
    with (folder / "atlas.csv").open() as lines:
        return list(csv.DictReader(lines))


def solved(*options):
    command = [BUILD / "solve", *options, "--no-cache", "--format=json"]
    return json.loads(subprocess.check_output(command))


class AtlasTest(unittest.TestCase):
    def test_the_pages_match_the_data(self):
        done = atlas("check")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_headline_table_matches_the_data(self):
        data = {row.name: row for row in Atlas(ROOT / "results/atlas.csv").sorted()}
        page = (ROOT / "results/README.md").read_text()
        table = page[page.index("| start | rules |") :].split("\n\n")[0].splitlines()[2:]
        self.assertGreater(len(table), 15)
        for line in table:
            start, rules, value, pit, _, checks = line.strip("|").split("|")
            for name in re.findall(r"`(\S+)`", rules):
                row = data[re.search(r"\dx\d", start)[0] + "-" + name]
                shown = int(re.search(r"[-+]?\d+", value)[0])
                self.assertEqual(shown, row.winning_bound or row.value, line)
                self.assertEqual("at most" in value, shown == row.upper != row.lower, line)
                self.assertEqual("at least" in value, shown == row.lower != row.upper, line)
                self.assertEqual(pit.strip(), str(row.best_move or ""), line)
                for words, check in (("certificate", row.certificate), ("proved", "verified")):
                    named = words in re.sub(r"\(.*?\)", "", checks)
                    self.assertTrue(not named or row.passed(check), line)

    def test_the_rows_without_a_certificate_are_named(self):
        page = (ROOT / "results/README.md").read_text()
        exceptions = re.search(r"a certificate's check, but for (.*)", page)[1]
        named = {f"{size}-{rules}" for rules, size in re.findall(r"`(\S+)` (\dx\d)", exceptions)}
        due = [row for row in Atlas(ROOT / "results/atlas.csv").sorted() if row.certifiable]
        self.assertEqual({row.name for row in due if not row.passed(row.certificate)}, named)

    def test_quick_rows_reproduce(self):
        exact = [row for row in rows(ROOT / "results") if row["value"]]
        quick = [row for row in exact if int(row["pits"]) > 2 and float(row["seconds"]) < 0.02]
        self.assertGreater(len(quick), 20)
        for row in quick[:: len(quick) // 20]:
            command = [BUILD / "solve", *row["command"].split()[1:], "--no-cache", "--format=json"]
            result = json.loads(subprocess.check_output(command))
            self.assertEqual(result["value"], int(row["value"]), row["command"])

    def test_filling_resumes_and_a_contradiction_stops_it(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            fill = ["--results", folder, "fill", "--build", BUILD, "--pits", "2"]
            fill += ["--rules", "standard", "--no-pie", "--max-seeds"]
            self.assertEqual(atlas(*fill, "1").stderr.count("solve --rules"), 1)
            self.assertEqual(atlas(*fill, "3").stderr.count("solve --rules"), 2)
            self.assertEqual({row["checks"] for row in rows(folder)}, {"certificate naive"})

            wrong = folder / "published.tsv"
            wrong.write_text("rules\tpits\tseeds\tresult\tvalue\nstandard\t2\t2\twin\t99\n")
            self.assertIn("published is", atlas(*fill, "3", "--published", wrong).stderr)
            (folder / "atlas.md").write_text("edited")
            self.assertIn("does not match", atlas("--results", folder, "check").stderr)

    def test_only_an_exact_value_from_the_proved_checker_marks_a_row(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            header, *lines = (ROOT / "results/atlas.csv").read_text().splitlines()
            (line,) = (line for line in lines if line.startswith("standard,false,3,3,"))
            (folder / "atlas.csv").write_text(f"{header}\n{line}\n")
            value = int(rows(folder)[0]["value"])

            def enter(lower, upper, title=""):
                report = f"{title}verified standard 3,3,3/3,3,3/0,0 {lower} {upper}\r\n\r\n"
                (folder / "report").write_text(report)
                return atlas("--results", folder, "verified", folder / "report").stderr

            self.assertIn("contradicts", enter(value + 2, value + 2))
            self.assertIn("no start", enter(value, value + 2))
            self.assertIn("does not print", enter(value, value, "Replayed 5 steps\n"))
            self.assertNotIn("verified", rows(folder)[0]["checks"])
            self.assertEqual(enter(value, value), "")
            self.assertIn("verified", rows(folder)[0]["checks"].split())

    def test_the_rows_marked_verified_are_those_of_the_kept_report(self):
        report = (ROOT / "results/certificates/verified.txt").read_text().splitlines()
        marked = [row for row in rows(ROOT / "results") if "verified" in row["checks"].split()]
        self.assertGreater(len(marked), 3)
        for row in marked:
            side = ",".join([row["seeds"]] * int(row["pits"]))
            claim = f"verified {row['rules']} {side}/{side}/0,0 {row['value']} {row['value']}"
            self.assertIn(claim, report)

    def test_an_answer_is_checked_before_it_is_added(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            command = [BUILD / "solve", "--pits=3", "--seeds=2", "--no-cache", "--format=json"]
            answer = json.loads(subprocess.check_output([*command, "--best-only"]))
            value = answer["value"]

            def add(text):
                (folder / "answer").write_text(text, encoding="utf-8-sig")
                options = ["--build", BUILD, folder / "answer", "--", "--best-only"]
                return atlas("--results", folder, "add", *options).stderr

            wrong = json.dumps(answer | dict.fromkeys(("value", "lower", "upper"), value + 2))
            self.assertIn("kalah-check does not confirm", add(wrong))
            self.assertIn("not a start", add(json.dumps(answer | {"position": "2,2,2/2,2,1/0,1"})))
            for text in ("", "[]", "{}", "The first player wins"):
                self.assertIn("not one answer", add(text))
            self.assertFalse((folder / "atlas.csv").exists())

            add(json.dumps(answer))
            (row,) = rows(folder)
            self.assertEqual((row["value"], row["checks"]), (str(value), "certificate naive"))
            self.assertTrue(row["command"].endswith("--pits 3 --seeds 2 --best-only"))
            self.assertIn("contradict", add(wrong))
            add(json.dumps(answer | {"exact": False, "value": None, "upper": value + 2}))
            self.assertEqual(rows(folder), [row])

    def add(self, folder, answer, *options):
        (folder / "answer").write_text(json.dumps(answer))
        return atlas("--results", folder, "add", "--build", BUILD, *options, folder / "answer")

    def test_the_moves_are_checked_too_under_house_rules(self):
        answer = solved("--pits=3", "--seeds=3", "--rules=standard+play-on")
        wrong = json.loads(json.dumps(answer))
        worst = min(wrong["moves"], key=lambda move: move["value"])
        worst["value"] -= 2
        for options, check, refusal in (
            ([], "certificate", "kalah-check does not confirm"),
            (["--certify-within=-1"], "second-solve", f"for pit {worst['pit']}, but not with"),
        ):
            with tempfile.TemporaryDirectory() as name:
                self.assertIn(refusal, self.add(Path(name), wrong, *options).stderr)
                self.add(Path(name), answer, *options)
                self.assertIn(check, rows(Path(name))[0]["checks"])
                self.assertIn("moves' values contradict", self.add(Path(name), wrong).stderr)

    def test_certifying_fills_in_the_moves_and_needs_the_checker_to_agree(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            answer = solved("--pits=4", "--seeds=4", "--best-only")
            self.add(folder, answer, "--certify-within=-1")
            self.assertEqual(
                [(row["move_values"], row["checks"]) for row in rows(folder)],
                [("", "second-solve")],
            )

            (folder / "solve").symlink_to(BUILD.resolve() / "solve")
            (folder / "kalah-check").symlink_to("/bin/true")
            done = atlas("--results", folder, "certify", "--build", folder)
            self.assertIn("kalah-check does not confirm", done.stderr)

            atlas("--results", folder, "certify", "--build", BUILD)
            (row,) = rows(folder)
            self.assertEqual((len(row["move_values"].split()), row["checks"]), (4, "certificate"))

    def test_any_row_can_be_proved_again_and_its_transcript_kept(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            answer = solved("--pits=4", "--seeds=3", "--rules=standard")
            self.add(folder, answer, "--once")
            self.add(folder, solved("--pits=4", "--seeds=3", "--rules=standard", "--pie"), "--once")
            self.add(folder, solved("--pits=2", "--seeds=2", "--rules=beach"), "--once")

            def prove(*words):
                return atlas("--results", folder, "prove", "--build", BUILD, *words)

            options = ["--threads=1", "--checker-memory", "200M"]
            transcript = prove("standard", "4x3", "--keep", *options).stdout
            self.assertIn("kalah-check --memory 200M --journal notes proof", transcript)
            self.assertEqual((folder / "certificates/4x3-standard.txt").read_text(), transcript)
            self.assertEqual([row["checks"] for row in rows(folder)], ["certificate", "", ""])
            (command,) = re.findall(r"^\$ (.*)", transcript, re.MULTILINE)
            path = os.environ | {"PATH": str(BUILD.resolve())}
            again = subprocess.check_output(command, shell=True, cwd=folder, env=path, text=True)
            self.assertIn("verified standard 3,3,3,3/3,3,3,3/0,0 6 6", again)
            proof = (folder / "proof").read_bytes()
            self.assertIn(
                f"{len(proof)} bytes and the SHA-256 {sha256(proof).hexdigest()}", transcript
            )

            self.assertGreater(prove("--pie", "standard", "4x3").stdout.count("$ solve"), 1)
            self.assertEqual(rows(folder)[1]["checks"], "certificate")
            self.assertIn("has no certificate", prove("beach", "2x2").stderr)
            self.assertIn("no row 4x9-standard", prove("standard", "4x9").stderr)

            data = folder / "atlas.csv"
            data.write_text(data.read_text().replace(",4,3,6,6,6,", ",4,3,8,8,8,"))
            self.assertIn("does not confirm", prove("--keep", "standard", "4x3").stderr)
            self.assertEqual((folder / "certificates/4x3-standard.txt").read_text(), transcript)

    def test_a_proof_enters_a_bound_and_then_the_value(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)

            def prove(*words):
                done = atlas("--results", folder, "prove", "--build", BUILD, *words)
                return done.stderr, [(row["lower"], row["checks"]) for row in rows(folder)]

            for words, entered, kept in (
                (["--at-least=12"], ("-24", ""), False),
                (["--at-least=2"], ("2", "value-certificate"), True),
                ([], ("2", "value-certificate"), True),
                (["--at-least=10"], ("2", "value-certificate"), False),
                (["--at-least=4"], ("4", "value-certificate"), True),
                (["--best-only"], ("6", "certificate"), True),
                (["--at-least=2"], ("6", "certificate"), False),
            ):
                errors, found = prove("standard", "4x3", "--keep", *words)
                self.assertEqual((found, "not kept" in errors), ([entered], not kept), words)
                shown = {"-24": ">?<", "6": ">+6<"}.get(entered[0], ">win<")
                self.assertIn(shown, (folder / "atlas.svg").read_text())
            self.assertIn("exactly 6", (folder / "certificates/4x3-standard.txt").read_text())
            self.assertIn("written like 6x4", prove("standard", "4*3")[0])

    def test_a_bound_is_certified_only_by_a_proof_of_as_much(self):
        for game, weak, strong in (
            (["--pits=4", "--seeds=3"], 2, 4),
            (["--pits=3", "--seeds=6"], 0, -2),
        ):
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                answer = solved(*game, f"--at-least={strong}", "--certificate", folder / "proof")
                self.assertFalse(answer["exact"])
                for target in (weak, strong):
                    solved(*game, f"--at-least={target}", "--certificate", folder / "proof")
                    report = subprocess.check_output([BUILD / "kalah-check", folder / "proof"])
                    (folder / "report").write_bytes(report)
                    done = self.add(folder, answer, "--once", "--report", folder / "report")
                    self.assertEqual("does not confirm" in done.stderr, target == weak)
                self.assertEqual(rows(folder)[0]["checks"], "value-certificate")
                with tempfile.TemporaryDirectory() as other:
                    wrong = answer | dict.fromkeys(("lower", "upper"), 2 if strong > 0 else -2)
                    wrong |= {"lower": 1} if strong > 0 else {"upper": -1}
                    done = self.add(Path(other), wrong, "--once", "--report", folder / "report")
                    self.assertIn("contradicts it", done.stderr)
                # The proof was of the weaker bound alone.
                closer = {"lower": strong + 2} if strong > 0 else {"upper": answer["upper"] - 2}
                self.add(folder, answer | closer, "--once")
                self.assertEqual(rows(folder)[0]["checks"], "")

    def test_a_winner_is_certified_along_a_line_only_with_every_reply(self):
        for rules, pits, seeds, target in (("standard", 4, 3, 6), ("empty-capture", 3, 6, -1)):
            game = [f"--rules={rules}", f"--pits={pits}", f"--seeds={seeds}"]
            best = solved(*game)
            line = " ".join(best["line"].split()[:3])
            with self.subTest(line), tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                words = ["--results", folder, "prove", "--build", BUILD, rules, f"{pits}x{seeds}"]
                bound = {"lower": target} if target > 0 else {"upper": target - 1}
                answer = solved(*game, f"--at-least={target}") | {"exact": False}
                self.add(folder, answer | {"lower": -50, "upper": 50} | bound, "--once")
                for bad, cause in (("9", "is no move"), ("1,2", "written like"), ("", "written")):
                    self.assertIn(cause, atlas(*words, "--along", bad).stderr)
                if target > 0:
                    worst = str(min(best["moves"], key=lambda move: move["value"])["pit"])
                    done = atlas(*words, "--keep", "--along", worst)
                    self.assertIn("does not keep the bound", done.stderr)
                self.assertEqual(rows(folder)[0]["checks"], "")
                notes = folder / f"certificates/{pits}x{seeds}-{rules}.unfinished"
                notes.unlink(missing_ok=True)

                whole = atlas(*words, "--along", line).stdout
                (row,) = Atlas(folder / "atlas.csv").sorted()
                self.assertEqual(row.checks, "value-certificate")
                runs = re.split(r"^(?=Commit |\$ printf)", whole, flags=re.MULTILINE)[1:]
                self.assertGreater(len(runs), 6)
                for run in runs:
                    self.assertFalse(confirms_value(row, whole.replace(run, "")), run)

                notes.write_text("".join(runs[:-1]).replace("Commit", "Earlier"))
                done = atlas(*words, "--keep", "--along", line)
                self.assertIn("on trust", done.stderr)
                resumed = done.stdout
                self.assertEqual(resumed.count("Commit"), 1)
                self.assertEqual([file.read_text() for file in notes.parent.iterdir()], [resumed])

    def test_a_pie_row_of_many_turns_has_its_value_certified(self):
        answer = solved("--pits=4", "--seeds=3", "--rules=avalanche", "--pie")
        wrong = answer | dict.fromkeys(("value", "lower", "upper"), answer["value"] - 2)
        with tempfile.TemporaryDirectory() as name:
            self.assertIn("does not confirm", self.add(Path(name), wrong).stderr)
            self.add(Path(name), answer)
            (row,) = rows(Path(name))
        self.assertEqual(
            (row["turn_values"], row["checks"]), ("", "second-solve value-certificate")
        )

    def test_a_killed_check_does_not_cost_the_proof(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            prove = ["--results", folder, "prove", "--build", folder, "standard", "4x3"]
            prove += ["--best-only", "--checker-memory=200M"]
            (folder / "solve").symlink_to(BUILD.resolve() / "solve")
            (folder / "kalah-check").write_text("#!/bin/sh\nkill -9 $$\n")
            (folder / "kalah-check").chmod(0o755)
            self.assertIn("was killed\nIts work is kept", atlas(*prove).stderr)
            (folder / "solve").unlink()
            (folder / "kalah-check").unlink()
            (folder / "kalah-check").symlink_to(BUILD.resolve() / "kalah-check")
            self.assertIn("the value is exactly 6", atlas(*prove, "--threads=1").stdout)
            self.assertEqual(list((folder / "atlas").iterdir()), [])

    def test_each_kept_transcript_confirms_its_row(self):
        transcripts = list((ROOT / "results/certificates").glob("?x*.txt"))
        self.assertGreater(len(transcripts), 4)
        data = {row.name: row for row in Atlas(ROOT / "results/atlas.csv").sorted()}
        for file in transcripts:
            row, report = data[file.stem], file.read_text()
            self.assertEqual(certified_move(row, lambda _, text=report: text), row.best_move)

    def test_rows_are_compared_with_print_without_a_solver(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            self.add(folder, solved("--pits=4", "--seeds=3", "--rules=standard"), "--once")

            def compare(text):
                (folder / "print").write_text(text, encoding="utf-8-sig")
                options = ["--build", folder, "--published", folder / "print"]
                return atlas("--results", folder, "compare", *options).stderr

            table = "rules\tpits\tseeds\tresult\tvalue\r\n\r\nstandard\t4\t3\twin\t6\r\n"
            self.assertIn("published is", compare(table.replace("6", "8")))
            for bad in ("", table.splitlines()[0], table.replace("\t", ","), "Values\n" + table):
                self.assertIn("tab-separated headings", compare(bad))
            self.assertIn("line 3: a bad cell", compare(table.replace("6", "six")))
            self.assertIn("line 4: an earlier", compare(table + "standard\t4\t3\twin\t8"))
            self.assertEqual(rows(folder)[0]["checks"], "")
            self.assertEqual(compare(table.replace("6", "+6") + "\t\t\t\t\r\n"), "")
            self.assertEqual(rows(folder)[0]["checks"], "published-value")
            self.assertIn("not in the atlas", compare(table.replace("3", "4")))

            data = folder / "atlas.csv"
            data.write_text(data.read_text().replace(",4,3,6,6,6,", ",4,3,,-4,0,"))
            self.assertIn("gives -4..0; published is a win", compare(table.replace("6", "")))

    def test_an_analysis_confirms_a_bound_just_beyond_its_exact_values(self):
        answer = solved("--pits=4", "--seeds=1", "--rules=beach")
        answer |= {"exact": False, "value": None, "upper": -3}
        answer["moves"][0]["value"] = None
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for within, upper, checks in ((1, -3, []), (9, 0, []), (2, -3, ["second-method"])):
                report = f"beach rules, 4 pits, 8 seeds, exact within {within} of 0, confirmed"
                (folder / "report").write_text(report)
                self.add(folder, answer | {"upper": upper}, "--once", "--report", folder / "report")
                entered = rows(folder) if (folder / "atlas.csv").exists() else []
                self.assertEqual([row["checks"] for row in entered], checks)

    def test_rows_entered_during_a_long_solve_are_kept(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            self.add(folder, solved("--pits=2", "--seeds=2"), "--once")
            slow = Atlas(folder / "atlas.csv")
            self.add(folder, solved("--pits=2", "--seeds=3"), "--once")
            slow.put(slow.sorted()[0])
            self.assertEqual([row["seeds"] for row in rows(folder)], ["2", "3"])

    def test_a_slow_command_undoes_nothing_in_its_own_row(self):
        game = ("--pits=4", "--seeds=3", "--rules=standard")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for before, after in (["--at-least=2"], ["--best-only"]), (["--best-only"], []):
                self.add(folder, solved(*game, *before), "--once")
                slow = Atlas(folder / "atlas.csv")
                self.add(folder, solved(*game, *after), "--once")
                newer = rows(folder)
                with self.assertRaisesRegex(ValueError, "meanwhile"):
                    slow.put(slow.sorted()[0])
                self.assertEqual(rows(folder), newer)
            both = [Atlas(folder / "atlas.csv") for _ in range(2)]
            for slow, check in zip(both, ("verified", "naive"), strict=True):
                (row,) = slow.sorted()
                row.add_check(check)
                slow.put(row)
            self.assertEqual(rows(folder)[0]["checks"], "naive verified")

    def test_a_bound_keeps_its_run_and_lends_the_value_no_check(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for bound in ("--at-least=6", "--at-least=2"):
                atlas("--results", folder, "prove", "--build", BUILD, "standard", "4x3", bound)
                (row,) = rows(folder)
                self.assertEqual(row["checks"], "value-certificate")
                self.assertIn("--at-least=6", row["command"])
            self.add(folder, solved("--pits=4", "--seeds=3", "--rules=standard"), "--once")
            self.assertEqual([(row["value"], row["checks"]) for row in rows(folder)], [("6", "")])

    def test_a_checked_row_keeps_the_move_that_was_checked(self):
        answer = solved("--pits=4", "--seeds=3", "--rules=standard", "--best-only")
        with tempfile.TemporaryDirectory() as name:
            self.add(Path(name), answer)
            (before,) = rows(Path(name))
            self.add(Path(name), answer | {"best_move": 1})
            (after,) = rows(Path(name))
        self.assertNotEqual(before["best_move"], "1")
        self.assertEqual(
            (after["best_move"], after["checks"]), (before["best_move"], "certificate")
        )

    def test_a_certified_row_names_a_move_that_was_certified(self):
        answer = solved("--pits=4", "--seeds=4", "--best-only")
        values = {move["pit"]: move["value"] for move in solved("--pits=4", "--seeds=4")["moves"]}
        with tempfile.TemporaryDirectory() as name:
            self.add(Path(name), answer | {"best_move": min(values, key=values.get)})
            (row,) = rows(Path(name))
        self.assertEqual(row["checks"], "certificate")
        self.assertEqual(values[int(row["best_move"])], answer["value"])

    def test_the_second_solve_checks_the_best_move_whichever_it_finds_itself(self):
        seen = set()
        for start in (["--pits=3", "--seeds=3", "--rules=standard"], ["--pits=4", "--seeds=2"]):
            answer = solved(*start, "--best-only")
            for move in solved(*start)["moves"]:
                best = move["value"] == answer["value"]
                seen.add((best, move["extra_turn"]))
                with tempfile.TemporaryDirectory() as name:
                    claim = answer | {"best_move": move["pit"]}
                    done = self.add(Path(name), claim, "--certify-within=-1")
                self.assertIn("second-solve" if best else "best, but not with", done.stderr)
        self.assertEqual(len(seen), 4)

    def test_a_backward_analysis_confirms_only_what_lies_within_its_width(self):
        answer = solved("--pits=4", "--seeds=2", "--rules=beach")
        analyse = [
            BUILD / "kalah",
            "tablebase",
            "analyse",
            "--pits=4",
            "--max-seeds=16",
            "--no-cache",
        ]
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for options in ([], ["--confirm", "--width=1"], ["--confirm"]):
                (folder / "report").write_bytes(subprocess.check_output([*analyse, *options]))
                done = self.add(folder, answer, "--report", folder / "report")
                self.assertEqual("does not confirm" in done.stderr, options != ["--confirm"])
            self.assertEqual(rows(folder)[0]["checks"], "second-method")

    def test_a_value_entered_once_is_marked_until_the_checker_confirms_it(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            answer = solved("--pits=4", "--seeds=4")
            self.add(folder, answer, "--once")
            self.assertIn(">+2*<", (folder / "atlas.svg").read_text())
            for other in (["--seeds=3"], ["--rules=standard"], ["--best-only"], []):
                solved("--pits=4", *other, "--certificate", folder / "proof")
                report = subprocess.check_output([BUILD / "kalah-check", folder / "proof"])
                (folder / "report").write_bytes(report)
                done = self.add(folder, answer, "--once", "--report", folder / "report")
                self.assertEqual("does not confirm" in done.stderr, bool(other))
            self.assertEqual(rows(folder)[0]["checks"], "certificate")
            self.assertIn(">+2<", (folder / "atlas.svg").read_text())

    def test_a_value_is_confirmed_by_a_certificate_for_each_side(self):
        answer = solved("--pits=4", "--seeds=4", "--best-only")
        value = answer["value"]
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)

            def report(target, *options):
                start = ["--pits=4", *options, f"--at-least={target}"]
                solved(*start, "--certificate", folder / "proof")
                return subprocess.check_output([BUILD / "kalah-check", folder / "proof"])

            lower, upper = report(value), report(value + 1)
            other_game = report(value + 1, "--seeds=2", "--rules=no-capture")
            for text in (lower, upper, report(value - 2) + upper, lower + other_game):
                (folder / "report").write_bytes(text)
                done = self.add(folder, answer, "--once", "--report", folder / "report")
                self.assertIn("does not confirm", done.stderr)
            (folder / "report").write_bytes(upper + lower)
            self.add(folder, answer, "--once", "--report", folder / "report")
            self.assertEqual(rows(folder)[0]["checks"], "certificate")

    def test_each_turn_of_the_pie_rule_is_checked(self):
        answer = solved("--pits=4", "--seeds=3", "--pie")
        wrong = json.loads(json.dumps(answer))
        wrong["openings"][0]["value"] += 2
        for options, check, refusal in (
            ([], "certificate", "does not confirm the turns"),
            (["--certify-within=-1"], "second-solve", "for turn 1, but not with"),
        ):
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                self.assertIn(refusal, self.add(folder, wrong, *options).stderr)
                self.add(folder, answer, *options)
                self.assertEqual(rows(folder)[0]["checks"], check)
                self.assertIn("turns' values contradict", self.add(folder, wrong, "--once").stderr)

    def test_a_pie_row_is_certified_only_with_all_its_turns_and_their_best(self):
        answer = solved("--pits=4", "--seeds=3", "--pie")
        for fault in (
            {"openings": answer["openings"][:-1]},
            dict.fromkeys(("value", "lower", "upper"), answer["value"] - 2),
            {"moves": [move | {"value": move["value"] - 2} for move in answer["moves"]]},
        ):
            with tempfile.TemporaryDirectory() as name:
                self.assertIn("does not confirm", self.add(Path(name), answer | fault).stderr)

    def test_the_rate_of_perfect_moves(self):
        with tempfile.TemporaryDirectory() as name:
            labels = Path(name) / "labels"
            sample = [BUILD / "kalah", "sample", "--pits=4", "--count=20", "--format=json"]
            labels.write_bytes(subprocess.check_output([*sample, "--no-cache"]))
            command = [sys.executable, ROOT / "scripts/perfect-moves", "--build", BUILD, labels]
            self.assertRegex(subprocess.check_output(command, text=True), "^100.0% .* 0.00 seeds")
            hurried = [*command, "--", "--depth=1", "--tablebase-seeds=0"]
            self.assertRegex(subprocess.check_output(hurried, text=True), r"^\d\d\.\d% ")
            labels.write_text("position,value\n")
            refused = subprocess.run(command, capture_output=True, text=True)
            self.assertIn("is no sample in JSON", refused.stderr)

    def test_a_table_on_disk_serves_the_second_solve_too(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            options = ["--best-only", "--tablebase-seeds=19", "--on-disk", "--memory", "80M"]
            options += ["--cache-dir", folder]
            command = [BUILD / "solve", "--seeds=2", "--rules=no-capture", "--format=json"]
            (folder / "answer").write_bytes(subprocess.check_output([*command, *options]))
            add = [
                "add",
                "--build",
                BUILD,
                "--certify-within=-1",
                folder / "answer",
                "--",
                *options,
            ]
            done = atlas("--results", folder, *add)
            self.assertEqual(done.returncode, 0, done.stderr)
            (row,) = rows(folder)
            self.assertEqual((row["value"], row["checks"]), ("-2", "second-solve"))

    def test_the_forecast_grows_with_the_seeds(self):
        command = [sys.executable, ROOT / "scripts/forecast", "--build", BUILD, "--pits", "4"]
        command += ["--seeds", "4", "--games", "2", "--left", "16", "26", "--"]
        page = subprocess.check_output([*command, "--no-cache", "--tablebase-seeds=6"], text=True)
        small, large = (float(line.split("|")[3]) for line in page.splitlines()[2:4])
        self.assertLess(small, large)
        self.assertLess(large, float(page.split()[-4]))
        refused = subprocess.run([*command, "--threads=x"], capture_output=True, text=True)
        self.assertEqual(refused.returncode, 1)
        self.assertIn("--threads", refused.stderr)


if __name__ == "__main__":
    unittest.main()
