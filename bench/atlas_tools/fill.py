"""Solves the atlas's rows."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from .checks import Checker
from .solver import Answer, RefusedError, solve
from .table import Atlas, Key, Row, start_options, start_position

MOST_TURNS_LISTED = 30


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
    def __init__(self, atlas: Atlas, build: Path, published: Path | None) -> None:
        self.atlas = atlas
        self.program = [str(build / "solve")]
        self.checker = Checker(build, published)

    def fill(self, rules: str, pits: int, max_seeds: int, seconds: float, pie: bool) -> None:
        """Goes up in seeds until a start is not solved within the budget."""
        for seeds in range(1, min(max_seeds, 255 // (2 * pits)) + 1):
            row = self.row((rules, False, pits, seeds), seconds)
            if row is None or row.value is None:
                return
            # Valuing every first turn costs some tens of times the value alone.
            if pie and row.seconds < seconds / 20:
                with_pie = self.row((rules, True, pits, seeds), seconds)
                pie = with_pie is not None and with_pie.value is not None

    def budget(self, key: Key, seconds: float) -> float:
        """A start that is far out of reach, by its column's growth, gets a tenth: for bounds."""
        rules, pie, pits, seeds = key
        last, before = (self.atlas.rows.get((rules, pie, pits, seeds - n)) for n in (1, 2))
        if last is None or before is None:
            return seconds
        expected = last.seconds**2 / max(before.seconds, 0.01)
        return seconds / 10 if expected > 4 * seconds else seconds

    def row(self, key: Key, seconds: float) -> Row | None:
        """None if the start has too many first turns for the pie rule."""
        old = self.atlas.rows.get(key)
        budget = self.budget(key, seconds)
        if old and (old.value is not None or old.budget >= budget):
            if self.checker.check(old, None):
                self.atlas.put(old)
            return old
        rules, pie, pits, seeds = key
        smaller = self.atlas.rows.get((rules, pie, pits, seeds - 1))
        costly = smaller and smaller.seconds >= min(seconds / 100, 2)
        options = ["--best-only"] if costly and not pie and rules != "beach" else []
        limit = ["--time", f"{budget:g}s"]
        try:
            answer = solve(self.program, *start_options(key), *options, *limit, "--no-cache")
        except RefusedError:
            if pie:
                return None
            raise
        return self.add(answer, options if answer["exact"] else options + limit, budget)

    def add(self, answer: Answer, options: Sequence[str], budget: float) -> Row:
        """Checks and enters what `solve` answered for a start, when given `options` as well."""
        key = start_of(answer)
        lower, upper = answer["lower"], answer["upper"]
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
            checks=old.checks if old else "",
            command=shlex.join(["solve", *start_options(key), *options]),
        )
        self.checker.check(row, answer["tablebase_seeds"])
        self.atlas.put(row)
        print(f"{row.command}: {lower}..{upper}, {row.seconds} s, {row.checks}", file=sys.stderr)
        return row
