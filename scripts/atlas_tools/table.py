"""The atlas as a CSV file."""

import csv
import fcntl
import io
import os
from dataclasses import dataclass, fields
from operator import attrgetter
from pathlib import Path

RULES = ("empty-capture", "standard", "no-capture", "avalanche", "beach")

Key = tuple[str, bool, int, int]


def preset_of(rules: str) -> str:
    return rules.split("+")[0]


def start_options(key: Key) -> list[str]:
    rules, pie, pits, seeds = key
    return ["--rules", rules, "--pits", str(pits), "--seeds", str(seeds)] + ["--pie"] * pie


def start_position(key: Key) -> str:
    _, _, pits, seeds = key
    side = ",".join([str(seeds)] * pits)
    return f"{side}/{side}/0,0"


def values_in(cell: str) -> dict[str, int]:
    """Of a row's moves or turns."""
    return {name: int(value) for name, value in (each.split(":") for each in cell.split())}


@dataclass
class Row:
    rules: str
    pie: bool
    pits: int
    seeds: int
    value: int | None
    lower: int
    upper: int
    best_move: int | None  # Left out unless proven.
    move_values: str  # By pit, as "1:-2 2:4"; empty where they cost too much.
    turn_values: str  # With the pie rule: each first turn's worth if it is kept, as "1:-2 3-6:4".
    nodes: int
    seconds: float
    budget: float
    checks: str  # Separated by spaces; results/README.md says what each means.
    command: str

    @property
    def key(self) -> Key:
        return (self.rules, self.pie, self.pits, self.seeds)

    @property
    def name(self) -> str:
        return f"{self.pits}x{self.seeds}-{self.rules}{'-pie' * self.pie}"

    @property
    def winning_bound(self) -> int | None:
        """Without a value: the bound that names the winner, if one does."""
        if self.value is not None or self.pie or self.lower <= 0 <= self.upper:
            return None
        return min(self.lower, self.upper, key=abs)

    @property
    def certifiable(self) -> bool:
        decided = self.value is not None or self.winning_bound is not None
        return decided and preset_of(self.rules) != "beach"

    @property
    def certificate(self) -> str:
        """The check that a proof gives. It covers no move of a bound, or of unlisted turns."""
        whole = self.value is not None and (not self.pie or self.turn_values)
        return "certificate" if whole else "value-certificate"

    @property
    def detail_options(self) -> list[str]:
        """What makes `solve` prove no more than the row claims."""
        if bound := self.winning_bound:
            return [f"--at-least={bound + (bound < 0)}"]
        return [] if self.move_values else ["--best-only"]

    def passed(self, *checks: str) -> bool:
        """Whether it has passed any of them."""
        return not set(checks).isdisjoint(self.checks.split())

    def add_check(self, check: str) -> None:
        self.checks = " ".join(sorted({*self.checks.split(), check}))

    def take_in(self, stored: "Row") -> None:
        """Keeps the checks of the row that this one replaces, and refuses to lose what it knew."""
        if (
            self.lower < stored.lower
            or self.upper > stored.upper
            or (stored.move_values and self.move_values != stored.move_values)
        ):
            raise ValueError(f"{self.name} is left as another command has entered it meanwhile")
        claims = attrgetter("lower", "upper", "best_move", "move_values", "turn_values")
        if claims(self) == claims(stored):
            for check in stored.checks.split():
                self.add_check(check)


def replace(file: Path, text: str) -> None:
    draft = file.with_name(f".{file.name}.{os.getpid()}.draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(file)


def parse_row(cells: dict[str, str]) -> Row:
    if preset_of(cells["rules"]) not in RULES:
        raise ValueError(f"unknown rules {cells['rules']!r}")
    return Row(
        rules=cells["rules"],
        pie=cells["pie"].lower() == "true",
        pits=int(cells["pits"]),
        seeds=int(cells["seeds"]),
        value=int(cells["value"]) if cells["value"] else None,
        lower=int(cells["lower"]),
        upper=int(cells["upper"]),
        best_move=int(cells["best_move"]) if cells["best_move"] else None,
        move_values=cells["move_values"],
        turn_values=cells["turn_values"],
        nodes=int(cells["nodes"]),
        seconds=float(cells["seconds"]),
        budget=float(cells["budget"]),
        checks=cells["checks"],
        command=cells["command"],
    )


class Atlas:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.rows: dict[Key, Row] = {}
        self.read()

    def read(self) -> None:
        if not self.file.exists():
            return
        with self.file.open(encoding="utf-8-sig", newline="") as lines:
            reader = csv.DictReader(lines, restval="")
            for cells in reader:
                try:
                    row = parse_row(cells)
                except (KeyError, ValueError) as error:
                    where = f"{self.file}, line {reader.line_num}"
                    raise ValueError(f"{where}: a missing or bad cell: {error}") from error
                self.rows[row.key] = row

    def sorted(self) -> list[Row]:
        return sorted(
            self.rows.values(), key=lambda row: (RULES.index(preset_of(row.rules)), row.key)
        )

    def put(self, row: Row) -> None:
        folder = os.open(self.file.parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            self.read()  # Another command may have entered rows during a long solve.
            if stored := self.rows.get(row.key):
                row.take_in(stored)
            self.rows[row.key] = row
            self.write()
        finally:
            os.close(folder)

    def write(self) -> None:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(field.name for field in fields(Row))
        for each in self.sorted():
            cells = vars(each).values()
            writer.writerow(str(cell).lower() if isinstance(cell, bool) else cell for cell in cells)
        replace(self.file, text.getvalue())
