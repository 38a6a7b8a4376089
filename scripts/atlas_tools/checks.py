"""Checks the atlas's values against print, a certificate, a second solve and the naive solver."""

import csv
import math
import re
import shlex
import subprocess
from pathlib import Path

from .certificates import checked_solve, enter_certified
from .solver import Answer, solve, space_of
from .table import Key, Row, preset_of, start_options, start_position, values_in

# The naive solver keeps every board that it meets, and under beach revises them many times.
NAIVE_BOARDS = 3e6
NAIVE_BEACH_BOARDS = 5e4
NAIVE_SECONDS = 120
# The slowest solve whose certificate is written and checked unasked. That takes ten times as long.
CERTIFIED_SECONDS = 60
PUBLISHED_COLUMNS = {"rules", "pits", "seeds", "result", "value"}
SIGNS = {"win": 1, "draw": 0, "loss": -1}

Published = dict[Key, tuple[int, int | None]]  # The value's sign, and the value if it is given.


def table_options(command: str) -> list[str]:
    """A second solve builds its own table, unless the first one's was too large for memory."""
    given = space_of(shlex.split(command))
    options = ["--on-disk" if given.on_disk else "--no-cache"]
    if given.memory:
        options.append(f"--memory={given.memory}")
    if given.on_disk and given.cache_dir:
        options.append(f"--cache-dir={given.cache_dir}")
    return options


def with_own_memory(row: Row, options: list[str]) -> list[str]:
    """The memory of the row's command stands, unless `options` give another."""
    memory = space_of(shlex.split(row.command)).memory
    return [f"--memory={memory}", *options] if memory and not space_of(options).memory else options


def require_same(row: Row, again: Answer, options: list[str]) -> bool:
    """Whether another solve proves all that the row claims."""
    claims = {"": row.lower}
    found = {"": again}
    for name, cell, member in (
        ("pit", row.move_values, "moves"),
        ("turn", row.turn_values, "openings"),
    ):
        claims |= {f" for {name} {each}": value for each, value in values_in(cell).items()}
        found |= {f" for {name} {each[name]}": each for each in again.get(member, [])}
    for what, value in claims.items():
        if not found[what]["lower"] <= value <= found[what]["upper"]:
            raise ValueError(f"{row.command} gives {value}{what}, but not with {' '.join(options)}")
    return all(found[what]["lower"] == found[what]["upper"] for what in claims)


def require_confirmed(row: Row, report: str) -> None:
    """`report` is what `kalah tablebase analyse --confirm` printed."""
    game = f"{row.rules} rules, {row.pits} pits, {2 * row.pits * row.seeds} seeds"
    found = re.search(rf"{re.escape(game)}, exact within (\d+) of 0, confirmed", report)
    # An analysis also shows that a margin lies beyond its exact ones, and on which side.
    nearest = max(row.lower, -row.upper) - (row.value is None)
    values = [nearest, *(abs(value) for value in values_in(row.move_values).values())]
    if not found or nearest < 0 or max(values) > int(found[1]):
        raise ValueError(f"the analysis does not confirm {row.command}")


def read_published(file: Path) -> Published:
    published: Published = {}
    with file.open(encoding="utf-8-sig", newline="") as lines:
        reader = csv.DictReader(lines, delimiter="\t", restval="")
        rows = [(reader.line_num, row) for row in reader if any(row.values())]
    if not rows or not PUBLISHED_COLUMNS.issubset(reader.fieldnames or ()):
        columns = ", ".join(sorted(PUBLISHED_COLUMNS))
        raise ValueError(f"{file} needs rows under the tab-separated headings {columns}")
    for line, row in rows:
        try:
            key = (row["rules"], False, int(row["pits"]), int(row["seeds"]))
            printed = (SIGNS[row["result"]], int(row["value"]) if row["value"] else None)
        except (KeyError, ValueError) as error:
            raise ValueError(f"{file}, line {line}: a bad cell: {error}") from error
        if published.setdefault(key, printed) != printed:
            raise ValueError(f"{file}, line {line}: an earlier line gives this start another value")
    return published


def require_as_printed(row: Row, sign: int, value: int | None) -> None:
    allowed = [each for each in range(row.lower, row.upper + 1) if (each > 0) - (each < 0) == sign]
    if not allowed or value not in (None, *allowed):
        outcome = next(name for name in SIGNS if SIGNS[name] == sign)
        printed = f"a {outcome}" if value is None else f"a {outcome}, {value}"
        raise ValueError(f"{row.command} gives {row.lower}..{row.upper}; published is {printed}")


