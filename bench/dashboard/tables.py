"""Runs as plain text."""

from statistics import geometric_mean

from . import BadInput
from .record import Run, Series, figure

FEWEST_SAMPLES = 3


def with_noise(series: Series) -> str:
    noisy = len(series.samples) > 1 and series.value > 0
    noise = f" ±{100 * series.noise / series.value:.0f}%" if noisy else ""
    return f"{figure(series.value)} {series.unit}{noise}"


def aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)


def summary(run: Run) -> str:
    rows = [[name, with_noise(series)] for name, series in sorted(run.series.items())]
    for duel in run.duels:
        times = f"{with_noise(duel.theirs)} against our {with_noise(duel.ours)}"
        ratio = figure(duel.theirs.value / duel.ours.value)
        rows.append([f"{duel.peer} on {duel.case}", f"{times}: {ratio} times ours"])
    for scale in run.scaling:
        figures = f"{with_noise(scale.seconds)}, {with_noise(scale.nodes)}"
        rows.append([f"{scale.case}, threads: {scale.threads}", figures])
    return f"{run.commit} on {run.machine}\n{aligned(rows)}"


def verdict(old: Series, new: Series) -> str:
    """A change counts only if every new sample lies on one side of every old one."""
    if min(len(old.samples), len(new.samples)) < FEWEST_SAMPLES:
        return "too few samples"
    if max(new.samples) < min(old.samples):
        return "better"
    return "worse" if min(new.samples) > max(old.samples) else "within noise"


def comparison(old: Run, new: Run) -> str:
    shared = sorted(old.series.keys() & new.series.keys())
    if not shared:
        raise BadInput("the two runs have no measurement in common")
    rows, time_ratios = [["", old.commit, new.commit, "change", ""]], []
    for name in shared:
        a, b = old.series[name], new.series[name]
        change = f"{100 * (b.value / a.value - 1):+.1f}%" if a.value else ""
        rows.append([name, with_noise(a), with_noise(b), change, verdict(a, b)])
        if name.startswith("time/") and a.value and b.value:
            time_ratios.append(b.value / a.value)
    text = aligned(rows)
    if time_ratios:
        text += f"Suite times, geometric mean: {100 * (geometric_mean(time_ratios) - 1):+.1f}%\n"
    if unshared := sorted(old.series.keys() ^ new.series.keys()):
        text += f"In one run only: {', '.join(unshared)}\n"
    if old.machine != new.machine:
        text += f"The machines differ: {old.machine}; {new.machine}\n"
    return text
