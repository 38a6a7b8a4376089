"""How close the automatic endgame table size comes to the best that a user could give."""

from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from .suite import Case, TooLarge, solve

STEP = 2
GIVE_UP = 1.5  # Sizes are tried outward from the automatic one until they are this much slower.


def manual_times(build: Path, case: Case, automatic: int, repetitions: int) -> dict[int, float]:
    in_pits = sum(int(n) for row in case.position.split("/")[:2] for n in row.split(","))
    times: dict[int, float] = {}
    for sizes in (range(automatic, -1, -STEP), range(automatic + STEP, in_pits + 1, STEP)):
        for seeds in sizes:
            try:
                runs = [solve(build, case, "--tablebase-seeds", seeds) for _ in range(repetitions)]
            except TooLarge:
                break
            times[seeds] = min(run.seconds for run in runs)
            if times[seeds] > GIVE_UP * min(times.values()):
                break
    return times


def sizing_table(build: Path, cases: list[Case], repetitions: int) -> Iterator[str]:
    yield "| position | automatic seeds | ms | best manual seeds | ms | ratio |"
    yield "|---|---|---|---|---|---|"
    ratios = []
    for case in cases:
        auto = min((solve(build, case) for _ in range(repetitions)), key=lambda run: run.seconds)
        times = manual_times(build, case, auto.tablebase_seeds, repetitions)
        seconds, seeds = min((seconds, seeds) for seeds, seconds in times.items())
        ratios.append(auto.seconds / seconds)
        yield (
            f"| {case.name} | {auto.tablebase_seeds} | {1000 * auto.seconds:.0f} "
            f"| {seeds} | {1000 * seconds:.0f} | {ratios[-1]:.2f} |"
        )
    yield f"\nRatios: geometric mean {geometric_mean(ratios):.2f}, worst {max(ratios):.2f}."