class Checker:
    """A check that finds another value raises ValueError."""

    def __init__(self, build: Path, published: Path | None, certified_seconds: float) -> None:
        self.build = build
        self.certified_seconds = certified_seconds
        self.published = read_published(published) if published else {}

    def check(self, row: Row, report: str | None = None, table_seeds: int | None = None) -> bool:
        """Adds the checks that `row` lacks, and says whether there were any.

        `report` is the output of checks that were run by hand. `table_seeds` is the table that
        solved the row; without one, nothing is solved again.
        """
        before = row.checks
        if report is not None or table_seeds is not None:
            self.confirm(row, report)
        if printed := self.published.get(row.key):
            require_as_printed(row, *printed)
        if row.value is None:
            return row.checks != before
        if printed:
            row.add_check("published-result" if printed[1] is None else "published-value")
        if table_seeds is not None:
            enough = ["certificate", "second-solve", "second-method"]
            if not row.move_values:
                enough.append("published-value")
            if not row.passed(*enough) and self.agrees_again(row, table_seeds):
                row.add_check("second-solve")
            if not row.passed("published-value", "naive") and self.agrees_with_naive(row):
                row.add_check("naive")
        return row.checks != before

    def confirm(self, row: Row, report: str | None = None) -> bool:
        """Enters the independent check of a row, from `report` or else by running it if quick."""
        if report is None:
            due = row.certifiable and not row.passed(row.certificate)
            if not due or row.seconds > self.certified_seconds:
                return False
            self.prove(row, [])
        elif preset_of(row.rules) == "beach":
            require_confirmed(row, report)
            row.add_check("second-method")
        else:
            printed = report
            enter_certified(row, lambda _: printed)
        return True

    def prove(self, row: Row, options: list[str]) -> str:
        """Certifies a row, and gives the transcript."""
        if not row.certifiable:
            raise ValueError(f"{row.command} has no certificate: see results/README.md")
        if row.pie:
            given = [] if row.turn_values else ["--pie"]
        else:
            given = row.detail_options
        given += with_own_memory(row, options)
        transcript = []

        def report_on(position: str) -> str:
            transcript.append(checked_solve(self.build, row.rules, position, given)[1])
            return transcript[-1]

        enter_certified(row, report_on)
        return "".join(transcript)

    def agrees_again(self, row: Row, table_seeds: int) -> bool:
        """Solves with another table size, thread count and ordering. False if time runs out."""
        # Only a table of the whole game settles beach, so there the other size is a larger one.
        larger = min(255, max(table_seeds + 1, 2 * row.pits * row.seeds))
        size = larger if preset_of(row.rules) == "beach" else max(0, table_seeds - 1)
        options = [*start_options(row.key), *table_options(row.command), *row.detail_options]
        options += ["--ordering", "shuffled", "--threads", "3"]
        options += ["--tablebase-seeds", str(size), f"--time={20 * row.seconds + 5}s"]
        again = solve([str(self.build / "solve")], *options)
        return require_same(row, again, options) and self.best_move_agrees(row, again, options)

    def best_move_agrees(self, row: Row, again: Answer, options: list[str]) -> bool:
        """If `again` took another of the best moves, asks about the row's own."""
        if row.pie or row.best_move is None:
            return True
        (move,) = (move for move in again["moves"] if move["pit"] == row.best_move)
        lower, upper = move["lower"], move["upper"]
        if lower < row.lower <= upper:
            target = row.lower if move["extra_turn"] else 1 - row.lower
            question = [f"--moves={row.best_move}", f"--at-least={target}"]
            words = [word for word in options if word != "--best-only"]
            after = solve([str(self.build / "solve")], *words, *question)
            lower, upper = after["lower"], after["upper"]
            if not move["extra_turn"]:
                lower, upper = -upper, -lower
        if upper < row.lower:
            raise ValueError(
                f"{row.command} finds pit {row.best_move} best, but not with {' '.join(options)}"
            )
        return bool(lower >= row.lower)

    def agrees_with_naive(self, row: Row) -> bool:
        boards = math.comb(2 * row.pits * (row.seeds + 1), 2 * row.pits)
        cycles = preset_of(row.rules) == "beach"
        if row.pie or boards > (NAIVE_BEACH_BOARDS if cycles else NAIVE_BOARDS):
            return False
        command = [str(self.build / "naive"), row.rules, start_position(row.key)]
        try:
            done = subprocess.run(command, capture_output=True, timeout=NAIVE_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            return False
        if done.stdout.strip() != str(row.value).encode():
            raise ValueError(f"{row.command} gives {row.value}; naive says {done.stdout!r}")
        return True
