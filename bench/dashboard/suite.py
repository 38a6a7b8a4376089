"""The fixed positions, and solving them as a user would: a fresh process each time."""

import json
import re
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from . import BadInput, Failure
from .files import read_table

SIZES = ("small", "medium", "large")
# Gives the same node count on every machine: the tables' sizes follow the memory allowed.
REPEATABLE = ("--threads", 1, "--memory", "1G")


class TooLarge(Failure):
    """The solver refused a table that does not fit its memory."""


@dataclass(frozen=True)
class Case:
    name: str
    size: str
    rules: str
    position: str
    value: int
    tablebase_seeds: int | None  # Automatic if absent.


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_mib: float
    nodes: int
    tablebase_seeds: int
    threads: int


def read_suite(file: Path) -> dict[str, Case]:
    cases: dict[str, Case] = {}
    for row in read_table(file, ("name", "size", "rules", "position", "value")):
        name = row["name"]
        if name in cases:
            raise BadInput(f"{file}: {name} is there twice")
        if not re.fullmatch(r"[ -~]+", row["rules"] + row["position"]):
            raise BadInput(f"{file}: the rules and position of {name} must be printable ASCII")
        if row["size"] not in SIZES or not re.fullmatch(r"[-+]?\d+", row["value"]):
            raise BadInput(f"{file}: {name} needs a size ({', '.join(SIZES)}) and a whole value")
        if not re.fullmatch(r"\d*", seeds := row.get("tablebase_seeds", "")):
            raise BadInput(f"{file}: the tablebase_seeds of {name} must be a whole number")
        table = int(seeds) if seeds else None
        value = int(row["value"])
        cases[name] = Case(name, row["size"], row["rules"], row["position"], value, table)
    return cases


def timed(command: list[str]) -> tuple[float, float, str]:
    """A command's wall seconds, peak MiB and output."""
    # A direct child would inherit Python's peak, which is above a small solve's.
    with tempfile.NamedTemporaryFile("r") as usage:
        began = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", "-o", usage.name, *command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        seconds = time.perf_counter() - began
        if done.returncode != 0:
            cause = done.stderr.strip()[-2000:]
            kind = TooLarge if done.returncode == 2 and "memory" in cause else Failure
            raise kind(f"{shlex.join(command)} ended with status {done.returncode}\n{cause}")
        return seconds, int(usage.read()) / 1024, done.stdout


def solve(build: Path, case: Case, *options: object) -> Sample:
    """Proves the value with no cached table, and fails unless it is the suite's."""
    command = [str(build / "solve"), "--rules", case.rules, "--position", case.position]
    command += ["--best-only", "--no-cache", "--format", "json", *map(str, options)]
    if case.tablebase_seeds is not None and "--tablebase-seeds" not in options:
        command += ["--tablebase-seeds", str(case.tablebase_seeds)]
    if case.rules == "beach":
        # Under its short default limit, the look-ahead sizes its table by the clock.
        command += ["--time", "1h"]
    seconds, peak_mib, output = timed(command)
    result = json.loads(output)
    if result["value"] != case.value:
        raise Failure(f"wrong value: {case.name} is {case.value}, but we say {result['value']}")
    return Sample(seconds, peak_mib, result["nodes"], result["tablebase_seeds"], result["threads"])
