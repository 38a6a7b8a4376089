"""The parts of a run. Whatever is compared takes turns, so that drift hits all alike."""

import datetime
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from . import ROOT, Failure
from .files import write_text
from .record import Duel, Run, Scale, Series
from .suite import Case, solve, timed

CORES = len(os.sched_getaffinity(0))


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def git(*arguments: str) -> str:
    done = subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True, text=True)
    return done.stdout.strip() if done.returncode == 0 else ""


def new_run() -> Run:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return Run(
        commit=git("describe", "--always", "--dirty", "--exclude=*") or "unknown",
        subject=git("log", "-1", "--format=%s"),
        date=datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds"),
        machine=f"{model[1] if model else platform.machine()}, {CORES} cores",
    )


def measure_suite(build: Path, cases: list[Case], repetitions: int) -> dict[str, Series]:
    rounds = []
    for number in range(1, repetitions + 1):
        note(f"suite: round {number} of {repetitions}")
        rounds.append({case: solve(build, case) for case in cases})
    totals = [sum(sample.seconds for sample in each.values()) for each in rounds]
    series = {"suite/total time": Series("s", totals)} if cases else {}
    for case in cases:
        samples = [each[case] for each in rounds]
        series[f"time/{case.name}"] = Series("ms", [1000 * each.seconds for each in samples])
        series[f"nodes/{case.name}"] = Series("nodes", [each.nodes for each in samples])
        series[f"memory/{case.name}"] = Series("MiB", [each.peak_mib for each in samples])
    return series


def measure_library(build: Path, pattern: str, repetitions: int, report: Path) -> dict[str, Series]:
    """Runs the Google Benchmark cases, and leaves their JSON in `report`."""
    note("Google Benchmark cases")
    with tempfile.NamedTemporaryFile("r") as raw:
        options = [f"filter={pattern}", f"repetitions={repetitions}", f"out={raw.name}"]
        timed([str(build / "kalah_bench"), *(f"--benchmark_{option}" for option in options)])
        text = raw.read()
    if not text.strip():
        raise Failure(f"no Google Benchmark case matches {pattern}")
    # The library writes NaN, which is not JSON, and charts take its deviation rows for times.
    data = json.loads(text, parse_constant=lambda _: None)
    rows = data["benchmarks"]
    data["benchmarks"] = [row for row in rows if row.get("aggregate_name") not in ("stddev", "cv")]

    series: dict[str, Series] = {}
    for row in rows:
        name = "library/" + row["run_name"].removesuffix("/real_time")
        if row.get("error_occurred"):
            raise Failure(f"{name} failed: {row['error_message']}")
        if row["run_type"] != "iteration":
            continue
        figures = {name: (row["time_unit"], row["real_time"])}
        if "nodes" in row:
            figures[f"{name} nodes"] = ("nodes", row["nodes"])
        if "seconds_per_position" in row:
            figures[f"{name} a position"] = ("ns", 1e9 * row["seconds_per_position"])
        for key, (unit, value) in figures.items():
            series[key] = Series(unit, [*(series[key].samples if key in series else []), value])
    write_text(report, json.dumps(data, indent=1) + "\n")
    return series


def measure_duel(build: Path, peer: str, case: Case, command: str, repetitions: int) -> Duel:
    note(f"{peer} beside us on {case.name}")
    pairs = [(timed(["sh", "-c", command])[0], solve(build, case)) for _ in range(repetitions)]
    theirs = Series("s", [seconds for seconds, _ in pairs])
    return Duel(peer, case.name, command, theirs, Series("s", [ours.seconds for _, ours in pairs]))


def measure_scaling(build: Path, case: Case, counts: list[int], repetitions: int) -> list[Scale]:
    note(f"threads on {case.name}")
    rounds = [{n: solve(build, case, "--threads", n) for n in counts} for _ in range(repetitions)]
    return [
        Scale(
            case.name,
            threads,
            Series("s", [each[threads].seconds for each in rounds]),
            Series("nodes", [each[threads].nodes for each in rounds]),
        )
        for threads in counts
    ]
