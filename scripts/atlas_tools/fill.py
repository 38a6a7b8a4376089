"""Solves the atlas's rows."""

import math
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from .certificates import confirms_value
from .checks import Checker
from .solver import Answer, solve, sweep
from .table import Atlas, Key, Row, start_options, start_position

MOST_TURNS_LISTED = 30
CHECKS_OF_MOVES = {"certificate", "second-solve", "second-method"}
MOVES_OVER_VALUE = 4  # About how many times as long every move's value takes.


def listed(entries: list[Answer], name: str) -> str:
    """Empty unless every entry's value is proven."""
    if any(entry["value"] is None for entry in entries):
        return ""
    return " ".join(f"{entry[name]}:{entry['value']}" for entry in entries)


def start_of(answer: Answer) -> Key:
    seeds = int(answer["position"].split("/")[0].split(",")[0])
    key = (answer["rules"], answer.get("pie", False), answer["pits"], seeds)
    if answer["position"] != start_position(key):
        raise ValueError(f"{answer['position']} is not a start")
    return key


class Filler:
    def __init__(self, atlas: Atlas, build: Path, checker: Checker) -> None:
        self.atlas = atlas
        self.build = build
        self.checker = checker

    def fill(self, rules: str, pits: int, max_seeds: int, seconds: float, pie: bool) -> None:
        """Goes up in seeds until a start is not solved within the budget."""
        keys = [(rules, False, pits, n) for n in range(1, min(max_seeds, 255 // (2 * pits)) + 1)]
        if rules != "beach":
            self.sweep(keys, seconds / 20, [], while_cheap=True)
        self.sweep(keys, seconds, [] if rules == "beach" else ["--best-only"])
        # Valuing every first turn costs some tens of times the value alone.
        rows = filter(None, map(self.atlas.rows.get, keys))
        quick = [row for row in rows if row.value is not None and row.seconds < seconds / 20]
        self.sweep([(rules, True, pits, row.seeds) for row in quick if pie], seconds, [])

    def sweep(
        self, keys: list[Key], budget: float, options: list[str], while_cheap: bool = False
    ) -> None:
        """Enters the starts that are missing, up to the first that is not solved."""
        missing = []
        for key in keys:
            old = self.atlas.rows.get(key)
            if old and self.checker.check(old):
                self.atlas.put(old)
            if old is None or old.value is None:
                if old and old.budget >= budget:
                    break
                missing.append(key)
        if not missing:
            return
        limit = ["--time", f"{budget:g}s"]
        for answer in sweep(self.build, missing, options + limit):
            if not while_cheap or listed(answer["moves"], "pit"):
                self.add(answer, options if answer["exact"] else options + limit, budget)

    def certify(self, seconds: float) -> None:
        """Certifies the rows that took no longer, quickest first, and tries for their moves."""
        for row in sorted(self.atlas.rows.values(), key=lambda row: row.seconds):
            if not row.certifiable or row.seconds > seconds:
                continue
            if row.value is not None and not row.move_values:
                limit = f"--time={MOVES_OVER_VALUE * max(1, row.seconds):g}s"
                command = [str(self.build / "solve"), "--no-cache", *start_options(row.key)]
                if listed((answer := solve(command, limit))["moves"], "pit"):
                    self.add(answer, [], row.budget)
                    continue
            if self.checker.confirm(row):
                self.atlas.put(row)

    def compare(self) -> None:
        """Marks the rows that are in print, without solving."""
        for row in self.atlas.sorted():
            if self.checker.check(row):
                self.atlas.put(row)
        for key in sorted(self.checker.published.keys() - self.atlas.rows.keys()):
            print(f"not in the atlas: {shlex.join(start_options(key))}", file=sys.stderr)

    def add_proven(self, answer: Answer, options: list[str], report: str) -> Row:
        """Enters what a solve with a certificate found. A bound need not be its row's best."""
        asked = [word for word in options if not word.startswith("--checker-memory")]
        whole = report if answer["exact"] else None
        row = self.add(answer, asked, math.ceil(answer["seconds"]), whole, once=True)
        if confirms_value(row, report) and row.value is None:
            row.add_check(row.certificate)
            self.atlas.put(row)
        return row

    def add(
        self,
        answer: Answer,
        options: Sequence[str],
        budget: float,
        report: str | None = None,
        once: bool = False,
    ) -> Row:
        """Checks and enters what `solve` answered for a start, when given `options` as well."""
        key = start_of(answer)
        lower, upper = answer["lower"], answer["upper"]
        self.atlas.read()  # Another command may have entered the row during a long solve.
        if old := self.atlas.rows.get(key):
            lower, upper = max(lower, old.lower), min(upper, old.upper)
            if lower > upper:
                raise ValueError(f"the new bounds contradict those of {old.command}")
            if old.value is not None and not answer["exact"]:
                return old
        turns = answer.get("openings", [])
        row = Row(
            *key,
            value=lower if lower == upper else None,
            lower=lower,
            upper=upper,
            best_move=answer["best_move"] if answer["exact"] else None,
            move_values=listed(answer["moves"], "pit"),
            turn_values=listed(turns, "turn") if len(turns) <= MOST_TURNS_LISTED else "",
            nodes=answer["nodes"],
            seconds=round(answer["seconds"], 3),
            budget=budget,
            checks="",
            command=shlex.join(["solve", *start_options(key), *options]),
        )
        if old and (old.lower, old.upper) == (lower, upper) != (answer["lower"], answer["upper"]):
            # The row goes on naming the run that gave its bounds.
            row.nodes, row.seconds, row.command = old.nodes, old.seconds, old.command
        if old and (old.value, old.winning_bound) == (row.value, row.winning_bound):
            row.checks = old.checks
            if row.move_values == old.move_values:
                row.best_move = old.best_move or row.best_move  # The checks were of that one.
        if old and old.turn_values and row.turn_values != old.turn_values:
            raise ValueError(f"the turns' values contradict those of {old.command}")
        if old and row.move_values != old.move_values:
            if row.move_values and old.move_values:
                raise ValueError(f"the moves' values contradict those of {old.command}")
            if old.move_values:
                return old
            # These must now bear out the moves too.
            row.checks = " ".join(sorted(set(row.checks.split()) - CHECKS_OF_MOVES))
        self.checker.check(row, report, None if once else answer["tablebase_seeds"])
        self.atlas.put(row)
        print(f"{row.command}: {lower}..{upper}, {row.seconds} s, {row.checks}", file=sys.stderr)
        return row
