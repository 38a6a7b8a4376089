"""Solves and cross-checks the atlas's rows."""

import csv
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

from .table import Atlas, Key, Row

# The naive solver keeps every board that it meets, and under beach sweeps them many times.
NAIVE_BOARDS = 3e6
NAIVE_BEACH_BOARDS = 5e4
MOST_TURNS_LISTED = 30


def listed(entries: list[dict[str, Any]], name: str) -> str:
    """Empty unless every entry's value is proven."""
    if any(entry["value"] is None for entry in entries):
        return ""
    return " ".join(f"{entry[name]}:{entry['value']}" for entry in entries)


class Filler:
    def __init__(self, atlas: Atlas, build: Path, seconds: float, published: Path | None) -> None:
        self.atlas = atlas
        self.build = build
        self.seconds = seconds
        self.published: dict[Key, dict[str, str]] = {}
        if published:
            with published.open(encoding="utf-8-sig", newline="") as lines:
                for row in csv.DictReader(lines, delimiter="\t"):
                    self.published[row["rules"], False, int(row["pits"]), int(row["seeds"])] = row

    def fill(self, rules: str, pits: int, max_seeds: int, pie: bool) -> None:
        """Goes up in seeds until a start is not solved within the budget."""
        for seeds in range(1, min(max_seeds, 255 // (2 * pits)) + 1):
            row = self.row((rules, False, pits, seeds))
            if row is None or row.value is None:
                return
            # Valuing every first turn costs some tens of times the value alone.
            if pie and row.seconds < self.seconds / 20:
                with_pie = self.row((rules, True, pits, seeds))
                pie = with_pie is not None and with_pie.value is not None

    def solve(self, options: list[str], seconds: float) -> dict[str, Any] | None:
        """None if the start is refused, as one with too many first turns for the pie rule is."""
        command = [str(self.build / "solve"), *options, "--no-cache", "--format", "json"]
        done = subprocess.run(
            [*command, "--time", f"{seconds}s"], capture_output=True, text=True, check=False
        )
        if done.returncode == 2 and "--pie" in options:
            return None
        if done.returncode not in (0, 3):
            raise ValueError(f"{' '.join(command)} failed: {done.stderr.strip()}")
        result: dict[str, Any] = json.loads(done.stdout)
        return result

    def budget(self, key: Key) -> float:
        """A start that is far out of reach, by its column's growth, gets a tenth: for bounds."""
        rules, pie, pits, seeds = key
        last, before = (self.atlas.rows.get((rules, pie, pits, seeds - n)) for n in (1, 2))
        if last is None or before is None:
            return self.seconds
        expected = last.seconds**2 / max(before.seconds, 0.01)
        return self.seconds / 10 if expected > 4 * self.seconds else self.seconds

    def row(self, key: Key) -> Row | None:
        old = self.atlas.rows.get(key)
        budget = self.budget(key)
        if old and (old.value is not None or old.budget >= budget):
            if self.cross_check(old, None):
                self.atlas.put(old)
            return old
        rules, pie, pits, seeds = key
        options = ["--rules", rules, "--pits", str(pits), "--seeds", str(seeds)] + ["--pie"] * pie
        smaller = self.atlas.rows.get((rules, pie, pits, seeds - 1))
        costly = smaller and smaller.seconds >= min(self.seconds / 100, 2)
        if costly and not pie and rules != "beach":
            options.append("--best-only")
        result = self.solve(options, budget)
        if result is None:
            return None
        if not result["exact"]:
            options += ["--time", f"{budget:g}s"]
        lower, upper = result["lower"], result["upper"]
        if old:
            lower, upper = max(lower, old.lower), min(upper, old.upper)
        if lower > upper:
            raise ValueError(f"{key}: the new bounds contradict those in the atlas")
        turns = result.get("openings", [])
        row = Row(
            *key,
            value=lower if lower == upper else None,
            lower=lower,
            upper=upper,
            best_move=result["best_move"] if result["exact"] else None,
            move_values=listed(result["moves"], "pit"),
            turn_values=listed(turns, "turn") if len(turns) <= MOST_TURNS_LISTED else "",
            nodes=result["nodes"],
            seconds=round(result["seconds"], 3),
            budget=budget,
            checks="",
            command=" ".join(["solve", *options]),
        )
        self.cross_check(row, result["tablebase_seeds"])
        self.atlas.put(row)
        print(f"{row.command}: {lower}..{upper}, {row.seconds} s, {row.checks}", file=sys.stderr)
        return row

    def cross_check(self, row: Row, table_seeds: int | None) -> bool:
        """Adds the checks that `row` lacks, and says whether there were any."""
        checks = set(row.checks.split())
        if row.value is None:
            return False
        if row.key in self.published:
            printed = self.published[row.key]
            outcome = "win" if row.value > 0 else "loss" if row.value < 0 else "draw"
            if printed["result"] != outcome or printed["value"] not in ("", str(row.value)):
                raise ValueError(f"{row.command} gives {row.value}; published is {printed}")
            checks.add("published-value" if printed["value"] else "published-result")
        if table_seeds is not None and "published-value" not in checks:
            if self.agrees_again(row, table_seeds):
                checks.add("second-solve")
            if self.agrees_with_naive(row):
                checks.add("naive")
        before, row.checks = row.checks, " ".join(sorted(checks))
        return row.checks != before

    def agrees_again(self, row: Row, table_seeds: int) -> bool:
        """Solves with another table size, thread count and ordering. False if time runs out."""
        options = [*row.command.split()[1:7], "--best-only", "--ordering", "shuffled"]
        # Only a table of the whole game settles beach, so there the other size is a larger one.
        size = min(255, table_seeds + 1) if row.rules == "beach" else max(0, table_seeds - 1)
        options += ["--threads", "3", "--tablebase-seeds", str(size)] + ["--pie"] * row.pie
        again = self.solve(options, 20 * row.seconds + 5)
        if again and not again["lower"] <= row.lower <= again["upper"]:
            raise ValueError(f"{row.command} gives {row.value}, but not with {' '.join(options)}")
        return bool(again and again["exact"])

    def agrees_with_naive(self, row: Row) -> bool:
        boards = math.comb(2 * row.pits * (row.seeds + 1), 2 * row.pits)
        if row.pie or boards > (NAIVE_BEACH_BOARDS if row.rules == "beach" else NAIVE_BOARDS):
            return False
        side = ",".join([str(row.seeds)] * row.pits)
        command = [str(self.build / "naive"), row.rules, f"{side}/{side}/0,0"]
        try:
            done = subprocess.run(command, capture_output=True, timeout=self.seconds, check=False)
        except subprocess.TimeoutExpired:
            return False
        if done.stdout.strip() != str(row.value).encode():
            raise ValueError(f"{row.command} gives {row.value}; naive says {done.stdout!r}")
        return True
